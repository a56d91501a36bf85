"""`disco run`'s live viewer, video and recording: checked before the run, and finished after it."""

import os
import time
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from disco.graph import NodeSpec, viz_node
from disco_core.errors import BadInput, GraphError
from disco_viz.viewer import Viewer, open_viewer

if TYPE_CHECKING:
    from disco.client import Client

_STARTING, _WRITING = 600.0, 120.0  # seconds


@dataclass
class Watching:
    video: Path | None
    record: Path | None
    viewer: Viewer | None
    note: Callable[[str], None]

    @property
    def nodes(self) -> list[NodeSpec]:
        outputs = {"video": self.video, "record": self.record, "viewer": self.viewer and self.viewer.url}
        return [viz_node(**{name: str(it) for name, it in outputs.items() if it})] * any(outputs.values())

    @contextmanager
    def following(self, client: "Client") -> Iterator[None]:
        """Waits for the viz node before and after. After a Ctrl-C, that node saves by itself."""
        if not self.nodes:
            yield
            return
        self._catch_up(client)
        yield
        self._catch_up(client)
        if not (finished := client.trigger("viz/finish", _WRITING)).success:
            raise BadInput(f"not all could be written: {finished.message}")
        for path in filter(None, (self.record, self.video)):
            self.note(f"Wrote {path}")

    @staticmethod
    def _catch_up(client: "Client") -> None:
        def has_caught_up() -> bool:
            time.sleep(0.05)
            with suppress(GraphError):  # on a busy machine DDS may lose the first answer, so ask again
                return client.trigger("viz/caught_up", patience=2).success
            return False

        client.wait(has_caught_up, "the viz node", _STARTING)

    def linger(self) -> None:
        """So that the timeline can still be scrubbed."""
        if self.viewer and self.viewer.process.poll() is None:
            self.note("The viewer stays open until " + ("Ctrl-C." if self.viewer.page else "you close it."))
            with suppress(SystemExit):
                self.viewer.process.wait()


def _check(video: Path | None, record: Path | None) -> None:
    if video and (video.suffix.lower() not in (".mp4", ".gif") or video.is_dir()):
        raise BadInput("--video takes the name of an .mp4 or .gif file")
    if record and record.exists() and (record.is_file() or any(record.iterdir())):
        raise BadInput(f"{record} is in use; give --record a new or empty folder")
    for path in filter(None, (video, record)):
        path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(path.parent, os.W_OK):
            raise BadInput(f"cannot write in {path.parent}; choose another folder")


@contextmanager
def watching(
    view: bool, in_browser: bool, video: Path | None, record: Path | None, note: Callable[[str], None]
) -> Iterator[Watching]:
    video, record = (it and it.expanduser().resolve() for it in (video, record))
    _check(video, record)
    has_screen = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    with ExitStack() as cleanup:
        viewer = (
            cleanup.enter_context(open_viewer(in_browser or not has_screen)) if view or in_browser else None
        )
        if viewer and viewer.page:
            note(f"Watch at {viewer.page}")
            if has_screen:
                webbrowser.open(viewer.page)
        yield Watching(video, record, viewer, note)
