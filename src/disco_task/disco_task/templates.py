"""Task parameters to a list of steps (the paper's table 3)."""

from dataclasses import dataclass

from disco_core.tasks import TaskParameters, TaskType, Verb
from disco_core.vocabulary import KNIVES, LAMPS, SLICED

_TREATMENTS = {
    TaskType.HEAT: (Verb.HEAT, "Microwave"),
    TaskType.COOL: (Verb.COOL, "Fridge"),
    TaskType.CLEAN: (Verb.CLEAN, "SinkBasin"),
}
_KNIFE_RESTS = ("CounterTop", "DiningTable", "SideTable", "CoffeeTable", "Desk", "Shelf")


@dataclass(frozen=True)
class Step:
    """Acts on the class of a parameter, or else on any of `classes`."""

    verb: Verb
    parameter: str = ""
    classes: tuple[str, ...] = ()
    suffix: str = ""  # of the parameter's class
    keep_as: str = ""  # a name for the instance that it uses
    use: str = ""  # the name of the only instance that will do
    avoid: str = ""


def steps_for(task: TaskParameters, locate_second: bool) -> list[Step]:
    """`locate_second` adds the paper's visit to the second object, made while the first is in the hand."""
    suffix = SLICED * task.object_sliced
    steps = []
    if task.object_sliced:
        steps += [
            Step(Verb.PICK_UP, classes=KNIVES),
            Step(Verb.SLICE, "object_target"),
            Step(Verb.PUT, classes=_KNIFE_RESTS),
        ]
    steps.append(Step(Verb.PICK_UP, "object_target", suffix=suffix, keep_as="first"))
    match task.task_type:
        case TaskType.EXAMINE:
            return [*steps, Step(Verb.TOGGLE_ON, classes=LAMPS)]
        case TaskType.PLACE_TWO:
            return [
                *steps,
                *[Step(Verb.GO_TO, "object_target", suffix=suffix, avoid="first")] * locate_second,
                Step(Verb.PUT, "parent_target", keep_as="destination"),
                Step(Verb.PICK_UP, "object_target", suffix=suffix, avoid="first"),
                Step(Verb.PUT, "parent_target", use="destination"),
            ]
        case TaskType.STACK:
            steps.append(Step(Verb.PUT, "mrecep_target", keep_as="carrier"))
            steps.append(Step(Verb.PICK_UP, "mrecep_target", use="carrier"))
        case treatment if treatment in _TREATMENTS:
            verb, appliance = _TREATMENTS[treatment]
            steps.append(Step(verb, classes=(appliance,)))
    return [*steps, Step(Verb.PUT, "parent_target")]
