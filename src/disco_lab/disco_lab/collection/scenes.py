"""The rooms that data is gathered in."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from disco_core.geometry import Array
from disco_sim_bridge.alfred.dataset import Alfred, EpisodeId
from disco_sim_bridge.embedded.home import build_home
from disco_sim_bridge.embedded.home_file import SHIPPED, load_home
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_sim_bridge.embedded.variety import crowd
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.simulator import Stage
from disco_sim_bridge.world import open_room

_HOME_SHARE = 0.05
_MOST_ADDED = 28  # small things


@dataclass(frozen=True)
class Source:
    alfred: Alfred
    paths: tuple[str, ...]  # of trajectories, whose rooms are used
    varied: bool  # with other looks and shapes, more things, and the shipped homes as well
    engine: Engine

    @staticmethod
    def of(alfred: Alfred, split: str, engine: Engine | None = None) -> "Source":
        return Source(alfred, tuple(alfred.trajectory_paths(split)), split == "train", engine or Engine())

    @cached_property
    def _odds(self) -> Array:
        """Kitchens have most of the trajectories, so the other rooms are favoured."""
        rooms = [EpisodeId(path, 0).room for path in self.paths]
        counts = Counter(rooms)
        odds = np.array([counts[room] ** -0.5 for room in rooms])
        return odds / odds.sum()

    def path(self, rng: np.random.Generator) -> str:
        if self.varied:
            return self.paths[rng.choice(len(self.paths), p=self._odds)]
        return self.paths[rng.integers(len(self.paths))]

    def style(self, rng: np.random.Generator) -> int:
        return int(rng.integers(1, 2**31)) if self.varied and rng.random() < 0.9 else 0

    def stage(self, rng: np.random.Generator) -> Stage:
        style, simulator = self.style(rng), None
        if self.varied and not self.engine.is_thor and rng.random() < _HOME_SHARE:
            home = load_home(str(rng.choice(sorted(map(str, SHIPPED.iterdir())))))
            simulator = EmbeddedSimulator(
                build_home(home, int(rng.integers(1000, 2**31)), style * (rng.random() < 0.5))
            )
        stage = simulator or open_room(
            self.engine, self.alfred, self.alfred.trajectory(self.path(rng)), style
        )
        if self.varied and isinstance(stage, EmbeddedSimulator):
            crowd(stage.scene, int(rng.integers(_MOST_ADDED)), rng)
        return stage
