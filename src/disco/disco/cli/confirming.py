"""Tells the user of each predicted goal, and passes on their yes or no."""

import select
import sys
from typing import Any

from disco.cli.common import note
from disco.client import Client
from disco_core.tasks import CONFIRMING, TaskProgress

_POLL = 0.05  # seconds


class Confirmer:
    """It never blocks on the terminal, since the answer may come from the `confirm` service instead."""

    def __init__(self, client: Client) -> None:
        self._client, self._is_asking = client, False
        self._timer = client.node.create_timer(_POLL, self._listen)

    def __enter__(self) -> "Confirmer":
        return self

    def __exit__(self, *_: Any) -> None:
        self._client.node.destroy_timer(self._timer)

    def hear(self, progress: TaskProgress) -> None:
        self._is_asking = progress.phase.startswith(CONFIRMING)
        if self._is_asking:
            note(f"  The goal is {progress.phase.partition(': ')[2]}. Go on? [y/N]")

    def _listen(self) -> None:
        if self._is_asking and select.select([sys.stdin], [], [], 0)[0]:
            self._is_asking = False
            self._client.answer(sys.stdin.readline().strip().lower() in ("y", "yes"))
