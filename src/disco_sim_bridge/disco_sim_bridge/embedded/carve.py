"""Boxes with boxes taken out of them. A box here is [2, 3]: its low and its high corner."""

import numpy as np
from numba import njit

from disco_core.geometry import Array

_SLIVER = 0.004  # metres


def overlapping(box: Array, others: Array, margin: float = 0.0) -> Array:
    """Which of `others` reach more than `margin` into `box`."""
    return ((others[:, 0] < box[1] - margin) & (others[:, 1] > box[0] + margin)).all(axis=1)


def corners(box: Array) -> Array:
    return np.array([[x, y, z] for x in box[:, 0] for y in box[:, 1] for z in box[:, 2]])


def grown(box: Array, margin: float | tuple[float, float, float]) -> Array:
    return box + np.array([[-1.0], [1.0]]) * margin


@njit(cache=True)
def merge_cells(filled: Array, xs: Array, ys: Array, zs: Array) -> Array:
    """Few boxes that tile the true cells of a grid with these edges. Empties the grid."""
    boxes = []
    for k in range(filled.shape[2]):
        for i in range(filled.shape[0]):
            for j in range(filled.shape[1]):
                if not filled[i, j, k]:
                    continue
                i1, j1, k1 = i + 1, j + 1, k + 1
                while k1 < filled.shape[2] and filled[i, j, k1]:
                    k1 += 1
                while j1 < filled.shape[1] and filled[i, j1, k:k1].all():
                    j1 += 1
                while i1 < filled.shape[0] and filled[i1, j:j1, k:k1].all():
                    i1 += 1
                filled[i:i1, j:j1, k:k1] = False
                boxes.append((xs[i], ys[j], zs[k], xs[i1], ys[j1], zs[k1]))
    return np.array(boxes).reshape(-1, 2, 3) if boxes else np.empty((0, 2, 3))


def subtract(box: Array, cuts: Array) -> Array:
    cuts = np.clip(cuts[overlapping(box, cuts, 1e-4)], box[0], box[1])
    if not len(cuts):
        return box[None]
    edges = [np.unique(np.append(cuts[:, :, axis], box[:, axis])) for axis in range(3)]
    filled = np.ones([len(edge) - 1 for edge in edges], bool)
    spans = np.stack([np.searchsorted(edges[axis], cuts[:, :, axis]) for axis in range(3)], axis=-1)
    for (i0, j0, k0), (i1, j1, k1) in spans.tolist():
        filled[i0:i1, j0:j1, k0:k1] = False
    pieces = merge_cells(filled, *edges)
    return pieces[(pieces[:, 1] - pieces[:, 0] >= np.minimum(_SLIVER, box[1] - box[0])).all(axis=1)]
