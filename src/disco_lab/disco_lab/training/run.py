"""What a user asks of `disco train perception` or `disco train fine-policy`."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import nn

from disco_core.errors import BadInput
from disco_core.inference import has_cuda
from disco_core.vocabulary import CLASSES
from disco_core.weights import Trained, load_weights
from disco_lab.collection.folder import Collection, read_shard
from disco_lab.collection.scenes import Source
from disco_lab.collection.views import Shard
from disco_lab.training.lesson import Schedule, summary_of
from disco_lab.training.supply import Supply, open_collections
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator

TUNE_SCENES = 40
_GOING_ON = 0.3  # of the learning rate; at the full one, trained weights first lose much of what they knew


@dataclass(frozen=True)
class Run:
    out: Path
    family: str = "compact"
    alfred: Path | None = None
    folders: Sequence[Path] = ()
    held_out: Path | None = None
    minutes: float = 0.0  # for each network, as are the next two
    samples: int = 0
    batch: int = 0
    base: str = ""
    seed: int = 0
    start: Path | None = None  # weights to go on from
    learning_rate: float = 0.0

    def checkpoint(self, network: str) -> Path:
        return self.out.with_name(f"{self.out.stem}.{network}.checkpoint")

    def first_seed(self, network: str, samples: int) -> int:
        """So that no network, seed or resumed run goes through another's scenes."""
        return zlib.crc32(f"{network} {self.seed}".encode()) * 2**32 + samples

    def begin(self, name: str, network: nn.Module, part: str) -> None:
        if self.start:
            Trained(self.start, *load_weights(self.start, part)).fill(name, network)

    def is_from_scratch(self, network: str) -> bool:
        return not (self.start or self.checkpoint(network).exists())

    def adjusted(self, schedule: Schedule) -> Schedule:
        return replace(
            schedule,
            learning_rate=self.learning_rate or schedule.learning_rate * (_GOING_ON if self.start else 1),
            minutes=self.minutes,
            samples=self.samples or schedule.samples,
            batch=self.batch or schedule.batch,
        )

    def data(
        self, kinds: Sequence[str], take: Callable[[Source, int], Shard] | None
    ) -> tuple[Supply, Iterator[Shard]]:
        """What to learn from, and the shards to score on. `take` draws fresh ones in ALFRED's rooms."""
        collections = open_collections(self.folders, kinds)
        if self.held_out:
            held = Collection(self.held_out)
            if held.description["kind"] != kinds[0] or held.description["split"] == "train" or not held.files:
                raise BadInput(f"--held-out takes a folder from `disco collect {kinds[0]} --split tune`")
            shards: Iterator[Shard] = map(read_shard, held.files)
        elif self.alfred and take:
            shards = map(partial(take, Source.of(Alfred(self.alfred), "tune")), range(TUNE_SCENES))
        else:
            raise BadInput("give --alfred DIR, or else folders from `disco collect` as --data and --held-out")
        if self.alfred and any(it.description["body"] != EmbeddedSimulator.name for it in collections):
            raise BadInput("--alfred would mix embedded frames with another simulator's; leave it out")
        fresh = partial(take, Source.of(Alfred(self.alfred), "train")) if self.alfred and take else None
        return Supply(fresh, collections), filter(None, shards)

    def command(self, part: str) -> str:
        folders = {
            "--alfred DIR": self.alfred,
            "--data DIR": self.folders,
            "--held-out DIR": self.held_out,
            "--start FILE": self.start,
        }
        names = "family", "minutes", "samples", "batch", "learning_rate", "seed"
        options = {name.replace("_", "-"): getattr(self, name) for name in names}
        words = [
            *filter(folders.get, folders),
            *(f"--{name} {value}" for name, value in options.items() if value),
        ]
        return " ".join(["disco train", part, *words])

    def card(self, part: str, supply: Supply, networks: Iterable[str]) -> dict[str, Any]:
        """It lists those of the networks that are finished."""
        collected = [{**it.description, "scenes": len(it.files)} for it in supply.collections]
        embedded = {"body": EmbeddedSimulator.name, "simulator_version": EmbeddedSimulator.version}
        return {
            "family": self.family.lower(),
            "data": ["ALFRED's train rooms and the shipped homes, restyled"] * bool(supply.fresh) + collected,
            "device": torch.cuda.get_device_name() if has_cuda() else "cpu",
            **{name: [*collected, embedded][0][name] for name in embedded},
            "labels": CLASSES,
            "started_from": load_weights(self.start, part)[1]["networks"] if self.start else None,
            "networks": {
                name: summary for name in networks if (summary := summary_of(self.checkpoint(name)))
            },
        }
