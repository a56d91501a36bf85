"""ALFRED's goal conditions, and ours for single commands."""

from dataclasses import dataclass

from disco_core.tasks import TREATMENTS, TaskParameters, TaskType, Verb
from disco_core.vocabulary import SLICED
from disco_sim_bridge.alfred.episode import Trajectory
from disco_sim_bridge.moment import Fact, Moment


@dataclass(frozen=True)
class Goal:
    parameters: TaskParameters
    lamp: str = "Lamp"  # part of the class's name; this default takes either kind

    @staticmethod
    def of(trajectory: Trajectory) -> "Goal":
        assert trajectory.targets
        return Goal(trajectory.parameters, trajectory.targets.toggle_target)


def condition_count(task: TaskParameters) -> int:
    if task.task_type == TaskType.PLACE_TWO:
        return 2 + 2 * task.object_sliced
    return {TaskType.PLACE.value: 1, TaskType.EXAMINE: 2}.get(task.task_type, 3) + task.object_sliced


def _is_obeyed(verb: Verb, it: Fact, moment: Moment) -> bool:
    shut = (holder for holder in moment if holder.is_visible and holder.is_shut)
    is_at_hand = any(moment[index] is it for holder in shut for index in holder.contents)
    return {
        Verb.GO_TO: it.is_visible or it.is_held or is_at_hand,
        Verb.PICK_UP: it.is_held,
        Verb.PUT: not any(other.is_held for other in moment),
        Verb.SLICE: True,  # only slices are asked
        Verb.OPEN: it.is_visible and not it.is_shut,
        Verb.CLOSE: it.is_visible and it.is_shut,
        Verb.TOGGLE_ON: it.is_visible and it.is_on,
        Verb.TOGGLE_OFF: it.is_visible and not it.is_on,
        Verb.HEAT: it.is_hot,
        Verb.COOL: it.is_cold,
        Verb.CLEAN: it.is_clean,
    }[verb]


def conditions(goal: Goal, moment: Moment) -> list[bool]:
    task = goal.parameters
    target = task.object_target + SLICED * (task.object_sliced or task.task_type == Verb.SLICE)
    if isinstance(task.task_type, Verb):
        return [any(_is_obeyed(task.task_type, it, moment) for it in moment if it.category == target)]

    def named(name: str, trait: str) -> set[int]:
        # As in ALFRED, by substring: a ButterKnife is a Knife, and a Potato is a Pot.
        return {index for index, it in enumerate(moment) if name in it.id and trait in it.traits}

    targets = named(target, "portable")
    needed = 2 if task.task_type == TaskType.PLACE_TWO else 1
    slices = [len(targets) > count for count in range(needed * task.object_sliced)]
    if task.task_type == TaskType.EXAMINE:
        lamps = [moment[index] for index in named(goal.lamp, "switch")]
        held = any(moment[index].is_held for index in targets)
        return [*slices, held, any(lamp.is_on and lamp.is_visible for lamp in lamps)]

    destinations = [moment[index].contents for index in named(task.parent_target, "receptacle")]
    delivered = set[int]().union(*destinations)
    match task.task_type:
        case TaskType.PLACE | TaskType.PLACE_TWO:
            most = max((len(targets & contents) for contents in destinations), default=0)
            return [*slices, *(most > count for count in range(needed))]
        case TaskType.STACK:
            carriers = named(task.mrecep_target, "portable")
            loaded = {carrier for carrier in carriers if targets & moment[carrier].contents}
            return [*slices, bool(loaded), bool(carriers & delivered), bool(loaded & delivered)]
    done = {index for index in targets if _is_obeyed(TREATMENTS[task.task_type][0], moment[index], moment)}
    return [*slices, bool(targets & delivered), bool(done), bool(done & delivered)]
