"""What the map stores in a cell, and how a view changes it."""

from typing import Protocol

import numpy as np

from disco_core.geometry import Array

CHANNELS = 256
LEARNING_RATE = 0.01


class Representation(Protocol):
    channels: int
    queries: Array  # [query, channel]

    def learn(self, cells: Array, labels: Array) -> Array:
        """New values for the visible cells. An unseen cell is all zeros."""

    def probabilities(self, cells: Array) -> Array:
        """[..., channel] to [..., query]. An unseen cell gives one half."""


def _sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


class Differentiable:
    """The paper's section 3.2. The loss is cross-entropy, so its gradient in the logits is p - y."""

    channels = CHANNELS

    def __init__(self, queries: int, steps: int) -> None:
        self.queries = np.random.default_rng(0).standard_normal((queries, CHANNELS), np.float32)
        self.steps = steps

    def learn(self, cells: Array, labels: Array) -> Array:
        for _ in range(self.steps):
            step = LEARNING_RATE * (self.probabilities(cells) - labels)
            cells, self.queries = cells - step @ self.queries, self.queries - step.T @ cells
        return cells

    def probabilities(self, cells: Array) -> Array:
        return _sigmoid(cells @ self.queries.T)


class Binary:
    """The paper's ablation: what was once seen in a cell stays there, and so does an obstacle."""

    def __init__(self, queries: int, navigate: int) -> None:
        self.channels, self.navigate = queries, navigate
        self.queries = np.eye(queries, dtype=np.float32)

    def learn(self, cells: Array, labels: Array) -> Array:
        present = (cells > 0) | (labels > 0)
        present[:, self.navigate] = (cells[:, self.navigate] >= 0) & (labels[:, self.navigate] > 0.5)
        return np.where(present, np.float32(0.5), np.float32(-0.5))

    def probabilities(self, cells: Array) -> Array:
        return cells + 0.5
