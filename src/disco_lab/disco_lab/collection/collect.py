"""`disco collect`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from disco_core.errors import BadInput, known_name
from disco_core.files import write_atomically
from disco_core.weights import digest
from disco_lab.collection.approaches import take_approaches
from disco_lab.collection.folder import Collection, packed, read_shard
from disco_lab.collection.mistakes import take_mistakes
from disco_lab.collection.scenes import Source
from disco_lab.collection.views import take_views
from disco_lab.goals.collection import take_directions
from disco_lab.workers import Workers
from disco_perception.models import ORACLE, SOURCES, load_model, weight_files
from disco_sim_bridge.alfred.dataset import SPLITS, Alfred
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.world import outlasting_deaths

KINDS = ("views", "mistakes", "approaches", "directions")
_source = cache(Source.of)


@dataclass(frozen=True)
class Order:
    engine: Engine
    kind: str
    alfred: Alfred
    split: str
    seed: int
    perception: str
    weights: str

    @staticmethod
    def of(
        engine: Engine, kind: str, alfred: Path, split: str, seed: int, perception: str, weights: str
    ) -> "Order":
        """From what a user typed."""
        order = Order(
            engine,
            known_name(kind, KINDS, "kind of data"),
            Alfred(alfred.resolve()),
            known_name(split, SPLITS, "split"),
            seed,
            known_name(perception, SOURCES, "perception"),
            weights and str(Path(weights).resolve()),
        )
        if order.kind == "mistakes" and order.perception == ORACLE:
            raise BadInput("the oracle makes no mistakes to collect; leave out --perception")
        if order.kind == "directions" and engine.is_thor:
            raise BadInput("directions are drawn in the embedded simulator; leave out --sim")
        return order

    def describe(self) -> dict[str, Any]:
        """Bad weights are refused here, and not by every worker."""
        description = {
            "kind": self.kind,
            "split": self.split,
            "seed": self.seed,
            "body": self.engine.name,
            "simulator_version": self.engine.version,
        }
        if self.kind in ("mistakes", "approaches"):
            load_model(self.perception, self.weights, self.engine.name)
            files = weight_files(self.perception, self.weights, self.engine.name)
            description |= {
                "perception": self.perception,
                "weights": digest(*files) if files else None,
            }
        return description


def _take(job: tuple[Order, int]) -> bytes:
    """The shard travels back packed, since a Ray worker's disk may not be ours."""
    order, scene = job
    source, seed = _source(order.alfred, order.split, order.engine), order.seed * 2**32 + scene
    if order.kind == "views":
        return packed(outlasting_deaths(partial(take_views, source, seed)))
    if order.kind == "directions":
        paths = np.random.default_rng(order.seed).permutation(len(source.paths))
        return packed(take_directions(order.alfred, source.paths[paths[scene]], seed))
    model = load_model(order.perception, order.weights, order.engine.name)
    take = take_mistakes if order.kind == "mistakes" else take_approaches
    return packed(outlasting_deaths(partial(take, model, source, seed)))


def collect(
    order: Order, scenes: int, out: Path, workers: Workers, on_progress: Callable[[float], None]
) -> dict[str, Any]:
    source = _source(order.alfred, order.split, order.engine)
    if order.kind == "directions":  # each scene is a trajectory
        scenes = min(scenes, len(source.paths))
    description = order.describe()
    order.engine.prepare(for_alfred=False)
    collection = Collection.start(out, description)
    jobs = [(order, scene) for scene in range(scenes) if not collection.file(scene).exists()]
    for done, ((_, scene), result) in enumerate(
        workers.map_or_raise(_take, jobs, lambda it: f"scene {it[1]}"), 1
    ):
        write_atomically(collection.file(scene), result)
        on_progress(done / len(jobs))
    counted = (read_shard(file, "pitch", "label", "verb") for file in collection.files)
    samples = sum(len(values) for shard in counted for values in shard.values())
    return {**collection.description, "scenes": len(collection.files), "samples": samples}
