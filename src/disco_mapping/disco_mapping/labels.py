"""Semantic points to soft labels for the cells that they make visible (the paper's equation 1)."""

from typing import NamedTuple

import numpy as np
from numba import njit

from disco_core.geometry import CELL, Array
from disco_core.grid import Cell

VISIBLE = 500  # points in a cell: the paper's rho
MAX_HEIGHT = 2.3  # metres; the ceiling says nothing about the floor under it
MAX_SPREAD = 100  # cells from the first point; farther points are no part of the same view
_OBSTACLE_HEIGHTS = (0.08, 1.7)
_OBSTACLE_POINTS = 25


class Labels(NamedTuple):
    first: Cell
    visible: Array  # [i, j] bool
    values: Array  # [visible cell, query] float32


@njit(cache=True)
def _cells(points: Array) -> tuple[Array, Array]:
    """Each point's cell, and the corners of the rectangle around them. Ignored points get no cell."""
    cells = np.empty((len(points), 2), np.int32)
    bounds = np.array([[2**30, 2**30], [-(2**30), -(2**30)]])
    for index in range(len(points)):
        point = points[index]
        cells[index, 0] = 2**30
        if point.z < MAX_HEIGHT and abs(point.x) + abs(point.y) < 1e6:
            i, j = int(np.floor(point.x / CELL + 0.5)), int(np.floor(point.y / CELL + 0.5))
            if max(bounds[1, 0] - i, i - bounds[0, 0], bounds[1, 1] - j, j - bounds[0, 1]) < 2 * MAX_SPREAD:
                cells[index, 0], cells[index, 1] = i, j
                bounds[0, 0], bounds[0, 1] = min(bounds[0, 0], i), min(bounds[0, 1], j)
                bounds[1, 0], bounds[1, 1] = max(bounds[1, 0], i), max(bounds[1, 1], j)
    return cells, bounds


@njit(cache=True)
def _count(points: Array, cells: Array, bounds: Array, classes: int, affordances: int) -> Array:
    """[i, j, 0] counts all points, and the rest each query's. Runs of like points are added whole."""
    shape = np.maximum(bounds[1] - bounds[0] + 1, 0)
    counts = np.zeros((shape[0], shape[1], 1 + classes + affordances), np.int32)
    start = 0
    for end in range(1, len(points) + 1):
        i, j, label, bits = cells[start, 0], cells[start, 1], points[start].label, points[start].affordances
        if (
            end < len(points) and cells[end, 0] == i and cells[end, 1] == j
            and points[end].label == label and points[end].affordances == bits
        ):  # fmt: skip
            continue
        if i != 2**30:
            tally = counts[i - bounds[0, 0], j - bounds[0, 1]]
            tally[0] += end - start
            if 0 < label <= classes:
                tally[label] += end - start
            for bit in range(affordances):
                tally[1 + classes + bit] += (end - start) * (bits >> bit & 1)
        start = end
    return counts


def soft_labels(points: Array, classes: int, affordances: int) -> Labels:
    """The greatest share is taken among visible cells: one stray point would make its own cell's share 1."""
    cells, bounds = _cells(points)
    counts = _count(points, cells, bounds, classes, affordances)
    rows, columns = np.nonzero(counts[..., 0] > VISIBLE)
    if not len(rows):
        return Labels((0, 0), np.zeros((0, 0), bool), np.zeros((0, classes + affordances), np.float32))
    shares = counts[rows, columns, 1:] / counts[rows, columns, :1]
    values = shares / np.maximum(shares.max(axis=0), 1e-9)
    visible = counts[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1, 0] > VISIBLE
    first = (int(bounds[0, 0] + rows.min()), int(bounds[0, 1] + columns.min()))
    return Labels(first, visible, values.astype(np.float32))


def clear_of_obstacles(points: Array, labels: Labels, radius: float) -> Array:
    """For each visible cell, whether a body centred on it would be clear of the points above the floor."""
    raised = points[(points["z"] > _OBSTACLE_HEIGHTS[0]) & (points["z"] < _OBSTACLE_HEIGHTS[1])][::5]
    centres = (np.argwhere(labels.visible) + labels.first) * CELL
    near = (raised["x"] - centres[:, :1]) ** 2 + (raised["y"] - centres[:, 1:]) ** 2 < radius**2
    return near.sum(axis=1) * 5 < _OBSTACLE_POINTS
