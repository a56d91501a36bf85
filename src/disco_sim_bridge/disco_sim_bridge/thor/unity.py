"""One running Unity process. The package's own waits may never end, so each is made on another thread."""

import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from disco_core.errors import CannotStart, SimulatorDied
from disco_core.processes import how_it_ended
from disco_sim_bridge.alfred.calls import Call
from disco_sim_bridge.thor.build import ready_binary
from disco_sim_bridge.thor.requirements import client_version

_POLL = 0.05  # seconds
_LOG_HINT = "Player.log under ~/.config/unity3d may say more"


class Unity:
    def __init__(self, binary: str, timeout: float) -> None:
        binary = ready_binary(binary)
        from disco_sim_bridge.thor.clients import new_client

        self.version, self.timeout, self.is_stopped = client_version(), timeout, False
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._client = new_client(binary, Path(f"/proc/{os.getpid()}/fd/{self._log.fileno()}"))
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        # One thread for all calls: Linux ends Unity when the thread that started it ends.
        threading.Thread(target=self._serve, daemon=True).start()
        try:
            self._wait_for(self._client.launch, "as it started")
        except SimulatorDied as error:
            cure = (
                f"check that {binary} is a build of {self.version}, and that the display has OpenGL (glxinfo)"
            )
            raise CannotStart(f"{error}; {cure}") from error

    def reset(self, room: int) -> Any:
        return self._wait_for(
            lambda: self._client.reset(f"FloorPlan{room}"), f"while loading FloorPlan{room}"
        )

    def step(self, call: Call) -> Any:
        return self._wait_for(lambda: self._client.step(call), f"during {call['action']}")

    def stop(self) -> None:
        if self.is_stopped:
            return
        self.is_stopped = True
        if self._client.unity_pid:
            if self._client.exit_status() is None:
                with suppress(ProcessLookupError):
                    os.kill(self._client.unity_pid, signal.SIGKILL)
            deadline = time.monotonic() + 2
            while self._client.exit_status() is None and time.monotonic() < deadline:
                time.sleep(0.01)
            threading.Thread(target=self._client.release, daemon=True).start()
        self._jobs.put(None)
        self._log.close()

    def _serve(self) -> None:
        for job, future in iter(self._jobs.get, None):
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)

    def _wait_for(self, job: Callable[[], Any], when: str) -> Any:
        if self.is_stopped:
            raise SimulatorDied("AI2-THOR has stopped; start the run again")
        future, deadline = Future[Any](), time.monotonic() + self.timeout
        self._jobs.put((job, future))
        while not wait([future], _POLL).done:
            if self._client.exit_status() is not None or time.monotonic() > deadline:
                break
        if future.done() and not future.exception():
            return future.result()
        problem = self._problem(future, when)
        self.stop()
        raise SimulatorDied(problem)

    def _problem(self, future: Future[Any], when: str) -> str:
        if (status := self._client.exit_status()) is not None:
            self._log.seek(0)
            said = self._log.read().decode(errors="replace").strip().splitlines()[-1:]
            return f"AI2-THOR {how_it_ended(status)} {when} ({'; '.join([*said, _LOG_HINT])})"
        if future.done():
            return f"AI2-THOR failed {when} ({future.exception()})"
        return (
            f"AI2-THOR did not answer in {self.timeout:g} s {when} (a slow machine may need --thor-timeout)"
        )
