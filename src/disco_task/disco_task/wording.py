"""Holds the parser to what a sentence says.

Many of ALFRED's sentences leave part of their task out, so a model that learns from them guesses that
"put a mug in the sink" wants it chilled first. A benchmark rewards that guess; a robot must not make it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from disco_core.geometry import Array
from disco_core.names import in_own_names, mentions, with_alike
from disco_core.tasks import TREATMENTS, Candidate, TaskParameters, TaskType, Verb
from disco_core.vocabulary import CARRIERS, KNIVES, LAMPS, PARENTS
from disco_task.clauses import Clause
from disco_task.decoding import HEADS
from disco_task.language import OBJECTS, Reading, objects_of
from disco_task.verbs import Deed, OtherDeed

# A task is of a type only if some word says so. These are stems, to allow for the typos that tidying leaves.
_CUES = {
    TaskType.PLACE: r"\b(in|on|to|at|put|pla?c|mov|throw|toss|stor|drop|set|leav)",
    TaskType.EXAMINE: r"lamp|\bli?gh?t|\blit\b|exam|insp|illum",
    TaskType.HEAT: r"heat|warm|\bhot|cook|mi\w*wav|micro|boil|toast(?!er)|bake|nuk|roast|fried|steam",
    TaskType.COOL: r"cool|\bcold|chil|refi?r|froz|freez|frost|\bic(e|y)",
    TaskType.CLEAN: r"cle?an|wash|r[ie]n[sc]|wet|water\b|damp|fill|soak|moist|scrub|faucet",
    TaskType.PLACE_TWO: r"two|both|pair|couple|\b(tow|them)\b|[^isu\W]s\b|\b(and|with) (\w+ ){0,3}(an)?other"
    r"|\bone\b.*\b(one|other|another|second)\b|\b(empty|full)\b.* (and|with) an? ",
}
_SLICING = r"slic|cut|piece|chop|dice|carv|hal[fv]|section|wedge|chunk|part"
_TO_THE_LAMP = r"(?<!next )\b(to|under) (the|an?) (\w+ )?(lamp|light)|\bturn"
_UNSAID = 1e-6
_NAMED = 30.0  # the odds for the very class that is named, against one that people confuse with it
_APPLIANCES = {appliance for _, appliance in TREATMENTS.values()}
_SURFACES = set("Cabinet Cart CoffeeTable CounterTop Desk DiningTable Dresser Shelf SideTable".split())  # noqa: SIM905


def places_in(clauses: Sequence[Clause]) -> set[str]:
    """The classes that the last destination may be."""
    for clause in reversed(clauses):
        if places := {label for phrase in clause.destinations for label in phrase.labels if label in PARENTS}:
            return places
        if clause.deed == Verb.PUT and any(phrase.is_landmark for phrase in clause.phrases):
            break  # "heat it in the microwave and put it by the sink"
    return set()


def _possible_places(clauses: Sequence[Clause]) -> set[str]:
    """The shelf is a shelf, but ALFRED's "black shelf" is a side table. Next to the bed is not on it."""
    phrases = clauses[-1].phrases
    if places := places_in(clauses):
        is_plain = all(it.head.start <= len("the ") for it in clauses[-1].destinations if it.head)
        return places if is_plain or not places & _SURFACES else places | _SURFACES
    beside = {label for phrase in phrases if phrase.is_landmark for label in phrase.labels}
    return set(PARENTS) - (beside - {"CoffeeMachine"})  # a mug goes under its spout


def _cue_words(clause: Clause) -> str:
    """Naming the fridge, the microwave or the sink as a place asks for no treatment in it."""
    thing, *phrases = (
        it._replace(words="the place")
        if set(it.labels) & _APPLIANCES and clause.deed != Verb.TOGGLE_ON
        else it
        for it in clause.parts
    )
    return in_own_names(f"{clause.join} {replace(clause, thing=thing, phrases=tuple(phrases)).text}")


def _odds(labels: tuple[str, ...], named: set[str], possible: set[str]) -> Array:
    return _NAMED ** np.isin(labels, list(named)) * np.where(np.isin(labels, list(possible)), 1, _UNSAID)


def as_worded(clauses: Sequence[Clause], beliefs: dict[str, Array]) -> dict[str, Array]:
    text = " ".join(map(_cue_words, clauses))
    phrases = [it for clause in clauses for it in clause.parts if not it.is_landmark]
    portables = [it for phrase in phrases for it in mentions(phrase.words) if set(it.labels) & set(OBJECTS)]
    things = {label for mention in portables for label in mention.labels}
    said = {kind: bool(re.search(cue, text)) for kind, cue in _CUES.items()}
    said[TaskType.STACK] = len({it.name for it in portables}) > 1 and bool(with_alike(things) & set(CARRIERS))
    said[TaskType.PLACE] &= not any(clause.thing.treatment for clause in clauses)
    if clauses[-1].deed == Verb.PUT and places_in(clauses[-1:]):  # "on the desk, by the lamp"
        said[TaskType.EXAMINE] = bool(re.search(_TO_THE_LAMP, text))
    weights = {
        "task_type": np.array([1.0 if said[kind] else _UNSAID for kind in TaskType]),
        "object_target": _odds(OBJECTS, things, with_alike(things)),
        "parent_target": _odds(PARENTS, places_in(clauses), _possible_places(clauses)),
        "mrecep_target": _odds(CARRIERS, things, with_alike(things)),
        "object_sliced": np.array([1.0, 1.0 if re.search(_SLICING, text) else _UNSAID]),
    }
    weighted = {name: beliefs[name] * weight for name, weight in weights.items()}
    return beliefs | {name: belief / belief.sum() for name, belief in weighted.items()}


def opened_up(reading: Reading, clauses: Sequence[Clause]) -> Reading:
    """Any table will do for "the table", and a towel for a towel, whatever ALFRED's rooms favour."""
    alternatives = dict(reading.alternatives)
    named = [mention.labels for clause in clauses for mention in mentions(clause.text)]
    for slot, (best, *_) in reading.alternatives.items():
        exact = [labels for labels in named if best.label in labels]
        meant = min(exact or [it for it in named if best.label in with_alike(set(it))], key=len, default=())
        if others := [label for label in meant if label != best.label and label in HEADS[slot]]:
            labels = [best.label, *others]
            alternatives[slot] = tuple(Candidate(label, 1 / len(labels)) for label in labels)
    return replace(reading, alternatives=alternatives)


def does_deed(task: TaskParameters, deed: Deed | None) -> bool:
    """Whether the task does that to anything."""
    treatment, appliance = TREATMENTS.get(task.task_type, (None, ""))
    match deed:
        case Verb.SLICE:
            return task.object_sliced
        case Verb.HEAT | Verb.COOL | Verb.CLEAN:
            return deed == treatment
        case Verb.OPEN | Verb.CLOSE:
            return bool({task.parent_target, appliance} & set(objects_of(deed)))
        case Verb.TOGGLE_ON | Verb.TOGGLE_OFF | OtherDeed.EXAMINE:
            is_lit = task.task_type == TaskType.EXAMINE and deed != Verb.TOGGLE_OFF
            return is_lit or (treatment in (Verb.HEAT, Verb.CLEAN) and deed != OtherDeed.EXAMINE)
    return True


def includes(task: TaskParameters, clause: Clause) -> bool:
    """Whether doing the task does what the clause asks."""
    _, appliance = TREATMENTS.get(task.task_type, (None, ""))
    lamps = LAMPS * (task.task_type == TaskType.EXAMINE)
    knives = set(KNIVES * task.object_sliced)
    carried = with_alike({task.object_target, task.mrecep_target}) | knives
    stops = {task.parent_target, task.mrecep_target, appliance, *lamps}
    thing = set(clause.thing.labels)
    match clause.deed:
        case Verb.GO_TO | Verb.OPEN | Verb.CLOSE:
            fitting = carried | stops
        case Verb.TOGGLE_ON | Verb.TOGGLE_OFF:
            fitting = {*lamps, appliance.replace("SinkBasin", "Faucet")}
        case Verb.PUT | None if places := {label for it in clause.destinations for label in it.labels}:
            fitting = carried if with_alike(places) & stops else knives
        case _:
            fitting = carried
    return does_deed(task, clause.deed) and bool(thing & fitting)
