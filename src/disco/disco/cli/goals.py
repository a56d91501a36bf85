"""`disco eval-goals`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from disco.cli.common import (
    AlfredFolder,
    AsJson,
    Device,
    GeneratorFile,
    Perception,
    PredictorFile,
    Ray,
    Split,
    Weights,
    Workers,
    progress,
    show,
    table,
    workers_for,
)
from disco.cli.evaluate import Limit, Out, Rooms, Seed
from disco.graph import Options
from disco_sim_bridge.engines import Engine

_TITLES = {
    "goal_error": "Goal error (m)",
    "stop_distance": "Stop distance (m)",
    "first_stop_distance": "Stop distance, each trajectory's first direction (m)",
    "manipulation_accuracy": "Manipulation accuracy (%)",
    "verb_accuracy": "Verb accuracy (%)",
}


def _text(summary: dict[str, Any]) -> str:
    rows: list[list[object]] = []
    for name, title in _TITLES.items():
        if systems := summary["tables"].get(name):
            rows += [["", "", "", ""], [title, "mean", "95%", "directions"]]
            rows += [
                [
                    f"  {system.replace('_', ' ')}",
                    f"{it['mean']:.2f}",
                    "{:.2f} to {:.2f}".format(*it["interval"]),
                    it["count"],
                ]
                for system, it in systems.items()
            ]
    title = "{split} in the embedded simulator, not AI2-THOR, with {perception} perception."
    return f"{title.format(**summary['run'])}\n{table(rows)}"


def evaluate_goals(
    alfred: AlfredFolder,
    split: Split,
    out: Out,
    limit: Limit = None,
    workers: Workers = None,
    ray: Ray = "",
    device: Device = "",
    perception: Perception = Options.perception,
    weights: Weights = "",
    goal_predictor: PredictorFile = "",
    action_generator: GeneratorFile = "",
    ablations: Annotated[
        Path | None,
        typer.Option(
            help="A folder of no-language, no-recurrence, joint and joint-generator .safetensors of your own."
        ),
    ] = None,
    planner: Annotated[
        bool, typer.Option(help="Also follow each trajectory's first direction with the map planner.")
    ] = True,
    seed: Seed = 0,
    rooms: Rooms = None,
    as_json: AsJson = False,
) -> None:
    """Score visual goal prediction, and its ablations, on ALFRED's step sentences.

    Example: disco eval-goals --alfred ~/alfred --split tune --limit 40 --out runs/goals
    """
    from disco_core.errors import known_name
    from disco_lab.evaluation.selection import Selection
    from disco_lab.goals import scores
    from disco_perception.models import SOURCES

    pool, selection = (
        workers_for(Engine(), workers, ray, device, ""),
        Selection.of(split, limit, seed, None, rooms, None),
    )
    seeing, predictor, generator = (
        it and str(Path(it).resolve()) for it in (weights, goal_predictor, action_generator)
    )
    source, folder = known_name(perception, SOURCES, "perception"), (ablations or scores.ABLATIONS).resolve()
    with progress("trajectories") as report:
        systems = scores.Systems(source, seeing, predictor, generator, folder, planner)
        summary = scores.evaluate_goals(alfred, selection, systems, out, pool, report)
    show(summary, as_json, lambda: _text(summary))
