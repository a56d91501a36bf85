"""A rough plan of all that the camera has glimpsed. The map reaches only two metres, but is surer."""

from typing import NamedTuple

import numpy as np
from numba import njit

from disco_core.geometry import CELL, Array, cell_of
from disco_core.grid import Cell, Extent, Grid
from disco_core.records import Observation

RANGE = 20  # cells
_SAMPLES = 75  # across the image
_OBSTACLE_SHARE = 0.3  # of a cell's points; the floor shows under a table too


class Glimpses(NamedTuple):
    floor: Array
    obstacle: Array
    top: Array  # of an obstacle that things could stand on


@njit(cache=True, fastmath=True)
def _count(hits: Array, first: Array, depth: Array, camera: Array, k: Array) -> Array:
    """Adds to each cell's points on the floor, above it, and on a level top. Gives their bounds."""
    corners, stride = np.array([[RANGE, RANGE], [RANGE, RANGE]]), max(depth.shape[1] // _SAMPLES, 1)
    for column in range(stride // 2, depth.shape[1], stride):
        last_height = last_z = 0.0
        for row in range(stride // 2, depth.shape[0], stride):
            z = depth[row, column]
            if not 0.1 < z < RANGE * CELL:
                continue
            x, y = (column - k[2]) / k[0] * z, (row - k[3]) / k[1] * z
            i = round((camera[0, 0] * x + camera[0, 1] * y + camera[0, 2] * z + camera[0, 3]) / CELL)
            j = round((camera[1, 0] * x + camera[1, 1] * y + camera[1, 2] * z + camera[1, 3]) / CELL)
            height = camera[2, 0] * x + camera[2, 1] * y + camera[2, 2] * z + camera[2, 3]
            i, j = i - first[0], j - first[1]
            if min(i, j) >= 0 and max(i, j) < len(hits) and height < 1.8:
                hits[i, j, int(height > 0.08 + 0.03 * z)] += 1
                hits[i, j, 2] += 0.25 < height < 1.3 and abs(height - last_height) < 0.3 * (last_z - z)
                corners[0, 0], corners[0, 1] = min(corners[0, 0], i), min(corners[0, 1], j)
                corners[1, 0], corners[1, 1] = max(corners[1, 0], i), max(corners[1, 1], j)
            last_height, last_z = height, z
    return corners


class Survey:
    def __init__(self, extent: Extent) -> None:
        self._hits, self._extent = Grid((3,), np.float32), extent

    def add(self, observation: Observation) -> None:
        frame = observation.frame
        first = cell_of(frame.camera[:2, 3]) - RANGE
        hits = self._hits.window(first, (2 * RANGE + 1,) * 2)
        depth = np.nan_to_num(observation.depth)
        low, high = _count(hits, first, depth, frame.camera, np.array(frame.intrinsics[2:]))
        self._extent.include(first + low, tuple(high - low + 1))

    def glimpses(self, first: Cell, shape: tuple[int, ...]) -> Glimpses:
        floor, raised, level = np.moveaxis(self._hits.window(first, shape), -1, 0)
        is_obstacle = (raised > _OBSTACLE_SHARE * (floor + raised)) & (raised > 1)
        return Glimpses((floor > 0) & ~is_obstacle, is_obstacle, is_obstacle & (level > 0.12 * raised))
