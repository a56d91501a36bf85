"""Where one frame's detections are in the map."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from disco_core.geometry import Array, around
from disco_core.records import Detection, Observation

SAMPLES = 24  # points spread over a mask, besides its six outermost
_WELL_SHOWN = 0.04  # of the frame
DEPTH_ERROR = 0.06  # of the distance: how far along its ray an estimated point may be from the true one


@dataclass(frozen=True)
class Sighting:
    masks: Array  # of the whole frame
    number: int  # in them
    detection: Detection
    box: Array
    points: Array
    nearest: float  # horizontally, from the body
    distance: float  # from the camera
    is_cut: bool  # by the edge of the frame

    @property
    def mask(self) -> Array:
        return self.masks == self.number

    @property
    def is_at_the_edge(self) -> bool:
        """Whether so little of it shows that what is done to it might not."""
        return bool(self.is_cut and np.count_nonzero(self.mask) < _WELL_SHOWN * self.masks.size)


@njit(cache=True)
def _depth_ranges(masks: Array, depth: Array, count: int) -> tuple[Array, Array, Array]:
    """Each mask's area, mean depth, and how far from that a pixel has strayed off the thing."""
    areas, sums, squares = np.zeros((3, count + 1))
    for row in range(masks.shape[0]):
        for column in range(masks.shape[1]):
            number, z = masks[row, column], depth[row, column]
            if number and z > 0:
                areas[number] += 1
                sums[number] += z
                squares[number] += z * z
    means = sums / np.maximum(areas, 1)
    return areas, means, 0.02 + 2.5 * np.sqrt(np.maximum(squares / np.maximum(areas, 1) - means**2, 0))


@njit(cache=True)
def _measure(
    masks: Array, depth: Array, camera: Array, k: Array, count: int
) -> tuple[Array, Array, Array, Array, Array]:
    """For each mask: its points, their number, its least horizontal distance, its depth, and if it is cut."""
    areas, means, strays = _depth_ranges(masks, depth, count)
    points, kept = np.empty((count + 1, 6 + SAMPLES, 3)), np.full(count + 1, 6)
    points[:, :3], points[:, 3:6] = np.inf, -np.inf
    nearest, due, point = np.full(count + 1, np.inf), np.zeros(count + 1), np.empty(3)
    is_cut = np.zeros(count + 1, np.bool_)
    for row in range(masks.shape[0]):
        for column in range(masks.shape[1]):
            number, z = masks[row, column], depth[row, column]
            is_cut[number] |= min(row, column, masks.shape[0] - 1 - row, masks.shape[1] - 1 - column) == 0
            if (
                number == 0
                or not abs(z - means[number]) < strays[number]
                or (areas[number] > 2000 and (row | column) & 1)
            ):
                continue
            x, y = (column - k[2]) / k[0] * z, (row - k[3]) / k[1] * z
            for axis in range(3):
                point[axis] = (
                    camera[axis, 0] * x + camera[axis, 1] * y + camera[axis, 2] * z + camera[axis, 3]
                )
            due[number] += SAMPLES * (4 if areas[number] > 2000 else 1) / areas[number]
            for axis in range(3):
                for slot, sign in ((axis, -1), (3 + axis, 1)):
                    if sign * point[axis] > sign * points[number, slot, axis]:
                        points[number, slot, 0], points[number, slot, 1], points[number, slot, 2] = point
            nearest[number] = min(
                nearest[number], (point[0] - camera[0, 3]) ** 2 + (point[1] - camera[1, 3]) ** 2
            )
            if due[number] >= kept[number] - 5.5 and kept[number] < 6 + SAMPLES:
                points[number, kept[number]] = point
                kept[number] += 1
    return points, kept, np.sqrt(nearest), means, is_cut


@njit(cache=True)
def blurred(box: Array, eye: Array) -> Array:
    """Around all the places that a box seen from `eye` may truly be."""
    error = DEPTH_ERROR * np.abs((box[0] + box[1]) / 2 - eye)
    return np.stack((box[0] - error, box[1] + error))


def sightings_in(observation: Observation) -> list[Sighting]:
    frame, detections = observation.frame, observation.detections
    points, kept, nearest, depths, is_cut = _measure(
        detections.masks,
        observation.depth,
        frame.camera,
        np.array(frame.intrinsics[2:]),
        len(detections.items),
    )
    return [
        Sighting(
            detections.masks,
            n,
            item,
            around(points[n, :6]),
            points[n, : kept[n]],
            nearest[n],
            depths[n],
            is_cut[n],
        )
        for n, item in enumerate(detections.items, 1)
        if kept[n] > 6
    ]
