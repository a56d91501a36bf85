"""The paper's equations 1 to 4, stated plainly with autograd over every cell: the reference for the map."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from disco_core.geometry import Array, cell_of
from disco_core.grid import FIRST_SIDE
from disco_mapping.labels import MAX_HEIGHT, VISIBLE
from disco_mapping.representation import LEARNING_RATE


class DenseMap:
    """20 m by 20 m about the origin."""

    def __init__(self, queries: Array, classes: int, steps: int = 10) -> None:
        self.classes, self.steps = classes, steps
        self.queries = torch.tensor(queries, requires_grad=True)
        self.cells = torch.zeros(FIRST_SIDE**2, queries.shape[1], requires_grad=True)

    def _labels(self, points: Array) -> tuple[Tensor, Tensor]:
        points = points[points["z"] < MAX_HEIGHT]
        i, j = (cell_of(points[axis].astype(float)) + FIRST_SIDE // 2 for axis in "xy")
        cell = torch.tensor(i * FIRST_SIDE + j)
        is_class = points["label"][:, None] == np.arange(1, self.classes + 1)
        has_affordance = points["affordances"][:, None] >> np.arange(len(self.queries) - self.classes) & 1 > 0
        semantics = torch.tensor(np.hstack([is_class, has_affordance])).float()
        total = torch.bincount(cell, minlength=len(self.cells))[:, None]
        visible = total > VISIBLE
        share = (
            torch.zeros(len(self.cells), len(self.queries)).index_add(0, cell, semantics)
            / total.clamp(1)
            * visible
        )
        return share / share.amax(0).clamp(1e-9), visible

    def update(self, points: Array) -> Array:
        """Every cell's probabilities afterwards, [i, j, query]."""
        labels, visible = self._labels(points)
        optimizer = torch.optim.SGD([self.cells, self.queries], LEARNING_RATE)
        for _ in range(self.steps):
            losses = binary_cross_entropy_with_logits(self.cells @ self.queries.T, labels, reduction="none")
            optimizer.zero_grad()
            torch.autograd.backward((losses * visible).sum())
            optimizer.step()
        with torch.no_grad():
            return (self.cells @ self.queries.T).sigmoid().reshape(FIRST_SIDE, FIRST_SIDE, -1).numpy()
