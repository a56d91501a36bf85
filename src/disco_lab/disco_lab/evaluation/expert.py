"""Taking the actions of ALFRED's expert in the embedded simulator."""

from collections.abc import Iterator, Sequence

import numpy as np

from disco_core.commands import Touch
from disco_core.vocabulary import SLICED
from disco_sim_bridge.alfred.episode import ExpertStep
from disco_sim_bridge.alfred.measurements import category_of, pivot_of
from disco_sim_bridge.alfred.referee import Referee
from disco_sim_bridge.alfred.rules import TOUCH_NAMES, Motion
from disco_sim_bridge.embedded.simulator import SLICES, EmbeddedSimulator

VERBS = {name: verb for verb, name in TOUCH_NAMES.items()}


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


def before_each_touch(
    simulator: EmbeddedSimulator, steps: Sequence[ExpertStep]
) -> Iterator[tuple[ExpertStep, Touch, int | None]]:
    """Forces every action through, so that the state stays the true one, and pauses before each interaction."""
    for step in steps:
        if step.action not in VERBS:
            pose, pitch = simulator.destination(Motion(step.action))
            simulator.teleport(pose, round(pitch))
            continue
        target = resolve(simulator, step.target_id)
        yield step, VERBS[step.action], target
        if target is not None:
            simulator.apply(VERBS[step.action], target)
        simulator.wait()
