"""`disco bench`."""

from pathlib import Path
from typing import Annotated

import typer

from disco.cli.common import AsJson, progress, show, table


def bench(
    alfred: Annotated[
        Path | None, typer.Option(help="Time ALFRED's rooms in place of the shipped homes.")
    ] = None,
    tasks: Annotated[int, typer.Option(min=1, help="How many tasks to time.")] = 12,
    quick: Annotated[
        bool, typer.Option("--quick", help="Only the stages and the step, in one process.")
    ] = False,
    memory: Annotated[
        int, typer.Option(metavar="STEPS", min=0, help="Only follow the graph's memory over so many steps.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Time each stage on one core, beside the paper's method; then the graph and the command.

    Example: disco bench --alfred ~/alfred --tasks 40
    """
    from disco.trials.speed import memory_over, time_interfaces
    from disco_lab.bench import run_benchmarks

    with progress("timing") as report:
        figures = memory_over(memory, report) if memory else run_benchmarks(alfred, tasks, not quick, report)
        if not (quick or memory):
            figures |= time_interfaces()
    show(figures, as_json, lambda: table(list(figures.items())))
