"""Turns a stream of shards into shuffled batches."""

from collections.abc import Iterator

import torch
from torch import Tensor

from disco_lab.collection.views import Shard
from disco_lab.training.optimizer import best_device

Batch = dict[str, Tensor]


def as_batch(shard: Shard) -> Batch:
    return {name: torch.as_tensor(values) for name, values in shard.items()}


def batches(shards: Iterator[Batch], size: int, reuse: float, capacity: int) -> Iterator[Batch]:
    """Draws from the latest `capacity` samples, so that a batch mixes many scenes.

    Each sample is drawn `reuse` times on average.
    """
    pool: Batch = {}
    device, added, wanted = best_device(), 0, min(capacity, 20.0 * size)
    while True:
        while added < wanted:
            shard = next(shards)
            count = len(next(iter(shard.values())))
            slots = torch.arange(added, added + count, device=device) % capacity
            for name, values in shard.items():
                if name not in pool:
                    pool[name] = values.new_empty((capacity, *values.shape[1:]), device=device)
                pool[name][slots] = values.to(device, non_blocking=True)
            added += count
        wanted += size / reuse
        chosen = torch.randint(min(added, capacity), (size,), device=device)
        yield {name: values.index_select(0, chosen) for name, values in pool.items()}
