"""An array over the floor that grows to hold whatever cells are asked of it."""

import numpy as np
from numpy.typing import DTypeLike

from disco_core.errors import BadInput
from disco_core.geometry import CELL, Array

FIRST_SIDE = 80  # cells: the paper's 20 m
MAX_SIDE = 200.0  # metres
Cell = tuple[int, int]
UNKNOWN, FREE, OCCUPIED = -1, 0, 100  # as in Nav2


class Grid:
    def __init__(
        self, channels: tuple[int, ...], dtype: DTypeLike, fill: float = 0, cell: float = CELL
    ) -> None:
        self.fill, self.cell = fill, cell
        self.first = np.full(2, -FIRST_SIDE // 2)
        self.values = self._empty((FIRST_SIDE, FIRST_SIDE, *channels), dtype)

    def window(self, first: Cell | Array, shape: tuple[int, ...]) -> Array:
        """A view that can be written to, and is valid until the next call."""
        i, j = first[0] - self.first[0], first[1] - self.first[1]
        if min(i, j) < 0 or i + shape[0] > self.values.shape[0] or j + shape[1] > self.values.shape[1]:
            self._grow(np.array(first), np.add(first, shape[:2]))
            return self.window(first, shape)
        return self.values[i : i + shape[0], j : j + shape[1]]

    def _empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        return np.full(shape, self.fill, dtype) if self.fill else np.zeros(shape, dtype)

    def _grow(self, low: Array, high: Array) -> None:
        old, old_first, old_end = self.values, self.first, self.first + self.values.shape[:2]
        if (np.maximum(high, old_end) - np.minimum(low, old_first)).max() * self.cell > MAX_SIDE:
            raise BadInput(f"the map would pass its limit of {MAX_SIDE:.0f} m a side; check the odometry")
        spare = np.array(old.shape[:2]) // 2  # so that a long walk copies the map only a few times
        self.first = np.where(low < old_first, low - spare, old_first)
        end = np.where(high > old_end, high + spare, old_end)
        self.values = self._empty((*(end - self.first), *old.shape[2:]), old.dtype)
        self.window(old_first, old.shape)[:] = old


class Extent:
    """The smallest rectangle around the cells given to it."""

    def __init__(self, first: Cell | Array = (0, 0)) -> None:
        self.first, self.end = np.array(first), np.add(first, 1)

    def include(self, first: Cell | Array, shape: tuple[int, ...]) -> None:
        if min(shape[:2]):
            self.first = np.minimum(self.first, first)
            self.end = np.maximum(self.end, np.add(first, shape[:2]))

    def padded(self, cells: int) -> tuple[Cell, Cell]:
        """Its first cell and its shape."""
        (i, j), (rows, columns) = (self.first - cells).tolist(), (self.end - self.first + 2 * cells).tolist()
        return (i, j), (rows, columns)
