"""`disco collect`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from disco_core.errors import BadInput, GraphError, known_name
from disco_core.files import write_atomically
from disco_lab.collection.approaches import take_approaches
from disco_lab.collection.folder import Collection, packed, read_shard
from disco_lab.collection.mistakes import take_mistakes
from disco_lab.collection.scenes import Source
from disco_lab.collection.views import take_views
from disco_lab.workers import Crash, Workers
from disco_perception.models import ORACLE, SOURCES, load_model, weights_digest
from disco_sim_bridge.alfred.dataset import SPLITS, Alfred
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator

KINDS = ("views", "mistakes", "approaches")
_source = cache(Source.of)


@dataclass(frozen=True)
class Order:
    kind: str
    alfred: Alfred
    split: str
    seed: int
    perception: str
    weights: str

    @staticmethod
    def of(kind: str, alfred: Path, split: str, seed: int, perception: str, weights: str) -> "Order":
        """From what a user typed."""
        order = Order(
            known_name(kind, KINDS, "kind of data"),
            Alfred(alfred.resolve()),
            known_name(split, SPLITS, "split"),
            seed,
            known_name(perception, SOURCES, "perception"),
            weights and str(Path(weights).resolve()),
        )
        if order.kind == "mistakes" and order.perception == ORACLE:
            raise BadInput("the oracle makes no mistakes to collect; leave out --perception")
        return order

    def describe(self) -> dict[str, Any]:
        """Bad weights are refused here, and not by every worker."""
        description = {
            "kind": self.kind,
            "split": self.split,
            "seed": self.seed,
            "body": EmbeddedSimulator.name,
        }
        description["simulator_version"] = EmbeddedSimulator.version
        if self.kind != "views":
            load_model(self.perception, self.weights, EmbeddedSimulator.name)
            description |= {
                "perception": self.perception,
                "weights": weights_digest(self.perception, self.weights),
            }
        return description


def _take(job: tuple[Order, int]) -> bytes:
    """The shard travels back packed, since a Ray worker's disk may not be ours."""
    order, scene = job
    source, seed = _source(order.alfred, order.split), order.seed * 2**32 + scene
    if order.kind == "views":
        return packed(take_views(source, seed))
    model = load_model(order.perception, order.weights, EmbeddedSimulator.name)
    return packed((take_mistakes if order.kind == "mistakes" else take_approaches)(model, source, seed))


def collect(
    order: Order, scenes: int, out: Path, workers: Workers, on_progress: Callable[[float], None]
) -> dict[str, Any]:
    _source(order.alfred, order.split)
    collection = Collection.start(out, order.describe())
    jobs = [(order, scene) for scene in range(scenes) if not collection.file(scene).exists()]
    for done, ((_, scene), result) in enumerate(workers.map(_take, jobs), 1):
        if isinstance(result, Crash):
            raise GraphError(f"scene {scene} crashed: {result.traceback.splitlines()[-1]}")
        write_atomically(collection.file(scene), result)
        on_progress(done / len(jobs))
    counted = (read_shard(file, "pitch", "label") for file in collection.files)
    samples = sum(len(values) for shard in counted for values in shard.values())
    return {**collection.description, "scenes": len(collection.files), "samples": samples}
