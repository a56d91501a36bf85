"""`disco explore`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from disco.cli.common import (
    AsJson,
    Device,
    Perception,
    PolicyFile,
    Preset,
    Ray,
    Switches,
    Weights,
    Workers,
    progress,
    show,
    workers_for,
)
from disco.cli.evaluate import Seed, with_interval
from disco.cli.run import in_a_graph, request_of
from disco.graph import HELP, MAX_EXPLORATION, Options
from disco_core.errors import BadInput
from disco_sim_bridge.engines import Engine


def _text(summary: dict[str, Any]) -> str:
    def scores(who: str) -> str:
        names = "coverage", "precision"
        return ", ".join(
            f"{it} {with_interval(summary[who + it], summary['intervals'][who + it])}" for it in names
        )

    found = ", ".join(f"{deed} ({count})" for deed, count in summary["discovered"].items())
    return (
        f"Discovered: {found or 'nothing'}.\n"
        f"{summary['episodes']} starts in the embedded simulator. Percent, with 95% intervals.\n"
        f"The agent: {scores('')}.\nRandom actions: {scores('random_')}."
    )


def explore(
    home: Annotated[str, typer.Option(help=HELP["home"])] = Options.home,
    steps: Annotated[int, typer.Option(min=1, max=MAX_EXPLORATION)] = 1024,
    alfred: Annotated[
        Path | None, typer.Option(help="Score it in ALFRED's rooms, in place of a home.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="With --alfred: the folder for the results.")] = None,
    rooms: Annotated[
        list[int] | None,
        typer.Option("--room", help="With --alfred; may be repeated.  [default: 9, 10 and 29]"),
    ] = None,
    starts: Annotated[int, typer.Option(min=1, help="With --alfred: in each room.")] = 5,
    workers: Workers = None,
    ray: Ray = "",
    device: Device = "",
    perception: Perception = Options.perception,
    preset: Preset = Options.preset,
    switches: Switches = "",
    weights: Weights = "",
    policy: PolicyFile = "",
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Find out what can be done in a room, with no instruction. To watch it, use `disco run --explore`.

    Example: disco explore --home bathroom --steps 200
    """
    if not alfred:
        given = {name: value for name, value in locals().items() if name in HELP and name != "alfred"}
        if out or rooms or workers or ray:
            raise BadInput("--out, --room, --workers and --ray apply only with --alfred; leave them out")
        options = Options(explore=steps, **given).checked()
        raise typer.Exit(in_a_graph(options, request_of(options), as_json))
    if not out:
        raise BadInput("with --alfred, give a folder for the results as --out")
    from disco_lab.evaluation.agent import Agent
    from disco_lab.evaluation.exploration import evaluate_exploration

    pool, agent = (
        workers_for(Engine(), workers, ray, device, ""),
        Agent.of(perception, "goal", preset, switches, "", "", weights, policy),
    )
    with progress("starts") as report:
        summary = evaluate_exploration(alfred, rooms or (), starts, steps, seed, agent, out, pool, report)
    show(summary, as_json, lambda: _text(summary))
