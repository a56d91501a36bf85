"""Options and output that several subcommands share."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from disco.graph import HELP
from disco_core.errors import BadInput
from disco_core.slots import slots_of
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.thor.requirements import check_display

if TYPE_CHECKING:
    from disco_lab.workers import Workers as WorkerPool

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on stdout.")]
AlfredFolder = Annotated[Path, typer.Option("--alfred", help=HELP["alfred"])]
Perception = Annotated[str, typer.Option(help=HELP["perception"])]
Language = Annotated[str, typer.Option(metavar="goal|steps|oracle", help=HELP["language"])]
Preset = Annotated[str, typer.Option(help=HELP["preset"])]
Switches = Annotated[str, typer.Option(help=HELP["switches"])]
Weights = Annotated[str, typer.Option(help=HELP["weights"])]
ParserFile = Annotated[str, typer.Option(help=HELP["parser"])]
PolicyFile = Annotated[str, typer.Option(help=HELP["policy"])]
PredictorFile = Annotated[str, typer.Option(help=HELP["goal_predictor"])]
GeneratorFile = Annotated[str, typer.Option(help=HELP["action_generator"])]
ParsesFile = Annotated[str, typer.Option(help=HELP["parses"])]
AlfredName = Annotated[str, typer.Option(help=HELP["alfred"])]
RobotFile = Annotated[str, typer.Option(help=HELP["robot"])]
Sim = Annotated[str, typer.Option(help=HELP["sim"])]
ThorBinary = Annotated[str, typer.Option(help=HELP["thor_binary"])]
ThorTimeout = Annotated[int, typer.Option(help=HELP["thor_timeout"])]
Display = Annotated[str, typer.Option(help=HELP["x_display"])]
Device = Annotated[str, typer.Option(help=HELP["device"])]
Split = Annotated[
    str,
    typer.Option(help="train, tune, valid_seen or valid_unseen; for eval, also tests_seen or tests_unseen."),
]
Workers = Annotated[
    int | None,
    typer.Option(
        min=1, max=512, help="Local processes.  [default: one for each core; on AI2-THOR, display or device]"
    ),
]
Ray = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster in place of local processes.")
]

_LOG_PERIOD = 15.0  # seconds between progress lines when stderr is no terminal


def workers_for(engine: Engine, count: int | None, ray: str, devices: str, displays: str) -> "WorkerPool":
    from disco_lab.workers import Workers as WorkerPool

    slots = slots_of(devices, displays)
    if ray and any(slots):
        raise BadInput("--device and --x-display are for local workers; on Ray, set DISPLAY on each node")
    for slot in reversed(slots):  # this process ends with the first
        os.environ.update(slot)
        if engine.is_thor and len(slots) > 1:
            check_display()
    return WorkerPool(count or (len(slots) if engine.is_thor else None), ray, slots)


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def show(result: Any, as_json: bool, text: Callable[[], str]) -> None:
    print(json.dumps(result) if as_json else text(), flush=True)


def table(rows: Sequence[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


@contextmanager
def progress(label: str) -> Iterator[Callable[..., None]]:
    """Gives a function that takes the share done, and perhaps a line about it."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console, last_line = Console(stderr=True), time.monotonic()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=1.0)

        def report(done: float, detail: str = "") -> None:
            nonlocal last_line
            bar.update(task, completed=done, description=escape(f"{label} {detail}"))
            if not console.is_terminal and time.monotonic() - last_line > _LOG_PERIOD:
                last_line = time.monotonic()
                note(f"{label}: {done:.0%} {detail}".rstrip())

        yield report
