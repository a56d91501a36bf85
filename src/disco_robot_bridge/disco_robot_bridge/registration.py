"""Any colour and depth cameras to one undistorted pinhole camera of a workable size."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numba import njit

from disco_core.geometry import Array, Intrinsics
from disco_robot_bridge.images import BadFrame

MAX_WIDTH = 640  # pixels
_MODELS = ("", "plumb_bob", "rational_polynomial")


@dataclass(frozen=True)
class Lens:
    intrinsics: Intrinsics
    distortion: tuple[float, ...] = ()

    @staticmethod
    def of(info: Any) -> "Lens":
        """From a CameraInfo."""
        fx, _, cx, _, fy, cy, *_ = map(float, info.k)
        distortion = tuple(map(float, info.d)) if any(info.d) else ()
        if not (min(fx, fy, info.width, info.height) > 0 and np.isfinite([*info.k, *info.d]).all()):
            raise BadFrame(f"the CameraInfo of {info.header.frame_id!r} is blank; calibrate the camera")
        if distortion and (info.distortion_model not in _MODELS or len(distortion) not in (4, 5, 8)):
            raise BadFrame(f"the distortion model {info.distortion_model!r} is not read; rectify the images")
        return Lens(Intrinsics(info.width, info.height, fx, fy, cx, cy), distortion)

    def sized(self, width: int, height: int) -> "Lens":
        """For the same view at another resolution."""
        k = self.intrinsics
        if abs(width / k.width * k.height / height - 1) > 0.02:
            raise BadFrame(f"a {width} x {height} image has a CameraInfo for {k.width} x {k.height}")
        return Lens(k.resized(width, height), self.distortion)

    @property
    def matrix(self) -> Array:
        k = self.intrinsics
        return np.array([[k.fx, 0, k.cx], [0, k.fy, k.cy], [0, 0, 1]])


@lru_cache(4)
def _undistortion(lens: Lens) -> tuple[Array, Array]:
    size = lens.intrinsics[:2]
    return cv2.initUndistortRectifyMap(
        lens.matrix, np.array(lens.distortion), None, lens.matrix, size, cv2.CV_32FC1
    )


def pinhole(image: Array, lens: Lens) -> tuple[Array, Intrinsics]:
    """Depth, which has no channels, is never blended: between a near and a far pixel there is nothing."""
    height, width = image.shape[:2]
    lens, is_depth = lens.sized(width, height), image.ndim == 2
    if width > MAX_WIDTH:
        lens = lens.sized(MAX_WIDTH, round(height * MAX_WIDTH / width))
        shrinking = cv2.INTER_NEAREST_EXACT if is_depth else cv2.INTER_AREA
        image = cv2.resize(image, lens.intrinsics[:2], interpolation=shrinking)
    if lens.distortion:
        image = cv2.remap(image, *_undistortion(lens), cv2.INTER_NEAREST if is_depth else cv2.INTER_LINEAR)
    return image, lens.intrinsics


def upright(image: Array, k: Intrinsics, camera: Array) -> tuple[Array, Intrinsics, Array]:
    """Turned by right angles, as if a camera that lies on its side stood up. Detectors expect that."""
    right, down = -camera[2, :2]  # how far each axis of the image points at the floor
    for _ in range(round(math.atan2(-right, down) / (math.pi / 2)) % 4 * (math.hypot(right, down) > 0.1)):
        image, k = np.rot90(image), Intrinsics(k.height, k.width, k.fy, k.fx, k.cy, k.width - 1 - k.cx)
        camera = camera[:, [1, 0, 2, 3]] * (1, -1, 1, 1)
    return np.ascontiguousarray(image), k, camera


@njit(cache=True, fastmath=True)
def _splat(depth: Array, k: Array, move: Array, to: Array, seen: Array) -> None:
    """Each depth pixel covers as many pixels of `seen` as it is wide. The nearest wins."""
    half = 0.5 * max(to[0] / k[0], 1.0)
    for row in range(depth.shape[0]):
        for column in range(depth.shape[1]):
            z = depth[row, column]
            x, y = (column - k[2]) / k[0] * z, (row - k[3]) / k[1] * z
            ahead = move[2, 0] * x + move[2, 1] * y + move[2, 2] * z + move[2, 3]
            if z <= 0 or ahead < 0.05:
                continue
            u = (move[0, 0] * x + move[0, 1] * y + move[0, 2] * z + move[0, 3]) / ahead * to[0] + to[2]
            v = (move[1, 0] * x + move[1, 1] * y + move[1, 2] * z + move[1, 3]) / ahead * to[1] + to[3]
            for i in range(max(int(np.ceil(v - half)), 0), min(int(np.floor(v + half)) + 1, seen.shape[0])):
                for j in range(
                    max(int(np.ceil(u - half)), 0), min(int(np.floor(u + half)) + 1, seen.shape[1])
                ):
                    if seen[i, j] == 0 or ahead < seen[i, j]:
                        seen[i, j] = ahead


def registered(depth: Array, own: Intrinsics, move: Array, to: Intrinsics) -> Array:
    """The depth as another camera would see it. `move` is the depth camera in that one, 4 x 4."""
    seen = np.zeros((to.height, to.width), np.float32)
    _splat(np.ascontiguousarray(depth), np.array(own[2:]), move, np.array(to[2:]), seen)
    return seen
