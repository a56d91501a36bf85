"""A clause that asks for one thing, such as "open the microwave"."""

import re

from disco_core.tasks import Candidate, TaskParameters, Verb
from disco_task.clauses import Clause
from disco_task.language import SLICEABLE, Reading, Refusal, Unclear, objects_of
from disco_task.phrases import Phrase

_CANNOT = {
    Verb.SLICE: "slice",
    Verb.OPEN: "open",
    Verb.CLOSE: "close",
    Verb.TOGGLE_ON: "switch on",
    Verb.TOGGLE_OFF: "switch off",
}
_A_CUP_MAY_BE = Candidate("Mug", 0.3)


def classes_for(verb: Verb, thing: Phrase) -> list[str]:
    """Those that the phrase names and the verb applies to."""
    if not (head := thing.head):
        raise thing.as_unknown()
    if not (labels := [label for label in head.labels if label in objects_of(verb)]):
        raise Refusal(f"I cannot {_CANNOT.get(verb, 'carry')} the {head.name}")
    return labels


def read_command(verb: Verb, clause: Clause) -> Reading:
    words = clause.thing.words
    labels = classes_for(verb, clause.thing)
    if verb == Verb.PUT and not (clause.goes_back or re.search(r"\b(down|drop|release|let go)", clause.text)):
        raise Unclear("it does not say where to put it")
    if re.search(r"\b(two|both|pair of|couple of)\b", words) and labels != ["KeyChain"]:
        raise Unclear("I can do that to only one thing at a time")
    if verb == Verb.PICK_UP:  # "get a cold apple"
        verb = clause.thing.treatment or verb
    candidates = [Candidate(label, 1 / len(labels)) for label in labels] + [_A_CUP_MAY_BE] * (
        labels == ["Cup"]
    )
    wants_slice = clause.thing.is_sliced and labels[0] in SLICEABLE and verb != Verb.SLICE
    parameters = TaskParameters(verb, labels[0], object_sliced=wants_slice)
    return Reading(parameters, alternatives={"object_target": tuple(candidates)})
