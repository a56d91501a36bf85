"""Shortest paths over cells and the four headings, with turns costed."""

import heapq
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import ndimage

from disco_core.geometry import CELL, Array, Pose, cell_of
from disco_core.grid import Cell

HEADINGS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
AHEAD, LEFT, RIGHT = range(3)
_WITHIN_REACH = 3  # cells


class State(NamedTuple):
    i: int
    j: int
    heading: int

    @property
    def pose(self) -> Pose:
        return Pose(self.i * CELL, self.j * CELL).turned(self.heading * np.pi / 2)

    def after(self, motion: int) -> "State":
        if motion == AHEAD:
            di, dj = HEADINGS[self.heading].tolist()
            return State(self.i + di, self.j + dj, self.heading)
        return State(self.i, self.j, (self.heading + (1 if motion == LEFT else 3)) % 4)


@njit(cache=True)
def _search(entry: Array, barred: Array, i: int, j: int, heading: int) -> tuple[Array, Array]:
    costs = np.full((*entry.shape, 4), np.inf)
    last_motion = np.full((*entry.shape, 4), -1, np.int8)
    costs[i, j, heading] = 0.0
    queue = [(0.0, i, j, heading)]
    while queue:
        cost, i, j, heading = heapq.heappop(queue)
        if cost > costs[i, j, heading]:
            continue
        for motion in range(3):
            ni, nj, turned, price = i, j, heading, 1.0
            if motion == AHEAD:
                ni, nj = i + HEADINGS[heading, 0], j + HEADINGS[heading, 1]
                price = entry[ni, nj] if 0 <= ni < entry.shape[0] and 0 <= nj < entry.shape[1] else np.inf
            else:
                turned = (heading + (1 if motion == LEFT else 3)) % 4
            if price < np.inf and not barred[i, j, heading, motion] and cost + price < costs[ni, nj, turned]:
                costs[ni, nj, turned] = cost + price
                last_motion[ni, nj, turned] = motion
                heapq.heappush(queue, (cost + price, ni, nj, turned))
    return costs, last_motion


@dataclass(frozen=True)
class Routes:
    """From one state to every other. Arrays are [i, j, heading], counted from `first`."""

    first: Cell
    costs: Array  # in steps; infinite where there is no way
    last_motion: Array
    is_free: Array  # [i, j]; known to be, not just not known otherwise
    seems_free: Array  # those, and what looks like open floor from afar

    @staticmethod
    def search(
        first: Cell, is_free: Array, seems_free: Array, entry: Array, barred: Array, start: State
    ) -> "Routes":
        """`entry` is the cost of each cell; `barred` is [i, j, heading, motion]."""
        costs, motions = _search(entry, barred, start.i - first[0], start.j - first[1], start.heading)
        return Routes(first, costs, motions, is_free, seems_free)

    @property
    def places(self) -> Array:
        """[i, j, 2] centres of the cells, in metres."""
        return (np.moveaxis(np.indices(self.is_free.shape), 0, -1) + self.first) * CELL

    @cached_property
    def costs_near(self) -> Array:
        """[i, j]: the steps to come within reach of each cell."""
        return ndimage.minimum_filter(self.costs.min(axis=-1), 2 * _WITHIN_REACH + 1)

    def cells_of(self, points: Array) -> tuple[Array, Array]:
        i, j = np.clip(cell_of(points[:, :2]) - self.first, 0, np.array(self.is_free.shape) - 1).T
        return i, j

    def index(self, state: State) -> tuple[int, int, int]:
        return state.i - self.first[0], state.j - self.first[1], state.heading

    def path_to(self, goal: State) -> list[tuple[int, State]]:
        """Each motion, and the state that it leads to."""
        path = []
        while (motion := int(self.last_motion[self.index(goal)])) >= 0:
            path.append((motion, goal))
            if motion == AHEAD:
                di, dj = HEADINGS[goal.heading].tolist()
                goal = State(goal.i - di, goal.j - dj, goal.heading)
            else:
                goal = goal.after(LEFT + RIGHT - motion)
        return path[::-1]

    def is_known_free(self, state: State) -> bool:
        return bool(self.is_free[self.index(state)[:2]])

    def cheapest(self, totals: Array) -> State | None:
        i, j, heading = map(int, np.unravel_index(totals.argmin(), totals.shape))
        return (
            State(i + self.first[0], j + self.first[1], heading) if totals[i, j, heading] < np.inf else None
        )
