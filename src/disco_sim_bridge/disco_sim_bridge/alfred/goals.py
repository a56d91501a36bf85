"""ALFRED's goal conditions, checked on the final state."""

from dataclasses import dataclass, field

from disco_core.tasks import TaskParameters, TaskType
from disco_core.vocabulary import SLICED
from disco_sim_bridge.alfred.episode import Trajectory
from disco_sim_bridge.simulator import Simulator


@dataclass(frozen=True)
class Goal:
    parameters: TaskParameters
    lamp: str = "Lamp"  # part of the class's name; this default takes either kind

    @staticmethod
    def of(trajectory: Trajectory) -> "Goal":
        assert trajectory.targets
        return Goal(trajectory.parameters, trajectory.targets.toggle_target)


@dataclass
class Treated:
    """The objects that were ever cleaned, heated or cooled, by index."""

    clean: set[int] = field(default_factory=set)
    hot: set[int] = field(default_factory=set)
    cold: set[int] = field(default_factory=set)


def condition_count(task: TaskParameters) -> int:
    if task.task_type == TaskType.PLACE_TWO:
        return 2 + 2 * task.object_sliced
    return {TaskType.PLACE: 1, TaskType.EXAMINE: 2}.get(task.task_type, 3) + task.object_sliced


def conditions(goal: Goal, simulator: Simulator, treated: Treated) -> list[bool]:
    task = goal.parameters

    def named(name: str, trait: str) -> set[int]:
        # As in ALFRED, by substring: a ButterKnife is a Knife, and a Potato is a Pot.
        things = enumerate(simulator.objects)
        return {index for index, it in things if name in it.id and trait in it.traits}

    def inside(holders: set[int]) -> list[set[int]]:
        return [set(simulator.contents(holder)) for holder in holders]

    targets = named(task.object_target + SLICED * task.object_sliced, "portable")
    needed = 2 if task.task_type == TaskType.PLACE_TWO else 1
    slices = [len(targets) > count for count in range(needed * task.object_sliced)]
    if task.task_type == TaskType.EXAMINE:
        held = any(simulator.objects[index] is simulator.held for index in targets)
        lamps = named(goal.lamp, "switch")
        return [*slices, held, any(simulator.objects[i].is_on and simulator.is_visible(i) for i in lamps)]

    destinations = inside(named(task.parent_target, "receptacle"))
    delivered = set[int]().union(*destinations)
    match task.task_type:
        case TaskType.PLACE | TaskType.PLACE_TWO:
            most = max((len(targets & contents) for contents in destinations), default=0)
            return [*slices, *(most > count for count in range(needed))]
        case TaskType.STACK:
            carriers = named(task.mrecep_target, "portable")
            loaded = {carrier for carrier in carriers if targets & set(simulator.contents(carrier))}
            return [*slices, bool(loaded), bool(carriers & delivered), bool(loaded & delivered)]
    done = {TaskType.CLEAN: treated.clean, TaskType.HEAT: treated.hot, TaskType.COOL: treated.cold}[
        task.task_type
    ]
    return [*slices, bool(targets & delivered), bool(targets & done), bool(targets & done & delivered)]
