"""Views from one place, as a cylinder of cells around an eye. Straight ahead is in the middle.

The eye is at one height whatever the body, so that one network serves every camera.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from disco_core.geometry import CELL, Array, DepthView, Pose, cell_of
from disco_core.records import Detection, Detections, Frame
from disco_core.vocabulary import CLASSES, Affordance

ROWS, COLUMNS = 32, 128
EYE = 1.576  # metres
FARTHEST = 8.0  # metres, horizontally
_ANGLE, _TOP = math.tau / COLUMNS, math.radians(-12)
_SAMPLES = 100  # across a view
_PICTURE_SCALE = 3
_NUMBERS = {label: number for number, label in enumerate(CLASSES, 1)}

BEARINGS = math.pi - (np.arange(COLUMNS) + 0.5) * _ANGLE  # anticlockwise from ahead
SLOPES = np.tan(_TOP + (np.arange(ROWS)[:, None] + 0.5) * _ANGLE)  # downwards
WAYS = np.column_stack([np.cos(BEARINGS), np.sin(BEARINGS)])
FLOOR_RANGES = np.minimum(EYE / np.maximum(SLOPES, 1e-6), FARTHEST)
FLOOR_PLACES = FLOOR_RANGES[..., None] * WAYS  # where each cell's ray meets the floor, seen or not
# Of floor in each cell, in square metres; none above the horizon.
FLOOR_AREAS = (FLOOR_RANGES < FARTHEST) * FLOOR_RANGES * (FLOOR_RANGES**2 + EYE**2) / EYE * _ANGLE**2


class Seen(NamedTuple):
    detection: Detection
    view: int
    number: int  # in that view's masks


class Panorama:
    def __init__(self, pose: Pose) -> None:
        self.pose = pose
        self.ranges = np.zeros((ROWS, COLUMNS), np.float32)  # metres, horizontally; 0 where unseen
        self.owners = np.zeros((ROWS, COLUMNS), np.intp)  # n + 1 where things[n] is
        self.things: list[Seen] = []
        self._views: list[tuple[DepthView, Array]] = []
        self._is_portable = [False]

    def add(self, frame: Frame, detections: Detections, depth: Array) -> None:
        view = DepthView(np.nan_to_num(depth), frame.intrinsics, frame.camera)
        thinned, masks = view.thinned(_SAMPLES), view._replace(depth=detections.masks).thinned(_SAMPLES).depth
        is_inside, cells, ranges = self._cells_of(thinned, 1)
        numbers = masks[thinned.depth != 0][is_inside].astype(np.intp)
        owners = (numbers + len(self.things)) * (numbers > 0)
        self.things += [Seen(it, len(self._views), n) for n, it in enumerate(detections.items, 1)]
        self._is_portable += [Affordance.PICK_UP in it.affordances for it in detections.items]
        self._views.append((view, frame.color))
        # A small thing keeps its cell, however little of it it fills.
        is_portable = np.array(self._is_portable)
        for wins in (~is_portable[self.owners.flat[cells]], is_portable[owners]):
            self.owners.flat[cells[wins]], self.ranges.flat[cells[wins]] = owners[wins], ranges[wins]

    def _cells_of(self, view: DepthView, scale: int) -> tuple[Array, Array, Array]:
        """Which of its points are on the cylinder; and of those, the flat indices and the ranges."""
        ahead, left, up = ((view.points() - (*self.pose[:2], EYE)) @ self.pose.matrix[:3, :3]).astype("f").T
        ranges = np.sqrt(ahead * ahead + left * left)
        rows = np.floor((np.arctan2(-up, ranges) - _TOP) * (scale / _ANGLE)).astype(int)
        columns = ((math.pi - np.arctan2(left, ahead)) * (scale / _ANGLE)).astype(int) % (COLUMNS * scale)
        is_inside = (rows >= 0) & (rows < ROWS * scale)
        return is_inside, (rows * COLUMNS * scale + columns)[is_inside], ranges[is_inside]

    @property
    def labels(self) -> Array:
        """n + 1 for the nth of CLASSES, and 0 for anything else."""
        numbers = [0, *(_NUMBERS.get(it.detection.label, 0) for it in self.things)]
        return np.array(numbers, np.uint8)[self.owners]

    @property
    def points(self) -> Array:
        """[row, column, 3]: what each cell shows, ahead of and left of the pose."""
        return np.dstack([self.ranges[..., None] * WAYS, EYE - self.ranges * SLOPES])

    def in_map(self, points: Array) -> Array:
        return points @ self.pose.matrix[:3, :3].T + (*self.pose[:2], 0.0)

    def pooled(self, places: Array, odds: Array, least: float) -> Array:
        """[n, 3]: the map's cells that those places lie in, with their odds, if `least` of the best's."""
        in_map = places.reshape(-1, 2) @ self.pose.matrix[:2, :2].T + self.pose[:2]
        cells, which = np.unique(cell_of(in_map), axis=0, return_inverse=True)
        sums = np.bincount(which.ravel(), odds.ravel())
        return np.column_stack([cells * CELL, sums])[sums > least * sums.max()]

    @property
    def picture(self) -> Array:
        picture = np.zeros((ROWS * _PICTURE_SCALE, COLUMNS * _PICTURE_SCALE, 3), np.uint8)
        for view, color in self._views:
            is_inside, cells, _ = self._cells_of(view, _PICTURE_SCALE)
            picture.reshape(-1, 3)[cells] = color[view.depth != 0][is_inside]
        return np.where(picture, picture, cv2.morphologyEx(picture, cv2.MORPH_CLOSE, np.ones((3, 3))))


def headings(start: float, has_legs: bool) -> list[float]:
    """Of the views, ending where it began: six, or four for a body that turns by right angles."""
    count = 6 if has_legs else 4
    return [start + math.tau * turn / count for turn in range(1, count + 1)]
