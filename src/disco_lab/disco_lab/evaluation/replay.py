"""ALFRED's expert trajectories, recorded in real AI2-THOR, as evidence about the embedded simulator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from disco_core.commands import Touch
from disco_core.vocabulary import SLICED
from disco_lab.evaluation.metrics import rate
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.alfred.episode import ExpertStep
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.alfred.measurements import category_of, pivot_of
from disco_sim_bridge.alfred.referee import Referee, select
from disco_sim_bridge.alfred.rules import TOUCH_NAMES, Motion
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.simulator import SLICES, EmbeddedSimulator
from disco_sim_bridge.world import simulator_for

VERBS = {name: verb for verb, name in TOUCH_NAMES.items()}


@dataclass(frozen=True)
class MaskCheck:
    kind: str  # fixed, movable, slice or put_down
    target: str
    selected: str
    right: bool


def resolve(simulator: EmbeddedSimulator, thor_id: str) -> int | None:
    """The object that a recorded id means. Ids hold positions after physics, so they match only nearly."""
    category, things = category_of(thor_id), simulator.objects
    if category.endswith(SLICED):
        whole = resolve(simulator, thor_id.rpartition("|")[0])
        number = (int(thor_id.rpartition("_")[2]) - 1) % SLICES + 1
        name = f"{things[whole].id}|{category}_{number}" if whole is not None else ""
        return next((index for index, thing in enumerate(things) if thing.id == name), None)
    alike = [index for index, thing in enumerate(things) if thing.category == category]
    return min(alike, key=lambda i: np.linalg.norm(pivot_of(things[i].id) - pivot_of(thor_id)), default=None)


def check_masks(simulator: EmbeddedSimulator, steps: Sequence[ExpertStep]) -> list[MaskCheck]:
    """Tests each real mask from the expert's true pose, then applies the true action whatever the result."""
    checks, put_down = [], set()
    for step in steps:
        if step.action not in VERBS:
            pose, pitch = simulator.destination(Motion(step.action))
            simulator.teleport(pose, round(pitch))
            continue
        target, chosen = resolve(simulator, step.target_id), select(simulator, step.mask())
        category = category_of(step.target_id)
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
        if VERBS[step.action] == Touch.PUT:
            put_down.add(step.object_id)
        if target is not None:
            simulator.apply(VERBS[step.action], target)
        simulator.wait()
    return checks


def follow(simulator: EmbeddedSimulator, steps: Sequence[ExpertStep]) -> Referee:
    """Takes the expert's actions, aimed by object, under every rule."""
    referee = Referee(simulator)
    for step in steps:
        if referee.stop_reason:
            break
        if step.action in VERBS:
            referee.touch(VERBS[step.action], resolve(simulator, step.target_id))
        else:
            referee.move(Motion(step.action))
    return referee


def replay(alfred: Alfred, path: str) -> dict[str, Any]:
    trajectory = alfred.trajectory(path)
    checks = check_masks(simulator_for(alfred, trajectory), trajectory.steps)
    referee = follow(simulator_for(alfred, trajectory), trajectory.steps)
    return {
        "episode": path,
        "goal_met": referee.verdict(Goal.of(trajectory)).success,
        "failed_actions": referee.failed,
        "masks": [vars(check) for check in checks],
    }


def summarise(records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    masks = [check for record in records for check in record["masks"]]
    outcomes = {
        "masks_fixed": [check["right"] for check in masks if check["kind"] == "fixed"],
        "masks_movable": [check["right"] for check in masks if check["kind"] == "movable"],
        "masks_all": [check["right"] for check in masks if check["kind"] != "put_down"],
        "goals_met": [record["goal_met"] for record in records],
    }
    rates = {name: rate(flags) for name, flags in outcomes.items()}
    return {"trajectories": len(records), **{name: r["percent"] for name, r in rates.items()}, "rates": rates}
