"""Task parameters to a list of steps (the paper's table 3)."""

from dataclasses import dataclass

from disco_core.tasks import TREATMENTS, TaskParameters, TaskType, Verb
from disco_core.vocabulary import KNIVES, LAMPS, SLICED

_APPLIANCES = dict(TREATMENTS.values())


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


PUT_DOWN = Step(Verb.PUT, classes=("CounterTop", "DiningTable", "SideTable", "CoffeeTable", "Desk", "Shelf"))
PUT_BACK = Step(Verb.PUT)
SLICING = (Step(Verb.PICK_UP, classes=KNIVES), Step(Verb.SLICE, "object_target"), PUT_DOWN)


def _command_steps(verb: Verb, fetch: Step) -> list[Step]:
    if verb in _APPLIANCES:
        return [fetch, Step(verb, classes=(_APPLIANCES[verb],))]
    if verb == Verb.SLICE:
        return list(SLICING)
    return [fetch, PUT_DOWN] if verb == Verb.PUT else [Step(verb, fetch.parameter, suffix=fetch.suffix)]


def steps_for(task: TaskParameters, locate_second: bool) -> list[Step]:
    """Those after any `SLICING` that its object needs.

    `locate_second` adds the paper's visit to the second object, made while the first is in the hand.
    """
    suffix = SLICED * task.object_sliced
    fetch = Step(Verb.PICK_UP, "object_target", suffix=suffix, keep_as="first")
    deliver = Step(Verb.PUT, "parent_target", keep_as="destination")
    match task.task_type:
        case Verb() as verb:
            return _command_steps(verb, fetch)
        case TaskType.PLACE:
            return [fetch, deliver]
        case TaskType.EXAMINE:
            return [fetch, Step(Verb.TOGGLE_ON, classes=LAMPS)]
        case TaskType.PLACE_TWO:
            return [
                fetch,
                *[Step(Verb.GO_TO, "object_target", suffix=suffix, avoid="first")] * locate_second,
                deliver,
                Step(Verb.PICK_UP, "object_target", suffix=suffix, avoid="first"),
                Step(Verb.PUT, "parent_target", use="destination"),
            ]
        case TaskType.STACK:
            load = Step(Verb.PUT, "mrecep_target", keep_as="carrier")
            return [fetch, load, Step(Verb.PICK_UP, "mrecep_target", use="carrier"), deliver]
    return [*_command_steps(TREATMENTS[task.task_type][0], fetch), deliver]
