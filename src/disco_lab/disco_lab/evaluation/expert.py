"""Taking the actions of ALFRED's expert."""

from collections.abc import Iterator, Sequence

import numpy as np

from disco_core.commands import Touch
from disco_core.vocabulary import SLICED
from disco_sim_bridge.alfred.episode import ExpertStep
from disco_sim_bridge.alfred.measurements import category_of, pivot_of
from disco_sim_bridge.alfred.referee import Referee
from disco_sim_bridge.alfred.rules import TOUCH_NAMES, Motion, destination
from disco_sim_bridge.simulator import Stage

VERBS = {name: verb for verb, name in TOUCH_NAMES.items()}


class Aim:
    """Finds the object that a recorded id means."""

    def __init__(self, simulator: Stage) -> None:
        self.simulator = simulator
        self._slices: dict[str, int | None] = {}

    def __call__(self, thor_id: str) -> int | None:
        category, things = category_of(thor_id), self.simulator.objects
        if not category.endswith(SLICED):  # ids hold positions after physics, so they match only nearly
            alike = [index for index, thing in enumerate(things) if thing.category == category]
            return min(
                alike, key=lambda i: np.linalg.norm(pivot_of(things[i].id) - pivot_of(thor_id)), default=None
            )
        if thor_id not in self._slices:  # THOR's slices are not ours: take the plainest of the same whole
            whole, instances = self(thor_id.rpartition("|")[0]), self.simulator.view.instances
            free = [
                index
                for index, thing in enumerate(things)
                if whole is not None
                and thing.id.startswith(f"{things[whole].id}|")
                and index not in self._slices.values()
            ]
            self._slices[thor_id] = max(
                free, key=lambda i: np.count_nonzero(instances == i + 1), default=None
            )
        return self._slices[thor_id]


def follow(simulator: Stage, steps: Sequence[ExpertStep]) -> Referee:
    """Takes the expert's actions, aimed by object, under every rule."""
    referee, aim = Referee(simulator), Aim(simulator)
    for step in steps:
        if referee.stop_reason:
            break
        if step.action in VERBS:
            referee.touch(VERBS[step.action], aim(step.target_id))
        else:
            referee.move(Motion(step.action))
    return referee


def before_each_step(simulator: Stage, steps: Sequence[ExpertStep], aim: Aim) -> Iterator[ExpertStep]:
    """Every action is forced through, so the state stays the true one."""
    for step in steps:
        yield step
        if step.action not in VERBS:
            pose, pitch = destination(simulator.pose, simulator.pitch, Motion(step.action))
            simulator.teleport(pose, round(pitch))
            continue
        if (target := aim(step.target_id)) is not None:
            simulator.apply(VERBS[step.action], target)
        simulator.wait()


def before_each_touch(
    simulator: Stage, steps: Sequence[ExpertStep]
) -> Iterator[tuple[ExpertStep, Touch, int | None]]:
    aim = Aim(simulator)
    for step in before_each_step(simulator, steps, aim):
        if step.action in VERBS:
            yield step, VERBS[step.action], aim(step.target_id)
