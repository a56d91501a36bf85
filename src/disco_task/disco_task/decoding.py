"""The parser's heads to one reading: the likeliest parameters that make a task together."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from disco_core.geometry import Array
from disco_core.names import classes_named
from disco_core.tasks import Candidate, TaskParameters, TaskType
from disco_core.vocabulary import CARRIERS, PARENTS
from disco_task.language import OBJECTS, SLICEABLE, Kind, Reading

# A class less likely than this is never acted on, even if the room has no other: as typed, and as guessed.
TYPED_RIVAL, GUESSED_RIVAL = 0.1, 0.01
_NAMED_IN = np.exp(2.0), np.exp(1.5)  # the odds for a class that a lone goal names, or a goal or its steps
# For a pair of values that no training task has. It settles a close call, and never outweighs plain words.
UNHEARD_OF = np.exp(-2.0)

HEADS: dict[str, tuple[Any, ...]] = {
    "task_type": tuple(TaskType),
    "object_target": OBJECTS,
    "parent_target": PARENTS,
    "mrecep_target": CARRIERS,
    "object_sliced": (False, True),
    "kind": tuple(Kind),
}
SLOTS = ("object_target", "parent_target", "mrecep_target")
_CAN_BE_SLICED = np.isin(OBJECTS, SLICEABLE)[:, None]


def _pairs(task_type: str) -> list[tuple[str, str]]:
    """The slots that constrain each other."""
    if task_type == TaskType.STACK:
        return [("object_target", "mrecep_target"), ("parent_target", "mrecep_target")]
    return [] if task_type == TaskType.EXAMINE else [("object_target", "parent_target")]


def known_pairs(tasks: Iterable[TaskParameters]) -> dict[str, Array]:
    """For each pair of parameters, which of their values occur together."""
    names = {("task_type", "object_target"), *_pairs(TaskType.PLACE), *_pairs(TaskType.STACK)}
    tables = {f"{a}+{b}": np.zeros((len(HEADS[a]), len(HEADS[b])), bool) for a, b in names}
    for task in tasks:
        for a, b in [("task_type", "object_target"), *_pairs(task.task_type)]:
            tables[f"{a}+{b}"][HEADS[a].index(getattr(task, a)), HEADS[b].index(getattr(task, b))] = True
    return tables


def with_names(beliefs: dict[str, Array], goal: str, steps: Sequence[str]) -> dict[str, Array]:
    """The model leans on what ALFRED's tasks usually are, and too little on the very words."""
    beliefs = dict(beliefs)
    for slot in SLOTS:
        telling = steps[1:] if slot == "object_target" else steps[-1:]
        for text in (goal, " , ".join(telling)):
            is_named = np.isin(HEADS[slot], list(classes_named(text.casefold())))
            beliefs[slot] = beliefs[slot] * _NAMED_IN[bool(steps)] ** is_named
        beliefs[slot] = beliefs[slot] / beliefs[slot].sum()
    return beliefs


def _joint(task_type: TaskType, beliefs: dict[str, Array], known: dict[str, Array]) -> Array:
    """Over the slots that this type uses, which are the first one, two or three."""
    row = HEADS["task_type"].index(task_type)
    joint = beliefs["task_type"][row] * beliefs["object_target"]
    joint = joint * np.where(known["task_type+object_target"][row], 1, UNHEARD_OF)
    for slot in SLOTS[1 : 1 + len(_pairs(task_type))]:
        joint = np.multiply.outer(joint, beliefs[slot])
    for a, b in _pairs(task_type):
        others = tuple(axis for axis in range(joint.ndim) if SLOTS[axis] not in (a, b))
        joint = joint * np.expand_dims(np.where(known[f"{a}+{b}"], 1, UNHEARD_OF), others)
    return joint


def decode(beliefs: dict[str, Array], known: dict[str, Array], least_rival: float) -> Reading:
    """The type comes first, so that a type with fewer slots to be unsure of has no advantage."""
    slicing = np.where(_CAN_BE_SLICED, beliefs["object_sliced"], beliefs["object_sliced"] * (1, 0))
    beliefs = {**beliefs, "object_target": beliefs["object_target"] * slicing.max(axis=1)}
    joints = {task_type: _joint(task_type, beliefs, known) for task_type in TaskType}
    task_type = max(joints, key=lambda kind: float(joints[kind].sum()))
    joint = joints[task_type]
    best = tuple(map(int, np.unravel_index(joint.argmax(), joint.shape)))
    alternatives = {}
    for axis, slot in enumerate(SLOTS[: joint.ndim]):
        belief = np.moveaxis(joint, axis, -1)[best[:axis] + best[axis + 1 :]]
        belief = belief / belief.sum()
        first, *others = np.argsort(-belief, kind="stable")
        likely = [first, *(index for index in others if belief[index] >= least_rival)]
        alternatives[slot] = tuple(Candidate(HEADS[slot][index], float(belief[index])) for index in likely)
    is_sliced = bool(slicing[best[0]].argmax())
    if is_sliced:
        alternatives[SLOTS[0]] = tuple(c for c in alternatives[SLOTS[0]] if c.label in SLICEABLE)
    chosen = {slot: candidates[0].label for slot, candidates in alternatives.items()}
    parameters = TaskParameters(task_type, object_sliced=is_sliced, **chosen)
    confidence = joint.max() / sum(each.sum() for each in joints.values()) * slicing[best[0]].max()
    kind = Kind.TASK if beliefs["kind"][0] >= 0.5 else HEADS["kind"][1 + beliefs["kind"][1:].argmax()]
    return Reading(parameters, float(confidence), alternatives, kind)
