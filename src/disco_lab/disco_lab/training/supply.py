"""Where training data comes from: scenes drawn as they are needed, collected folders, or both."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.utils.data import DataLoader, Dataset

from disco_core.errors import BadInput
from disco_core.inference import has_cuda
from disco_core.processes import reuse_freed_memory
from disco_lab.collection.folder import Collection, read_shard
from disco_lab.collection.views import Shard
from disco_lab.training.pool import Batch, as_batch

COLLECTED_SHARE = 0.1  # of the shards, when there are fresh ones too
_GPU_BYTES_A_FEEDER = 3 * 2**30  # each may start CUDA for itself, and must leave room for the learner


def open_collections(folders: Sequence[Path], kinds: Sequence[str]) -> list[Collection]:
    collections = [Collection(folder) for folder in folders]
    for collection in collections:
        kind, split = collection.description["kind"], collection.description["split"]
        if kind not in kinds:
            raise BadInput(
                f"{collection.folder} holds {kind}; this network learns from {' and '.join(kinds)}"
            )
        if split != "train":
            raise BadInput(f"{collection.folder} is of {split}, which no model may learn from; collect train")
    if len({collection.description["body"] for collection in collections}) > 1:
        raise BadInput("the --data folders come from different simulators; give those of one")
    return collections


def _start_feeder(_: int) -> None:
    threadpool_limits(1)
    reuse_freed_memory()


@dataclass(frozen=True)
class Supply(Dataset[Shard]):
    fresh: Callable[[int], Shard] | None  # from a seed
    collections: Sequence[Collection]

    def __post_init__(self) -> None:
        if not (self.fresh or any(map(read_shard, self._files()))):
            raise BadInput("there is nothing to learn from; give a folder from `disco collect` as --data")

    def _files(self) -> list[Path]:
        return [file for collection in self.collections for file in collection.files]

    def __getitem__(self, seed: int) -> Shard:
        rng = np.random.default_rng([seed, 1])
        # Listed each time, so that collecting can go on beside training.
        if (not self.fresh or rng.random() < COLLECTED_SHARE) and (files := self._files()):
            return read_shard(files[rng.integers(len(files))])
        assert self.fresh
        return self.fresh(seed)

    def shards(self, first_seed: int, prepare: Callable[[Shard], Batch] = as_batch) -> Iterator[Batch]:
        """Without end. A GPU is fed by the other cores, each of which prepares what it has drawn."""
        feeding: dict[str, Any] = {"collate_fn": prepare, "worker_init_fn": _start_feeder}
        if has_cuda():
            room = torch.cuda.mem_get_info()[0] // _GPU_BYTES_A_FEEDER
            if feeders := min(len(os.sched_getaffinity(0)) - 1, room):
                # CUDA does not survive a fork.
                feeding |= {"num_workers": feeders, "multiprocessing_context": "spawn", "pin_memory": True}
        return filter(None, DataLoader(self, None, sampler=itertools.count(first_seed), **feeding))
