"""What a sentence can mean: the classes that fill each parameter, and the reasons to refuse it."""

from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from disco_core.errors import BadInput, known_name
from disco_core.tasks import Candidate, TaskParameters, TaskType
from disco_core.vocabulary import CARRIERS, CLASSES, LAMPS, PARENTS, SLICED

SHIPPED_PARSER = Path(__file__).parent / "weights" / "parser.safetensors"
MAX_SENTENCE = 500  # characters; ALFRED's longest goal has 164
MAX_STEP_SENTENCES = 50

OBJECTS = tuple(
    label for label in CLASSES if label not in (*PARENTS, *LAMPS, "Faucet") and not label.endswith(SLICED)
)
SLICEABLE = tuple(label for label in OBJECTS if label + SLICED in CLASSES)


class Kind(Enum):
    """Each value but the first is the reason given for refusing."""

    TASK = ""
    NONSENSE = "I do not recognise a household task in it"
    SINGLE_STEP = "it is a single step, not a whole task"
    NEGATED = "it says what not to do"
    UNKNOWN_THING = "it names a thing or a place that I do not know"
    SEVERAL = "it holds more than one task"


@dataclass(frozen=True)
class Reading:
    parameters: TaskParameters
    confidence: float = 1.0
    # For a parameter's name, every class that it may well be, with its probability.
    alternatives: dict[str, tuple[Candidate, ...]] = field(default_factory=dict)
    kind: Kind = Kind.TASK


def refusal(sentence: str, kind: Kind) -> str:
    return f'cannot do {sentence!r}: {kind.value}; try one like "put a heated apple in the bin"'


def check_sentences(sentence: str, steps: tuple[str, ...] = ()) -> None:
    if not sentence.strip():
        raise BadInput('the sentence is empty; try one like "put a heated apple in the bin"')
    if any("\ud800" <= letter <= "\udfff" for letter in sentence):
        raise BadInput("the sentence is not UTF-8 text; check the terminal's encoding")
    if max(map(len, (sentence, *steps))) > MAX_SENTENCE:
        raise BadInput(f"a sentence is over the limit of {MAX_SENTENCE} characters; shorten it")
    if len(steps) > MAX_STEP_SENTENCES:
        raise BadInput(f"there are over {MAX_STEP_SENTENCES} step sentences; leave some out")


def checked_parameters(given: TaskParameters) -> TaskParameters:
    """Parameters that a caller gave, in our spelling."""
    task_type = TaskType(known_name(given.task_type, TaskType, "task_type"))
    target = known_name(given.object_target, SLICEABLE if given.object_sliced else OBJECTS, "object_target")
    checked = replace(given, task_type=task_type, object_target=target)
    for name, choices, used in (
        ("parent_target", PARENTS, task_type != TaskType.EXAMINE),
        ("mrecep_target", CARRIERS, task_type == TaskType.STACK),
    ):
        if used:
            checked = replace(checked, **{name: known_name(getattr(given, name), choices, name)})  # type: ignore[arg-type]
        elif getattr(given, name):
            raise BadInput(f"{task_type} takes no {name}; leave it empty")
    return checked
