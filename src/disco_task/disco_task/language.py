"""What a sentence can mean: the classes that fill each parameter, and the reasons to refuse it."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path

from disco_core.errors import BadInput, known_name
from disco_core.tasks import TASK_TYPES, Candidate, TaskParameters, TaskType, Verb
from disco_core.vocabulary import CARRIERS, CLASSES, LAMPS, PARENTS, SLICED, Affordance, usual_affordances

SHIPPED_PARSER = Path(__file__).parent / "weights" / "parser.safetensors"
MAX_SENTENCE = 500  # characters; ALFRED's longest goal has 164
MAX_STEP_SENTENCES = 50

OBJECTS = tuple(
    label for label in CLASSES if label not in (*PARENTS, *LAMPS, "Faucet") and not label.endswith(SLICED)
)
SLICEABLE = tuple(label for label in OBJECTS if label + SLICED in CLASSES)
_OPENABLE, _SWITCHES = (
    tuple(label for label in CLASSES if affordance in usual_affordances(label))
    for affordance in (Affordance.OPEN, Affordance.TOGGLE)
)
_OBJECTS_OF: dict[str, tuple[str, ...]] = {
    Verb.GO_TO: tuple(label for label in CLASSES if not label.endswith(SLICED)),
    Verb.SLICE: SLICEABLE,
    Verb.OPEN: _OPENABLE,
    Verb.CLOSE: _OPENABLE,
    Verb.TOGGLE_ON: _SWITCHES,
    Verb.TOGGLE_OFF: _SWITCHES,
}


class Kind(Enum):
    """What the parser takes a sentence for."""

    TASK = auto()
    NONSENSE = auto()
    SINGLE_STEP = auto()
    NEGATED = auto()
    UNKNOWN_THING = auto()
    SEVERAL = auto()


@dataclass(frozen=True)
class Reading:
    parameters: TaskParameters
    confidence: float = 1.0
    # For a parameter's name, every class that it may well be, with its probability.
    alternatives: dict[str, tuple[Candidate, ...]] = field(default_factory=dict)
    kind: Kind = Kind.TASK
    as_before: tuple[str, ...] = ()  # the parameters that mean a thing already acted on, if there is one
    wants_another: bool = False  # its object must not be the one acted on before
    goes_back: bool = False  # its object is to be put where it was found
    is_present: bool = False  # its things are sure to be in the room, as in a benchmark
    first_step: str = ""  # of its step sentences, if it has any


class Refusal(Exception):
    """Why a sentence, or a part of one, is not carried out."""


class Unclear(Refusal):
    """Its wording, and not what it asks, is the trouble."""


def check_sentences(sentence: str, steps: tuple[str, ...] = ()) -> None:
    if not sentence.strip():
        raise BadInput('the sentence is empty; try one like "put a heated apple in the bin"')
    if any("\ud800" <= letter <= "\udfff" for letter in sentence):
        raise BadInput("the sentence is not UTF-8 text; check the terminal's encoding")
    if max(map(len, (sentence, *steps))) > MAX_SENTENCE:
        raise BadInput(f"a sentence is over the limit of {MAX_SENTENCE} characters; shorten it")
    if len(steps) > MAX_STEP_SENTENCES:
        raise BadInput(f"there are over {MAX_STEP_SENTENCES} step sentences; leave some out")


def objects_of(task_type: str) -> tuple[str, ...]:
    """The classes that can be its `object_target`."""
    return _OBJECTS_OF.get(task_type, OBJECTS)


def checked_parameters(given: TaskParameters) -> TaskParameters:
    """Parameters that a caller gave, in our spelling."""
    task_type = TASK_TYPES[known_name(given.task_type, TASK_TYPES, "task_type")]
    objects = [label for label in objects_of(task_type) if label in SLICEABLE or not given.object_sliced]
    target = known_name(given.object_target, objects, "object_target")
    is_sliced = given.object_sliced and task_type != Verb.SLICE
    checked = replace(given, task_type=task_type, object_target=target, object_sliced=is_sliced)
    for name, choices, used in (
        ("parent_target", PARENTS + CARRIERS, task_type not in (TaskType.EXAMINE, *Verb)),
        ("mrecep_target", CARRIERS, task_type == TaskType.STACK),
    ):
        if used:
            checked = replace(checked, **{name: known_name(getattr(given, name), choices, name)})  # type: ignore[arg-type]
        elif getattr(given, name):
            raise BadInput(f"{task_type} takes no {name}; leave it empty")
    return checked
