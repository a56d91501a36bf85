"""Where training data comes from: scenes drawn as they are needed, collected folders, or both."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch.utils.data import DataLoader, Dataset

from disco_core.errors import BadInput
from disco_core.inference import has_cuda
from disco_lab.collection.folder import Collection, read_shard
from disco_lab.collection.views import Shard

COLLECTED_SHARE = 0.1  # of the shards, when there are fresh ones too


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

    def shards(self, first_seed: int) -> Iterator[Shard]:
        """Without end. A GPU is fed by all the other cores."""
        workers = len(os.sched_getaffinity(0)) - 1 if has_cuda() else 0
        loader = DataLoader(
            self, None, sampler=itertools.count(first_seed), num_workers=workers, collate_fn=dict
        )
        return filter(None, loader)
