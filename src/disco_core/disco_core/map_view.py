"""A copy of the semantic map, kept up from the windows that mapping sends."""

import numpy as np

from disco_core.geometry import Array, cell_of
from disco_core.grid import Cell, Extent, Grid
from disco_core.records import MapWindow


class MapView:
    def __init__(self, queries: tuple[str, ...]) -> None:
        self.index = {query: number for number, query in enumerate(queries)}
        self.probabilities = Grid((len(queries),), np.float32, 0.5)
        self.seen = Grid((), bool)
        self.extent = Extent()

    def update(self, window: MapWindow) -> None:
        self.probabilities.window(window.first, window.seen.shape)[:] = window.probabilities
        self.seen.window(window.first, window.seen.shape)[:] = window.seen
        self.extent.include(window.first, window.seen.shape)

    def layer(self, query: str, first: Cell | Array, shape: tuple[int, ...]) -> Array:
        return self.probabilities.window(first, shape)[..., self.index[query]]

    def belief(self, box: Array, label: str, affordance: str | None) -> float:
        """The paper's coarse query, class times affordance, at its best over a box."""
        first, last = cell_of(box[:, :2])
        shape = tuple(last - first + 1)
        union = self.layer(label, first, shape) * (
            self.layer(affordance, first, shape) if affordance else 1.0
        )
        return float(union.max())
