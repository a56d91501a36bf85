"""The map: fuses semantic points, and answers queries."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from disco_core.geometry import CELL, Array, DepthView, Pose
from disco_core.grid import FREE, OCCUPIED, UNKNOWN, Cell, Extent, Grid
from disco_core.records import MapWindow, PerceptionCapabilities, SemanticPoints
from disco_core.settings import Settings
from disco_core.vocabulary import Affordance, in_words
from disco_mapping.labels import clear_of_obstacles, soft_labels
from disco_mapping.obstacles import Obstacles
from disco_mapping.representation import Binary, Differentiable, Representation
from disco_mapping.wishes import queries_for


class Place(NamedTuple):
    label: str
    x: float
    y: float
    probability: float


def _peaks(window: MapWindow, query: str) -> list[Place]:
    """The likeliest cell of each patch where a class or an affordance is more likely than not."""
    layer = window.probabilities[..., window.queries.index(query)]
    patches, count = ndimage.label(layer > 0.5, np.ones((3, 3)))
    peaks = ndimage.maximum_position(layer, patches, range(1, count + 1)) if count else []
    return [
        Place(query, (i + window.first[0]) * CELL, (j + window.first[1]) * CELL, float(layer[i, j]))
        for i, j in np.array(peaks).tolist()
    ]


class Mapper:
    def __init__(
        self,
        perception: PerceptionCapabilities,
        body_radius: float,
        settings: Settings,
        obstacles: Obstacles | None = None,
    ) -> None:
        """With `obstacles`, from a depth sensor, those alone say what is navigable."""
        self.obstacles = obstacles
        self.perception, self.body_radius, self.settings = perception, body_radius, settings
        count = len(perception.queries)
        self.navigate = perception.queries.index(Affordance.NAVIGATE)
        self.representation: Representation = (
            Binary(count, self.navigate)
            if settings.map_model == "cell"
            else Differentiable(count, settings.gradient_steps)
        )
        self.cells = Grid((self.representation.channels,), np.float32)
        self.seen = Grid((), bool)
        self.extent = Extent()
        self.stamp = self.generation = 0
        self._footing = Grid((), np.int8, UNKNOWN)  # kept up, so that showing it costs little
        self._unsent: Extent | None = None  # the cells that have changed since the last window

    @property
    def grids(self) -> dict[str, tuple[Grid, Extent]]:
        """With the queries, they are the whole map."""
        grids = {"cells": (self.cells, self.extent), "seen": (self.seen, self.extent)}
        if fine := self.obstacles:
            grids |= {"evidence": (fine.evidence, fine.extent), "floor": (fine.seen, fine.extent)}
        return grids

    def sense(self, view: DepthView, base: Pose | None = None, clearance: float = 0.0) -> None:
        """A depth image. The floor under the base is known, and so is its `clearance`."""
        assert self.obstacles
        self.refresh(self.obstacles.update(view))
        if base:
            self.refresh(self.obstacles.vouch_for(base.x, base.y, max(clearance, self.body_radius)))

    def refresh(self, cells: Extent) -> None:
        """They have changed, and the next window will hold them."""
        first, shape = cells.padded(0)
        if self.obstacles:
            self._footing.window(first, shape)[:] = self.obstacles.footing(first, shape)
        self._unsent = self._unsent or Extent(first)
        for extent in (self.extent, self._unsent):
            extent.include(first, shape)

    def update(self, cloud: SemanticPoints) -> MapWindow:
        """Touches only the visible cells, and returns the window around all that has changed."""
        labels = soft_labels(cloud.points, len(self.perception.labels), len(self.perception.affordances))
        if not self.settings.navigation_affordance:
            labels.values[:, self.navigate] = clear_of_obstacles(cloud.points, labels, self.body_radius)
        shape = labels.visible.shape
        cells = self.cells.window(labels.first, shape)
        cells[labels.visible] = self.representation.learn(cells[labels.visible], labels.values)
        self.seen.window(labels.first, shape)[labels.visible] = True
        self.extent.include(labels.first, shape)
        self.stamp = cloud.stamp
        if not (unsent := self._unsent):
            return self._window(labels.first, shape)
        unsent.include(labels.first, shape)
        self._unsent = None
        return self._window(*unsent.padded(0))

    def occupancy(self) -> tuple[Cell, Array]:
        """The navigable query of the whole map in Nav2's values, and its first cell."""
        first, shape = self.extent.padded(0)
        if self.obstacles:
            return first, self._footing.window(first, shape)
        seen, cells = self.seen.window(first, shape), np.full(shape, UNKNOWN)
        logits = self.cells.window(first, shape)[seen] @ self.representation.queries[self.navigate]
        cells[seen] = np.where(logits > 0, FREE, OCCUPIED)
        return first, cells

    def whole(self) -> MapWindow:
        return self._window(*self.extent.padded(0))

    def places(self, wish: str) -> tuple[list[Place], str]:
        """Of what the words ask for, best first; or else why there are none."""
        window, queries = self.whole(), queries_for(wish, self.perception.queries)
        if not queries:
            return [], f"nothing that this map can hold matches {wish!r}"
        found = [place for query in queries for place in _peaks(window, query)]
        unseen = f"the map has no {' or '.join(map(in_words, queries))}"
        return sorted(found, key=lambda place: -place.probability), "" if found else unseen

    def labels_present(self) -> list[str]:
        window = self.whole()
        return [label for label in self.perception.labels if _peaks(window, label)]

    def _window(self, first: Cell, shape: tuple[int, ...]) -> MapWindow:
        seen = self.seen.window(first, shape).copy()
        probabilities: Array = np.full((*seen.shape, len(self.perception.queries)), 0.5, np.float32)
        probabilities[seen] = self.representation.probabilities(self.cells.window(first, shape)[seen])
        if self.obstacles:
            footing = self._footing.window(first, shape)
            seen = footing != UNKNOWN
            probabilities[..., self.navigate] = np.where(seen, footing == FREE, 0.5)
        return MapWindow(self.stamp, first, self.perception.queries, probabilities, seen, self.generation)
