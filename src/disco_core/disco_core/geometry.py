"""Poses and cameras, in metres and radians with z up (REP 103)."""

import math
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
        return Pose(*self.translation[:2], math.atan2(self.matrix[1, 0], self.matrix[0, 0]))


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


def floor_tolerance(distance: Any) -> Any:
    """How far from z = 0 a sensed point may be, and still be the floor."""
    return 0.05 + 0.02 * distance
