"""The map: fuses semantic points, and answers queries."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from disco_core.geometry import CELL, Array
from disco_core.grid import Cell, Extent, Grid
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
    patches, count = ndimage.label((layer > 0.5) & window.seen, np.ones((3, 3)))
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
        self.stamp = 0

    def update(self, cloud: SemanticPoints) -> MapWindow:
        """Touches only the visible cells, and returns the window around them."""
        labels = soft_labels(cloud.points, len(self.perception.labels), len(self.perception.affordances))
        if not self.settings.navigation_affordance:
            labels.values[:, self.navigate] = clear_of_obstacles(cloud.points, labels, self.body_radius)
        shape = labels.visible.shape
        cells = self.cells.window(labels.first, shape)
        cells[labels.visible] = self.representation.learn(cells[labels.visible], labels.values)
        self.seen.window(labels.first, shape)[labels.visible] = True
        self.extent.include(labels.first, shape)
        self.stamp = cloud.stamp
        return self._window(labels.first, shape)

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
        if self.obstacles and seen.size:
            probabilities[..., self.navigate] = self.obstacles.navigable(first, seen.shape)
        return MapWindow(self.stamp, first, self.perception.queries, probabilities, seen)
