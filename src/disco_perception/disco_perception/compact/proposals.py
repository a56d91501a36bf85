"""The frame network's cells, grouped into rough instances."""

from typing import NamedTuple

import numpy as np
from numba import njit

from disco_core.geometry import Array

MAX_PROPOSALS = 48
MASK_SLOPE, MASK_FLOOR = 3.0, 0.1  # a mask's logit is -slope * log(squared distance + floor)
_MAX_SEEDS = 160
_LEAST_SURENESS = 0.16


class Cells(NamedTuple):
    """The frame network's outputs for one image, with its cells in one row."""

    classes: Array  # [cell, 1 + class] probabilities
    quality: Array
    embeddings: Array  # [dimension, cell]
    sharpness: Array  # [cell, 2]
    affordances: Array  # [cell, affordance] logits
    floor: Array  # probabilities
    depth: Array  # metres


class Proposals(NamedTuple):
    logits: Array  # [proposal, row, column], of the masks
    classes: Array  # means over each mask, as are the next two
    affordances: Array
    depth: Array
    quality: Array
    boxes: Array  # top, left, bottom and right, in cells


@njit(cache=True, fastmath=True)
def _masks(classes: Array, quality: Array, embeddings: Array, sharpness: Array) -> tuple[Array, Array]:
    """Takes the surest cell that no mask of its class covers yet, and so on. Gives distances and seeds."""
    labels, sureness = np.zeros(len(quality), np.int64), (1 - classes[:, 0]) * quality
    for cell in np.flatnonzero(sureness > _LEAST_SURENESS):
        labels[cell] = 1 + classes[cell, 1:].argmax()
    squares = np.empty((MAX_PROPOSALS, len(quality)), np.float32)
    seeds, areas, count = np.zeros(MAX_PROPOSALS, np.int64), np.zeros(MAX_PROPOSALS, np.int64), 0
    for _ in range(_MAX_SEEDS):
        seed = int(sureness.argmax())
        if sureness[seed] <= _LEAST_SURENESS or count == MAX_PROPOSALS:
            break
        square = squares[count]
        square[:] = MASK_FLOOR
        for dimension in range(len(embeddings)):
            values, centre = embeddings[dimension], embeddings[dimension, seed]
            weight = sharpness[seed, dimension] if dimension < 2 else np.float32(1)
            for index in range(len(square)):
                square[index] += (weight * (values[index] - centre)) ** 2
        inside = np.flatnonzero(square < 1)
        is_repeat = False
        for other in range(count):
            both = 0
            for cell in inside:
                both += squares[other, cell] < 1
            # A small thing may lie wholly within the mask of the table under it.
            is_same = labels[seeds[other]] == labels[seed] or 3 * both > areas[other]
            is_repeat |= is_same and 5 * both > 3 * len(inside)
        for cell in inside:
            if labels[cell] == labels[seed] or len(inside) < 100:
                sureness[cell] = 0
        sureness[seed] = 0
        if not is_repeat:
            seeds[count], areas[count], count = seed, len(inside), count + 1
    return squares[:count], seeds[:count]


@njit(cache=True, fastmath=True)
def _pool(
    squares: Array, width: int, classes: Array, affordances: Array, depth: Array
) -> tuple[Array, Array]:
    split = classes.shape[1]
    means = np.zeros((len(squares), split + affordances.shape[1] + 1), np.float32)
    boxes = np.empty((len(squares), 4), np.int64)
    for number in range(len(squares)):
        inside, mean, total = np.flatnonzero(squares[number] < 1), means[number], 0.0
        for cell in inside[:: 1 + len(inside) // 300]:
            weight = 1.05 - squares[number, cell]
            total += weight
            for index in range(split):
                mean[index] += weight * classes[cell, index]
            for index in range(affordances.shape[1]):
                mean[split + index] += weight * affordances[cell, index]
            mean[-1] += weight * depth[cell]
        mean /= total
        columns = inside % width
        boxes[number] = inside[0] // width, columns.min(), inside[-1] // width + 1, columns.max() + 1
    return means, boxes


def propose(cells: Cells, width: int) -> Proposals:
    """`width` is in cells."""
    squares, seeds = _masks(cells.classes, cells.quality, cells.embeddings, cells.sharpness)
    means, boxes = _pool(squares, width, cells.classes, cells.affordances, cells.depth)
    logits = np.clip(-MASK_SLOPE * np.log(squares), -5, 5).reshape(
        len(seeds), len(cells.depth) // width, width
    )
    split = cells.classes.shape[1]
    return Proposals(logits, means[:, :split], means[:, split:-1], means[:, -1], cells.quality[seeds], boxes)
