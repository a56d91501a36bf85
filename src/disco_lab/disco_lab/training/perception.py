"""`disco train perception`."""

import itertools
import math
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from disco_core.files import write_atomically
from disco_core.geometry import Array, Transform
from disco_core.records import Percept
from disco_core.vocabulary import AFFORDANCES, CLASSES
from disco_core.weights import save_weights
from disco_lab.training.checkpoint import Checkpoint
from disco_lab.training.compact_loss import Batch, compact_losses
from disco_lab.training.optimizer import Optimizer, best_device, mixed_precision
from disco_lab.training.perception_scores import score_perception, sheet
from disco_lab.training.views import FRAMES, Shard, Source, take_shard
from disco_perception.compact import BACKBONE, CompactNetwork
from disco_perception.heads import geometry_planes
from disco_perception.learned import Learned, on_torch
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.alfred.rules import CAMERA_HEIGHT, INTRINSICS, PITCHES, TILT_STEP
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator

REUSE = 2  # how often a frame is trained on, on average
HELD_OUT_SCENES = 40
_IMAGES = ("color", "depth_mm", "instances", "navigable")


@dataclass(frozen=True)
class PerceptionRecipe:
    minutes: float = 20.0
    batch: int = 96
    learning_rate: float = 3e-3
    seed: int = 0
    base: str = ""  # a file with the backbone's pretrained weights; else they are downloaded


class _Scenes(IterableDataset[Shard]):
    def __init__(self, source: Source, first_seed: int) -> None:
        self.source, self.first_seed = source, first_seed

    def __iter__(self) -> Iterator[Shard]:
        worker = get_worker_info()
        seeds = itertools.count(
            self.first_seed + (worker.id if worker else 0), worker.num_workers if worker else 1
        )
        return (take_shard((self.source, seed)) for seed in seeds)


class _Pool:
    """The latest frames, on the device, so that a batch mixes many scenes."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        self.capacity, self.device, self.added = capacity // FRAMES * FRAMES, device, 0
        self.frames: Batch = {}

    def add(self, shard: Batch) -> None:
        for name, values in shard.items():
            if name not in self.frames:
                self.frames[name] = values.new_empty((self.capacity, *values.shape[1:]), device=self.device)
            self.frames[name].narrow(0, self.added % self.capacity, FRAMES).copy_(values, non_blocking=True)
        self.added += FRAMES

    def draw(self, count: int) -> Batch:
        chosen = torch.randint(min(self.added, self.capacity), (count,), device=self.device)
        batch = {name: values[chosen] for name, values in self.frames.items()}
        for name in _IMAGES:
            batch[name][::2] = batch[name][::2].flip(2)
        return batch


def planes_at(pitch: int) -> Array:
    return geometry_planes(INTRINSICS, Transform.of_camera(CAMERA_HEIGHT, math.radians(pitch)))


def _jittered(color: Tensor) -> Tensor:
    gains = torch.rand(len(color), 1, 1, 1, device=color.device) * 0.4 + 0.76
    gains = gains + torch.rand(len(color), 3, 1, 1, device=color.device) * 0.08
    return (color.permute(0, 3, 1, 2) * gains).clamp(max=255)


def _learn(
    network: CompactNetwork,
    source: Source,
    out: Path,
    recipe: PerceptionRecipe,
    report: Callable[[float], None],
) -> int:
    """Returns the number of frames trained on."""
    device = network.mean.device
    groups = [
        {
            "params": [p for name, p in network.named_parameters() if name.startswith("backbone") == inside],
            "lr": rate,
        }
        for inside, rate in ((True, recipe.learning_rate / 2), (False, recipe.learning_rate))
    ]
    optimizer = Optimizer(groups, warm_up=0.03, weight_decay=0.02)
    checkpoint = Checkpoint(out, asdict(recipe), network, optimizer.adam)
    scenes = _Scenes(source, (recipe.seed + 1) * 10**9 + checkpoint.steps * recipe.batch)
    workers = len(os.sched_getaffinity(0)) - 1 if device.type == "cuda" else 0
    shards = iter(DataLoader(scenes, None, num_workers=workers, pin_memory=device.type == "cuda"))
    pool = _Pool(recipe.batch * 200, device)
    planes = torch.tensor(np.array([planes_at(pitch) for pitch in PITCHES]), device=device)
    for step in itertools.count():
        if (done := checkpoint.seconds / (60 * recipe.minutes)) >= 1:
            break
        started = time.monotonic()
        while pool.added < recipe.batch * (10 + step / REUSE):
            pool.add(next(shards))
        batch = pool.draw(recipe.batch)
        with mixed_precision(device):
            logits = network(_jittered(batch["color"]), planes[(batch["pitch"] - PITCHES[0]) // TILT_STEP])
        optimizer.step(torch.stack(list(compact_losses(logits, batch).values())).sum(), done)
        checkpoint.stepped(time.monotonic() - started if step else 0.0)
        report(done)
    checkpoint.save()
    return checkpoint.steps * recipe.batch


def train_perception(
    root: Path, out: Path, recipe: PerceptionRecipe, report: Callable[[float], None]
) -> dict[str, Any]:
    """Writes the weights, their card and a sheet of predictions, and returns the card."""
    torch.manual_seed(recipe.seed)
    torch.backends.cudnn.benchmark = True
    alfred, device = Alfred(root), best_device()
    train, tune = (
        Source(alfred, tuple(alfred.trajectory_paths(s)), varied=s == "train") for s in ("train", "tune")
    )
    held_out = [
        take_shard((tune, seed)) for seed in range(HELD_OUT_SCENES)
    ]  # first: workers inherit the kernels
    network = CompactNetwork(len(CLASSES), len(AFFORDANCES), pretrained=True, weights_file=recipe.base)
    network.to(device).to(memory_format=torch.channels_last)
    frames = _learn(network.train(), train, out, recipe, report)
    model = Learned(on_torch(network), CLASSES, AFFORDANCES)

    def perceive(color: Array, pitch: int) -> Percept:
        return model.see(color, planes_at(pitch))

    card = {
        **asdict(recipe),
        "family": "compact",
        "base": BACKBONE,
        "command": f"disco train perception --alfred DIR --minutes {recipe.minutes:g}",
        "data": f"{frames} frames of ALFRED's train rooms and the shipped homes, restyled",
        "device": torch.cuda.get_device_name() if device.type == "cuda" else "cpu",
        "body": EmbeddedSimulator.name,
        "simulator_version": EmbeddedSimulator.version,
        "side": INTRINSICS.width,
        "labels": CLASSES,
        "affordances": AFFORDANCES,
        "tune": score_perception(perceive, held_out),
    }
    tensors = {name: value.cpu().contiguous().numpy() for name, value in network.state_dict().items()}
    save_weights(
        out,
        "perception",
        {name: t.astype(np.float16) if t.ndim > 1 else t for name, t in tensors.items()},
        card,
    )
    write_atomically(out.with_suffix(".png"), sheet(perceive, held_out[:6]))
    return card
