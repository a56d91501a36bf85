"""Lets a training run go on after a kill."""

import io
import time
from pathlib import Path
from typing import Any

import torch

from disco_core.errors import BadInput
from disco_core.files import write_atomically

PERIOD = 10.0  # seconds


class Checkpoint:
    """Kept beside the weights. If it is there already, the network and the optimizer are restored from it."""

    def __init__(
        self, out: Path, recipe: dict[str, Any], network: torch.nn.Module, optimizer: torch.optim.Optimizer
    ) -> None:
        self.file, self.recipe = out.with_suffix(".checkpoint"), recipe
        self.network, self.optimizer = network, optimizer
        self.steps, self.seconds, self._saved = 0, 0.0, time.monotonic()
        if self.file.exists():
            self._restore()

    def _restore(self) -> None:
        try:
            state = torch.load(self.file, "cpu", weights_only=True)
        except Exception as error:  # torch raises half a dozen kinds
            raise BadInput(f"{self.file} is damaged; delete it to start again") from error
        if state["recipe"] != self.recipe:
            raise BadInput(f"{self.file} is of a run with other settings; repeat them, or use another --out")
        self.network.load_state_dict(state["network"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.steps, self.seconds = state["steps"], state["seconds"]

    def stepped(self, seconds: float) -> None:
        self.steps, self.seconds = self.steps + 1, self.seconds + seconds
        if time.monotonic() - self._saved > PERIOD:
            self.save()

    def save(self) -> None:
        state = {"recipe": self.recipe, "steps": self.steps, "seconds": self.seconds}
        buffer = io.BytesIO()
        torch.save(
            {**state, "network": self.network.state_dict(), "optimizer": self.optimizer.state_dict()}, buffer
        )
        write_atomically(self.file, buffer.getvalue())
        self._saved = time.monotonic()
