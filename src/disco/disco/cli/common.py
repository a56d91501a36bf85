"""Options and output that several subcommands share."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from disco.graph import HELP

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on stdout.")]
AlfredFolder = Annotated[Path, typer.Option("--alfred", help=HELP["alfred"])]
Perception = Annotated[str, typer.Option(help=HELP["perception"])]
Language = Annotated[str, typer.Option(metavar="goal|steps|oracle", help=HELP["language"])]
Preset = Annotated[str, typer.Option(help=HELP["preset"])]
Switches = Annotated[str, typer.Option(help=HELP["switches"])]
Weights = Annotated[str, typer.Option(help=HELP["weights"])]
ParserFile = Annotated[str, typer.Option(help=HELP["parser"])]
PolicyFile = Annotated[str, typer.Option(help=HELP["policy"])]
Split = Annotated[str, typer.Option(help="train, tune, valid_seen or valid_unseen.")]
Workers = Annotated[
    int | None, typer.Option(min=1, max=512, help="Local processes.  [default: one for each core]")
]
Ray = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster in place of local processes.")
]

_LOG_PERIOD = 15.0  # seconds between progress lines when stderr is no terminal


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def show(result: Any, as_json: bool, text: Callable[[], str]) -> None:
    print(json.dumps(result) if as_json else text())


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
