"""ALFRED's expert trajectories, recorded in real AI2-THOR, as evidence about a simulator and its bridge."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from disco_core.commands import Touch
from disco_core.errors import BadInput
from disco_core.vocabulary import SLICED
from disco_lab.evaluation.expert import before_each_touch, follow
from disco_lab.evaluation.metrics import rate
from disco_lab.evaluation.results import ResultFolder
from disco_lab.evaluation.sabotage import refusals_from_afar, with_wrong_object, without_needed_step
from disco_lab.evaluation.selection import Selection
from disco_lab.workers import Crash, Workers
from disco_sim_bridge.alfred.dataset import Alfred, EpisodeId
from disco_sim_bridge.alfred.episode import ExpertStep
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.alfred.measurements import category_of
from disco_sim_bridge.alfred.referee import select
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.simulator import Stage
from disco_sim_bridge.world import open_episode, outlasting_deaths, simulator_for


@dataclass(frozen=True)
class MaskCheck:
    kind: str  # fixed, movable, slice or put_down
    target: str
    selected: str
    right: bool


def check_masks(simulator: Stage, steps: Sequence[ExpertStep]) -> list[MaskCheck]:
    """Whether each real mask, laid over our frame from the expert's pose, selects the expert's object."""
    checks, put_down = [], set()
    for step, verb, target in before_each_touch(simulator, steps):
        category, chosen = category_of(step.target_id), select(simulator, step.mask())
        selected = simulator.objects[chosen] if chosen is not None else None
        right = target is not None and target == chosen
        if step.target_id in put_down:
            kind = "put_down"
        elif category.endswith(SLICED):  # THOR's slices are not ours, so any of the same whole will do
            kind = "slice"
            if target is not None and selected:
                right = selected.id.rpartition("_")[0] == simulator.objects[target].id.rpartition("_")[0]
        else:
            kind = "movable" if "portable" in catalogue()[category].traits else "fixed"
        checks.append(MaskCheck(kind, category, selected.category if selected else "", right))
        if verb == Touch.PUT:
            put_down.add(step.object_id)
    return checks


def _replay_once(engine: Engine, alfred: Alfred, path: str) -> dict[str, Any]:
    trajectory = alfred.trajectory(path)
    goal, steps, fresh = (
        Goal.of(trajectory),
        trajectory.steps,
        partial(open_episode, engine, alfred, trajectory),
    )
    referee = follow(fresh(), steps)
    goal_met = referee.verdict(goal).success
    record = {
        "goal_met": goal_met,
        "failed_actions": referee.failed,
        "masks": [vars(check) for check in check_masks(fresh(), steps)],
    }
    if goal_met:
        shortened = follow(fresh(), without_needed_step(steps, goal))
        record["missing_step_refused"] = not shortened.verdict(goal).success
    if not engine.is_thor:  # these two reach into the scene
        record["far_refused"] = refusals_from_afar(simulator_for(alfred, trajectory), steps)
        if goal_met:
            misled = follow(*with_wrong_object(simulator_for(alfred, trajectory), steps, goal))
            record["wrong_object_refused"] = not misled.verdict(goal).success
    return record


def _replay(job: tuple[Engine, Alfred, str]) -> dict[str, Any]:
    return outlasting_deaths(partial(_replay_once, *job))


def _summarise(records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    masks = [check for record in records for check in record.get("masks", ())]
    outcomes = {
        "masks_fixed": [check["right"] for check in masks if check["kind"] == "fixed"],
        "masks_movable": [check["right"] for check in masks if check["kind"] == "movable"],
        "masks_all": [check["right"] for check in masks if check["kind"] != "put_down"],
        "goals_met": [record["goal_met"] for record in records],
        **{
            name: [r[name] for r in records if name in r]
            for name in ("missing_step_refused", "wrong_object_refused")
        },
        "far_refused": [refused for record in records for refused in record.get("far_refused", ())],
    }
    rates = {name: rate(flags) for name, flags in outcomes.items()}
    return {
        "trajectories": len(records),
        **{name: figures["percent"] for name, figures in rates.items()},
        "crashes": sum("traceback" in record for record in records),
        "rates": rates,
    }


def replay_split(
    engine: Engine,
    root: Path,
    selection: Selection,
    out: Path,
    workers: Workers,
    on_progress: Callable[[float], None],
) -> dict[str, Any]:
    alfred = Alfred(root.resolve())
    if not selection.has_goals:
        raise BadInput(f"{selection.split} holds no expert trajectories; use a train or validation split")
    episodes = selection.choose(alfred, per_trajectory=True)
    engine.prepare(for_alfred=True)
    with ResultFolder(out, "replay", engine, asdict(selection), episodes) as folder:
        for (*_, path), result in workers.map(_replay, [(engine, alfred, it.path) for it in folder.pending]):
            record = {"goal_met": False, **result._asdict()} if isinstance(result, Crash) else result
            on_progress(folder.add(EpisodeId(path, 0), record))
        return folder.finish(_summarise(folder.records))
