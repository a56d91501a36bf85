"""Tasks and the subgoals that they become."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from disco_core.geometry import Pose, Vector


class TaskType(StrEnum):
    PLACE = "pick_and_place_simple"
    PLACE_TWO = "pick_two_obj_and_place"
    EXAMINE = "look_at_obj_in_light"
    CLEAN = "pick_clean_then_place_in_recep"
    HEAT = "pick_heat_then_place_in_recep"
    COOL = "pick_cool_then_place_in_recep"
    STACK = "pick_and_place_with_movable_recep"


class Verb(StrEnum):
    GO_TO = "go_to"
    PICK_UP = "pick_up"
    PUT = "put"
    SLICE = "slice"
    OPEN = "open"
    CLOSE = "close"
    TOGGLE_ON = "toggle_on"
    TOGGLE_OFF = "toggle_off"
    HEAT = "heat"
    COOL = "cool"
    CLEAN = "clean"


class Chore(StrEnum):
    """A subgoal that no sentence names."""

    LOOK = "look"  # turn to a heading, and look across the room
    EXPLORE = "explore"  # try the nearest thing that has not been tried


# The tasks that treat their object on its way: by which verb, and in what.
TREATMENTS: dict[str, tuple[Verb, str]] = {
    TaskType.HEAT: (Verb.HEAT, "Microwave"),
    TaskType.COOL: (Verb.COOL, "Fridge"),
    TaskType.CLEAN: (Verb.CLEAN, "SinkBasin"),
}
SUBGOAL_VERBS: dict[str, Verb | Chore] = {verb.value: verb for verb in (*Verb, *Chore)}
TASK_TYPES: dict[str, TaskType | Verb] = {kind.value: kind for kind in (*TaskType, *Verb)}


@dataclass(frozen=True)
class TaskParameters:
    """ALFRED's five parameters, in its spellings; a class that the task does not use is empty."""

    task_type: TaskType | Verb  # a verb for a single command
    object_target: str
    parent_target: str = ""
    mrecep_target: str = ""
    object_sliced: bool = False


class Code(IntEnum):
    """How a subgoal or a task ended."""

    NONE = 0
    NOT_FOUND = 1
    FAILED = 2
    STOPPED = 3
    CANCELED = 4
    REFUSED = 5


@dataclass(frozen=True)
class Candidate:
    label: str
    weight: float = 1.0  # the odds that this reading is meant; classes of equal weight are one reading


@dataclass(frozen=True)
class Subgoal:
    verb: Verb | Chore
    candidates: tuple[Candidate, ...] = ()
    point: Vector | None = None
    use_instances: tuple[int, ...] = ()
    avoid_instances: tuple[int, ...] = ()
    needed_later: tuple[str, ...] = ()
    begins_task: bool = False  # steps and failures are counted anew
    is_present: bool = False  # such a thing is sure to be here, as in a benchmark, so a long shot will do
    facing: float | None = None  # the yaw to end at
    max_steps: int = 0  # if there is a limit
    hints: tuple[Vector, ...] = ()  # places to search around first: x, y, and a share of the odds


@dataclass(frozen=True)
class SubgoalResult:
    code: Code
    message: str = ""
    instance: int = 0
    label: str = ""
    steps: int = 0
    map_stamp: int = 0
    discoveries: tuple[str, ...] = ()


@dataclass(frozen=True)
class TaskRequest:
    sentence: str = ""
    step_sentences: tuple[str, ...] = ()
    parameters: TaskParameters | None = None  # if given, the sentences are not parsed
    best_guess: bool = False  # never refuse the sentence, as a benchmark requires
    place: Pose | None = None  # go there, in place of a sentence
    are_directions: bool = False  # follow the sentences by visual goal prediction
    confirm: bool = False  # wait for a yes before acting on each predicted goal
    explore: int = 0  # steps of interaction exploration, in place of a sentence


CONFIRMING = "waiting for a yes"  # a phase; a colon and the goal in words follow it


@dataclass(frozen=True)
class TaskProgress:
    subgoals: tuple[str, ...]
    current: int
    phase: str
    steps: int


@dataclass(frozen=True)
class TaskResult:
    code: Code
    message: str = ""
    tasks: tuple[TaskParameters, ...] = ()  # as finally understood; several for a chain
    subgoals: tuple[str, ...] = ()
    steps: int = 0

    @property
    def claimed(self) -> bool:
        return self.code == Code.NONE


@dataclass(frozen=True)
class Verdict:
    """A simulator's judgement of a task."""

    conditions_met: int
    conditions: int
    failures: int
    actions: tuple[str, ...]

    @property
    def success(self) -> bool:
        return self.conditions_met == self.conditions
