"""Overlapping masks, painted into one image of instances."""

import numpy as np
from numba import njit

from disco_core.geometry import Array
from disco_core.records import Detection, Detections

MAX_INSTANCES = 100


@njit(cache=True)
def _paint(window: Array, mask: Array, areas: Array, yields: Array, number: int) -> bool:
    shared = np.zeros(number, np.int64)
    for row in range(mask.shape[0]):
        for column in range(mask.shape[1]):
            shared[window[row, column]] += mask[row, column]
    area = shared.sum()
    # A small thing may lie on a larger one of another class; any other overlap is the same thing again.
    yields &= areas[:number] > 2.5 * area
    yields[0] = True
    gained = shared[yields].sum()
    if 2 * gained <= area:
        return False
    for row in range(mask.shape[0]):
        for column in range(mask.shape[1]):
            if mask[row, column] and yields[window[row, column]]:
                window[row, column] = number
    areas[:number] -= shared * yields
    areas[number] = gained
    return True


class Canvas:
    """Add the surest first."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.masks, self.areas = np.zeros(shape, np.uint16), np.zeros(MAX_INSTANCES + 1, np.int64)
        self.items: list[Detection] = []

    def add(self, item: Detection, mask: Array, top: int = 0, left: int = 0) -> None:
        window = self.masks[top : top + mask.shape[0], left : left + mask.shape[1]]
        differs = np.array([True, *(other.label != item.label for other in self.items)])
        if len(self.items) < MAX_INSTANCES and _paint(window, mask, self.areas, differs, len(differs)):
            self.items.append(item)

    @property
    def detections(self) -> Detections:
        return Detections(tuple(self.items), self.masks)
