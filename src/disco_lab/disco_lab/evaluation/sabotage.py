"""Expert trajectories spoiled on purpose, to show that the judge can say no."""

import math
from collections.abc import Sequence

import numpy as np

from disco_core.geometry import Pose
from disco_core.tasks import TaskType
from disco_lab.evaluation.expert import Aim, before_each_touch
from disco_sim_bridge.alfred.episode import ExpertStep
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.alfred.measurements import category_of
from disco_sim_bridge.embedded.collide import clearances
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator

FAR = 2.0  # metres
# The action that each task cannot do without, and the class that it must act on.
_NEEDED: dict[str, tuple[str, str]] = {
    TaskType.CLEAN: ("ToggleObjectOn", "Faucet"),
    TaskType.HEAT: ("ToggleObjectOn", "Microwave"),
    TaskType.COOL: ("CloseObject", "Fridge"),
    TaskType.EXAMINE: ("ToggleObjectOn", "Lamp"),
}


def without_needed_step(steps: Sequence[ExpertStep], goal: Goal) -> list[ExpertStep]:
    if goal.parameters.task_type in _NEEDED:
        action, category = _NEEDED[goal.parameters.task_type]
        return [step for step in steps if not (step.action == action and category in step.target_id)]
    if goal.parameters.object_sliced:  # not the put: slices may fall where they are wanted
        return [step for step in steps if step.action != "SliceObject"]
    last_put = max(index for index, step in enumerate(steps) if step.action == "PutObject")
    return [*steps[:last_put], *steps[last_put + 1 :]]


def with_wrong_object(
    simulator: EmbeddedSimulator, steps: Sequence[ExpertStep], goal: Goal
) -> tuple[EmbeddedSimulator, list[ExpertStep]]:
    """What the expert fetches becomes another class in the same place, so every action can still work."""
    target = goal.parameters.object_target
    impostor = "Tomato" if target != "Tomato" else "Apple"
    ids = {step.object_id for step in steps if category_of(step.object_id) == target}
    for index in set(map(Aim(simulator), ids)) - {None}:
        assert index is not None
        thing = simulator.objects[index]
        thing.id, thing.category = thing.id.replace(target, impostor), impostor
        thing.changed()
    simulator.scene.changed()

    def renamed(thor_id: str) -> str:
        return thor_id.replace(target, impostor) if thor_id.startswith(f"{target}|") else thor_id

    return simulator, [step.model_copy(update={"object_id": renamed(step.object_id)}) for step in steps]


def refusals_from_afar(simulator: EmbeddedSimulator, steps: Sequence[ExpertStep]) -> list[bool]:
    """For each interaction that works from nearby: whether it is refused from 2 m, though in view."""
    refused = []
    for _, verb, target in before_each_touch(simulator, steps):
        if target is None or simulator.touch_problem(verb, target):
            continue
        thing, stance = simulator.objects[target], (simulator.pose, simulator.pitch)
        lattice, is_free = simulator.floor
        places = lattice[is_free]
        gaps = clearances(np.ascontiguousarray(thing.solids["prism"]), places)
        far = places[(gaps >= FAR) & (gaps < FAR + 0.3)]
        if len(far):
            x, y = far[np.linalg.norm(far - stance[0][:2], axis=1).argmin()].tolist()
            simulator.teleport(Pose(x, y, math.atan2(thing.centre[1] - y, thing.centre[0] - x)), 15)
            if (simulator.view.instances == target + 1).any():
                refused.append(bool(simulator.touch_problem(verb, target)))
            simulator.teleport(*stance)
    return refused
