"""Each version's `Controller`, and the build that it starts.

Left alone, a controller deletes other builds from ~/.ai2thor, splits a path at its spaces, lets Unity write
to our stdout, and leaves Unity running if we are killed. These subclasses prevent that and change no message.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Full
from typing import Any, NamedTuple

from ai2thor.controller import Controller

from disco_sim_bridge.alfred.rules import IMAGE_SIZE, MOVE_STEP, REACH
from disco_sim_bridge.thor.requirements import ALFRED_VERSION, client_version, is_headless

_PLACEHOLDER = "unity"


class Build(NamedTuple):
    executable: Path
    url: str
    download: Callable[[], None]


def usual_build() -> Build:
    """The one that the package would fetch."""
    if client_version() == ALFRED_VERSION:
        client = Controller()
        return Build(Path(client.executable_path()), client.build_url()[0], client.download_binary)
    from ai2thor import build

    releases = str(Path.home() / ".ai2thor" / "releases")
    found = build.Build("CloudRendering" if is_headless() else "Linux64", build.COMMIT_ID, False, releases)
    return Build(Path(found.executable_path), found.url, found.download)


class Client(Controller):
    unity_pid: int | None = None

    def __init__(self, binary: str, log: Path) -> None:
        """Starts nothing, so that the caller has hold of it while `launch` waits."""
        self._prefix = [sys.executable, "-P", "-m", "disco_core.processes", str(log), binary]

    def launch(self) -> None:
        raise NotImplementedError

    def exit_status(self) -> int | None:
        raise NotImplementedError

    def release(self) -> None:
        """Frees what it holds, once Unity is dead."""

    def unity_command(self, *arguments: Any, **options: Any) -> list[str]:
        return [*self._prefix, *super().unity_command(*arguments, **options)[1:]]

    def prune_releases(self) -> None:
        pass


class _AlfredClient(Client):
    _status: int | None = None

    def launch(self) -> None:
        Controller.__init__(self, quality="MediumCloseFitShadows")
        self.local_executable_path = _PLACEHOLDER
        self.start(player_screen_width=IMAGE_SIZE, player_screen_height=IMAGE_SIZE)

    def _start_server_thread(self) -> None:
        from disco_sim_bridge.thor.keep_alive import KeepAlive

        self.server.wsgi_server.RequestHandlerClass = KeepAlive
        super()._start_server_thread()

    def _start_unity_thread(self, *arguments: Any) -> None:
        try:
            super()._start_unity_thread(*arguments)
            self._status = 0
        except Exception as error:  # the status is told only in its message
            self._status = int(str(error).split()[-1])

    def exit_status(self) -> int | None:
        return self._status

    def release(self) -> None:
        with suppress(Full):
            self.response_queue.put_nowait({})
        self.server.wsgi_server.shutdown()


class _NewerClient(Client):
    server: Any = None

    def launch(self) -> None:
        Controller.__init__(
            self,
            local_executable_path=_PLACEHOLDER,
            scene="FloorPlan1",
            width=IMAGE_SIZE,
            height=IMAGE_SIZE,
            fieldOfView=60,
            gridSize=MOVE_STEP,
            visibilityDistance=REACH,
            renderDepthImage=True,
            renderInstanceSegmentation=True,
        )

    def _build_server(self, host: str, port: int, width: int, height: int) -> None:
        from disco_sim_bridge.thor.pipes import Pipes

        self.server = self.server or Pipes(width, height)

    def start(self, **options: Any) -> Any:
        from ai2thor.platform import CloudRendering

        if is_headless():
            self._build.platform = CloudRendering
        else:
            self.gpu_device = None  # the display decides; else it would need Vulkan's tools to choose
        return super().start(**options)

    def exit_status(self) -> int | None:
        return self.server.unity_proc.poll() if self.server and self.server.unity_proc else None

    def release(self) -> None:
        with suppress(BrokenPipeError):
            self.server.stop()


def new_client(binary: str, log: Path) -> Client:
    return (_AlfredClient if client_version() == ALFRED_VERSION else _NewerClient)(binary, log)
