"""Lets a training run go on after a kill."""

import io
import time
from pathlib import Path
from typing import Any

import torch

from disco_core.errors import BadInput
from disco_core.files import write_atomically

PERIOD = 30.0  # seconds
_PROGRESS = ("steps", "seconds", "first_losses", "losses")


def read_checkpoint(file: Path) -> dict[str, Any]:
    try:
        return torch.load(file, "cpu", weights_only=True)
    except Exception as error:  # torch raises half a dozen kinds
        raise BadInput(f"{file} is damaged; delete it to start again") from error


class Checkpoint:
    """If the file is there already, the network and the optimizer are restored from it."""

    def __init__(
        self, file: Path, recipe: dict[str, Any], network: torch.nn.Module, optimizer: torch.optim.Optimizer
    ) -> None:
        self.file, self.recipe = file, recipe
        self.network, self.optimizer = network, optimizer
        self.steps, self.seconds, self._saved = 0, 0.0, time.monotonic()
        self.first_losses: dict[str, float] = {}
        self.losses: dict[str, float] = {}  # running means
        if file.exists():
            self._restore(read_checkpoint(file))

    def _restore(self, state: dict[str, Any]) -> None:
        if state["recipe"] != self.recipe:
            raise BadInput(f"{self.file} is of a run with other settings; repeat them, or use another --out")
        self.network.load_state_dict(state["network"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.steps, self.seconds, self.first_losses, self.losses = (state[name] for name in _PROGRESS)

    def stepped(self, seconds: float, losses: dict[str, float]) -> None:
        self.steps, self.seconds = self.steps + 1, self.seconds + seconds
        self.first_losses = self.first_losses or losses
        share = max(0.02, 4 / (self.steps + 3))
        self.losses = {name: share * x + (1 - share) * self.losses.get(name, x) for name, x in losses.items()}
        if time.monotonic() - self._saved > PERIOD:
            self.save()

    def save(self) -> None:
        state = {name: getattr(self, name) for name in ("recipe", *_PROGRESS)}
        buffer = io.BytesIO()
        torch.save(
            {**state, "network": self.network.state_dict(), "optimizer": self.optimizer.state_dict()}, buffer
        )
        write_atomically(self.file, buffer.getvalue())
        self._saved = time.monotonic()
