"""The training loop of every network that learns from frames."""

import ctypes
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from disco_core.files import write_atomically
from disco_lab.training.checkpoint import Checkpoint
from disco_lab.training.optimizer import Optimizer, best_device, mixed_precision, muon_for

Report = Callable[[float, str], None]  # the share done, and a line about it
_GENTLY = 0.25
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


@dataclass(frozen=True)
class Schedule:
    batch: int
    learning_rate: float
    samples: int  # in the whole run, unless `minutes` is set
    warm_up: int = 0  # steps, or a tenth of the run if that is shorter
    muon: bool = False  # with a linear decay; else AdamW at a constant rate, as in the paper
    minutes: float = 0.0

    def done(self, steps: int, seconds: float) -> float:
        return seconds / 60 / self.minutes if self.minutes else steps * self.batch / self.samples

    def scale(self, steps: int, done: float) -> float:
        warmth = max((steps + 1) / (self.warm_up + 1), 10 * done)
        return min(1.0, warmth) * (min(1.0, (1 - done) / 0.7) if self.muon else 1.0)


@dataclass(frozen=True)
class Lesson[Batch]:
    network: nn.Module
    schedule: Schedule
    batches: Callable[[int], Iterator[Batch]]  # from the number of steps already taken
    losses: Callable[[Batch], dict[str, Tensor]]
    pretrained: nn.Module | None = None  # a part that learns more slowly, or it would forget what it knew


def _keep_freed_memory() -> None:
    """glibc hands each large tensor back to the kernel, and faulting it in again takes much of a step."""
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_MAX, 0)
    libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


def teach(lesson: Lesson[Any], file: Path, report: Report, command: str) -> None:
    """Trains to the end of the schedule, from the checkpoint if there is one."""
    _keep_freed_memory()
    torch.set_flush_denormal(True)  # a CPU is slow with them
    schedule, device = lesson.schedule, best_device()
    network = lesson.network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    pretrained = set(lesson.pretrained.parameters()) if lesson.pretrained else set()
    trained = [
        {
            "params": [p for p in network.parameters() if p.requires_grad and (p in pretrained) == is_old],
            "lr": rate,
        }
        for is_old, rate in ((False, schedule.learning_rate), (True, schedule.learning_rate * _GENTLY))
    ]
    optimizer = Optimizer(
        muon_for(trained, schedule.learning_rate, device)
        if schedule.muon
        else torch.optim.AdamW(trained, schedule.learning_rate, fused=True)
    )
    # A run may be resumed with another length.
    fixed = {name: value for name, value in asdict(schedule).items() if name not in ("samples", "minutes")}
    checkpoint = Checkpoint(file, fixed, network, optimizer.inner)
    file.with_suffix(".json").unlink(missing_ok=True)
    batches = lesson.batches(checkpoint.steps)
    started = None
    while (done := schedule.done(checkpoint.steps, checkpoint.seconds)) < 1:
        batch = next(batches)
        started = started or time.monotonic()  # filling the first batch is not training
        with mixed_precision(device):
            losses = lesson.losses(batch)
        optimizer.step(torch.stack(list(losses.values())).sum(), schedule.scale(checkpoint.steps, done))
        started, seconds = time.monotonic(), time.monotonic() - started
        checkpoint.stepped(seconds, {name: loss.item() for name, loss in losses.items()})
        means = " ".join(f"{name} {mean:.3f}" for name, mean in checkpoint.losses.items())
        report(done, f"{file.suffixes[-2][1:]}: {checkpoint.steps * schedule.batch} samples, {means}")
    checkpoint.save()
    network.eval()
    summary = {
        "command": command,
        **fixed,
        "samples": checkpoint.steps * schedule.batch,
        "minutes": round(checkpoint.seconds / 60, 1),
        "first_losses": {name: round(loss, 3) for name, loss in checkpoint.first_losses.items()},
        "last_losses": {name: round(loss, 3) for name, loss in checkpoint.losses.items()},
    }
    write_atomically(file.with_suffix(".json"), json.dumps(summary))


def summary_of(file: Path) -> dict[str, Any] | None:
    """Of the lesson with that checkpoint, if it has come to its end."""
    summary = file.with_suffix(".json")
    return json.loads(summary.read_text()) if summary.exists() and file.exists() else None
