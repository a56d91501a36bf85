"""From masks in windows, and cells, to whole images."""

import cv2
import numpy as np
from numba import njit

from disco_core.geometry import Array
from disco_perception.compact.rays import STRIDE


@njit(cache=True, fastmath=True)
def depth_within(masks: Array, coarse: Array, areas: Array) -> Array:
    """Enlarges depth without mixing instances. A coarse cell has the depth of the smallest thing in it."""
    height, width = coarse.shape
    owners = np.zeros(coarse.shape, np.uint16)
    for row in range(masks.shape[0]):
        for column in range(masks.shape[1]):
            number, owner = masks[row, column], owners[row // STRIDE, column // STRIDE]
            if number and (owner == 0 or areas[number] < areas[owner]):
                owners[row // STRIDE, column // STRIDE] = number
    depth = np.empty(masks.shape, np.float32)
    for row in range(masks.shape[0]):
        y = min(max((row + 0.5) / STRIDE - 0.5, 0.0), height - 1.001)
        i, down = int(y), np.float32(y - int(y))
        for column in range(masks.shape[1]):
            x = min(max((column + 0.5) / STRIDE - 0.5, 0.0), width - 1.001)
            j, right, number = int(x), np.float32(x - int(x)), masks[row, column]
            a = (owners[i, j] == number) * (1.001 - down) * (1.001 - right)
            b = (owners[i, j + 1] == number) * (1.001 - down) * (right + 0.001)
            c = (owners[i + 1, j] == number) * (down + 0.001) * (1.001 - right)
            d = (owners[i + 1, j + 1] == number) * (down + 0.001) * (right + 0.001)
            total = a * coarse[i, j] + b * coarse[i, j + 1] + c * coarse[i + 1, j] + d * coarse[i + 1, j + 1]
            weight = a + b + c + d
            depth[row, column] = total / weight if weight else coarse[row // STRIDE, column // STRIDE]
    return depth


@njit(cache=True, fastmath=True)
def _vote(is_floor: Array, cells: Array, logits: Array) -> Array:
    totals, votes = np.zeros(cells.max() + 1, np.float32), np.tanh(logits / 2)
    for row in range(1, cells.shape[0], 2):
        for column in range(1, cells.shape[1], 2):
            totals[cells[row, column]] += is_floor[row, column] * votes[row // STRIDE, column // STRIDE]
    navigable = np.empty(cells.shape, np.bool_)
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            own = logits[row // STRIDE, column // STRIDE]
            navigable[row, column] = (totals[cells[row, column]] if is_floor[row, column] else own) > 0
    return navigable


def navigable_pixels(floor: Array, logits: Array, cells: Array, masks: Array) -> Array:
    """A map cell is navigable as a whole, so all its floor votes. `cells` is from `floor_cells`."""
    return _vote(cv2.resize(floor, masks.shape[::-1]) > 0.5, cells, logits) & (masks == 0)
