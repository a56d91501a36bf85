"""`disco collect`."""

from pathlib import Path
from typing import Annotated

import typer

from disco.cli.common import (
    AlfredFolder,
    AsJson,
    Device,
    Display,
    Perception,
    Ray,
    Sim,
    Split,
    ThorBinary,
    ThorTimeout,
    Weights,
    Workers,
    progress,
    show,
    workers_for,
)
from disco.graph import Options
from disco_sim_bridge.engines import Engine


def collect(
    alfred: AlfredFolder,
    out: Annotated[
        Path, typer.Option(help="The folder for the data. A run that was cut short resumes from it.")
    ],
    kind: Annotated[
        str,
        typer.Argument(
            help="views: labelled frames. mistakes: those of the agent's own episodes that it saw worst. "
            "approaches: states near a target, with the expert's action. "
            "directions: panoramas, with ALFRED's step sentences and their goals."
        ),
    ] = "views",
    split: Split = "train",
    scenes: Annotated[int, typer.Option(min=1, max=1_000_000, help="Each takes up to 6 MB.")] = 100,
    workers: Workers = None,
    ray: Ray = "",
    sim: Sim = Options.sim,
    thor_binary: ThorBinary = "",
    thor_timeout: ThorTimeout = Options.thor_timeout,
    x_display: Display = "",
    device: Device = "",
    perception: Perception = Options.perception,
    weights: Weights = "",
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
    as_json: AsJson = False,
) -> None:
    """Gather training data in ALFRED's rooms, for `disco train --data`.

    Example: disco collect approaches --alfred ~/alfred --scenes 300 --out runs/approaches
    """
    from disco_lab.collection.collect import Order, collect

    engine = Engine.of(sim, thor_binary, thor_timeout)
    pool = workers_for(engine, workers, ray, device, x_display)
    order = Order.of(engine, kind, alfred, split, seed, perception, weights)
    with progress("scenes") as report:
        summary = collect(order, scenes, out, pool, report)
    show(
        summary, as_json, lambda: f"{out} holds {summary['samples']} samples from {summary['scenes']} scenes."
    )
