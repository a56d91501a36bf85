"""Poses and cameras, in metres and radians with z up (REP 103)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vector = tuple[float, float, float]

CELL = 0.25  # metres; cell (i, j) is centred on (i, j) * CELL


def cell_of(coordinates: Array) -> Array:
    return np.floor(coordinates / CELL + 0.5).astype(np.int64)


def around(points: Array) -> Array:
    """Their box, as its least and its greatest corner."""
    return np.array([points.min(axis=0), points.max(axis=0)])


class Pose(NamedTuple):
    """A body on the floor."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def moved(self, distance: float) -> "Pose":
        # Rounding keeps a body that walks a lattice exactly on it.
        x = round(self.x + distance * math.cos(self.yaw), 9)
        return Pose(x, round(self.y + distance * math.sin(self.yaw), 9), self.yaw)

    def turned(self, angle: float) -> "Pose":
        return Pose(self.x, self.y, math.remainder(self.yaw + angle, math.tau))

    def turn_to(self, yaw: float) -> float:
        """The shorter way."""
        return math.remainder(yaw - self.yaw, math.tau)

    def bearing_of(self, place: "Array | Sequence[float]") -> float:
        return math.atan2(place[1] - self.y, place[0] - self.x)

    @property
    def heading(self) -> int:
        """The nearest quarter turn, from 0 to 3."""
        return round(self.yaw / (math.pi / 2)) % 4

    @property
    def matrix(self) -> Array:
        return Transform.of_pose(self).matrix

    @staticmethod
    def of(matrix: Array) -> "Pose":
        return Pose(float(matrix[0, 3]), float(matrix[1, 3]), math.atan2(matrix[1, 0], matrix[0, 0]))


@dataclass(frozen=True)
class Transform:
    """A child frame in its parent, in the numbers that TF carries, so that it crosses a topic unchanged."""

    translation: Vector
    rotation: tuple[float, float, float, float]  # x, y, z, w

    @staticmethod
    def of_pose(pose: Pose) -> "Transform":
        return Transform((pose.x, pose.y, 0.0), (0.0, 0.0, math.sin(pose.yaw / 2), math.cos(pose.yaw / 2)))

    @staticmethod
    def of_camera(height: float, pitch: float) -> "Transform":
        """The optical frame (z ahead, x right, y down) of a camera over the base, tilted down by `pitch`."""
        sine, cosine = math.sin(pitch / 2), math.cos(pitch / 2)
        plus, minus = (cosine + sine) / 2, (cosine - sine) / 2
        return Transform((0.0, 0.0, height), (-plus, plus, -minus, minus))

    @cached_property
    def matrix(self) -> Array:
        x, y, z, w = self.rotation
        tx, ty, tz = self.translation
        return np.array(
            [
                [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), tx],
                [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), ty],
                [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), tz],
                [0.0, 0.0, 0.0, 1.0],
            ]
        )

    @property
    def pose(self) -> Pose:
        return Pose.of(self.matrix)


class Intrinsics(NamedTuple):
    """A pinhole camera. As in CameraInfo, pixel centres have whole coordinates."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    def unproject(self, rows: Array, columns: Array, depth: Array, camera: Array) -> Array:
        """Pixels as points [n, 3] in the frame in which `camera` (4 x 4) is given."""
        x, y = (columns - self.cx) / self.fx * depth, (rows - self.cy) / self.fy * depth
        return np.stack([x, y, depth], axis=-1) @ camera[:3, :3].T + camera[:3, 3]

    def resized(self, width: int, height: int) -> "Intrinsics":
        """For the same view at another resolution."""
        across, down = width / self.width, height / self.height
        cx, cy = (self.cx + 0.5) * across - 0.5, (self.cy + 0.5) * down - 0.5
        return Intrinsics(width, height, self.fx * across, self.fy * down, cx, cy)

    def project(self, points: Array, camera: Array) -> tuple[Array, Array, Array]:
        """Rows, columns and depths of points; those outside the image get depth NaN and pixel (0, 0)."""
        x, y, depth = ((points - camera[:3, 3]) @ camera[:3, :3]).T
        ahead = np.maximum(depth, 1e-6)
        rows, columns = np.rint(y / ahead * self.fy + self.cy), np.rint(x / ahead * self.fx + self.cx)
        inside = (depth > 0) & (rows >= 0) & (rows < self.height) & (columns >= 0) & (columns < self.width)
        return (rows * inside).astype(int), (columns * inside).astype(int), np.where(inside, depth, np.nan)


class DepthView(NamedTuple):
    """What a depth sensor saw."""

    depth: Array  # [height, width] float32, metres along the optical axis; 0 where unknown
    intrinsics: Intrinsics
    camera: Array  # the optical frame in the map, whose floor is at z = 0

    def thinned(self, width: int) -> "DepthView":
        """Every nth row and column, so that it is at least that wide."""
        stride = max(max(self.depth.shape) // width, 1)
        depth = np.ascontiguousarray(self.depth[::stride, ::stride])
        k = Intrinsics(depth.shape[1], depth.shape[0], *(it / stride for it in self.intrinsics[2:]))
        return DepthView(depth, k, self.camera)

    def points(self) -> Array:
        """[n, 3] in the map, for the known pixels, row by row."""
        rows, columns = np.nonzero(self.depth)
        return self.intrinsics.unproject(rows, columns, self.depth[rows, columns], self.camera)


OBSTACLE_SAMPLES = 160  # across a depth image


def floor_tolerance(distance: Any) -> Any:
    """How far from z = 0 a sensed point may be, and still be the floor."""
    return 0.05 + 0.02 * distance
