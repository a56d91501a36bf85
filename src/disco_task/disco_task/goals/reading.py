"""What can be told of directions from their words alone: where each ends, and which cannot be followed."""

import math
import re
from collections.abc import Collection

from disco_core.names import mentions
from disco_core.tasks import Verb
from disco_core.vocabulary import CLASSES, SLICED, Affordance, usual_affordances
from disco_task.goals.words import VERBS, words_in
from disco_task.language import Refusal
from disco_task.verbs import NEGATION, leading_verb

_NEEDS = {
    Verb.TOGGLE_ON: Affordance.TOGGLE,
    Verb.TOGGLE_OFF: Affordance.TOGGLE,
    Verb.CLOSE: Affordance.OPEN,
}
_TREATMENTS = Verb.HEAT, Verb.COOL, Verb.CLEAN
_NEXT_DEED = re.compile(
    r"(?:,|\band\b|\bthen\b)(?:\s|\band\b|\bthen\b)*"
    r"(?=(?:pick|grab|take(?! an? )|get|put|place|set|slice|cut|open|close|shut"
    r"|heat|cool|chill|wash|rinse|clean|(?:turn|switch) (?:on|off))\b)|(?<=it)\s*,?\s*(?:and )?then\b",
    re.IGNORECASE,
)
_TURN = re.compile(r"(?:turn|rotate|spin|face)(?: to)?(?: the| your)? (left|right|around)")
_WAY = re.compile(r"\b(left|right|ahead|forwards?|straight|around|back|across)\b")
_TURNS = {"left": math.pi / 2, "right": -math.pi / 2, "around": math.pi}


def directions_in(text: str) -> list[str]:
    """A sentence is one, unless a further deed follows in it. A walk may have any number of legs."""
    sentences = re.split(r"[.;!]+(?:\s+|$)|\n", text)
    return [part.strip(" ,") for it in sentences for part in _NEXT_DEED.split(it) if re.search(r"\w", part)]


def turn_in(text: str) -> float | None:
    """If it only says to turn, by how much."""
    return _TURNS[match[1]] if (match := _TURN.fullmatch(text)) else None


def stated_verb(text: str) -> Verb | None:
    """One that ALFRED's steps never have on its own, and the network so does not know."""
    deed = leading_verb(text)[0]
    return (
        deed
        if isinstance(deed, Verb) and deed not in VERBS and "," not in text and " and " not in text
        else None
    )


def able_classes(verb: Verb) -> set[str]:
    return {it for it in CLASSES if _NEEDS.get(verb, verb.value) in usual_affordances(it)}


def classes_meant(text: str, verb: Verb) -> set[str]:
    """Those that a deed may be done to. A later name only says where the thing is."""
    able = able_classes(verb)
    if verb in _TREATMENTS:
        return able
    if verb == Verb.PUT:
        text = re.split(r"\b(?:in|into|inside|on|onto|to|at)\b", text, maxsplit=1)[-1]
    for mention in mentions(text):
        if found := able & {*mention.labels, *(it + SLICED for it in mention.labels)}:
            return found
    return set()


def classes_missing(text: str, seen: set[str]) -> set[str]:
    """Those of the last thing that a walk names, if it names nothing that is seen."""
    named = [set(it.labels) for it in mentions(text)]
    return named[-1] if named and seen.isdisjoint(set().union(*named)) else set()


def check_direction(text: str, verb: Verb, known: Collection[str]) -> None:
    """Raises a Refusal."""
    words, deed = words_in(text), leading_verb(text)[0]
    unknown = [it for it in words if it not in known and not it.isdigit()]
    if re.search(NEGATION, text):
        raise Refusal("it says what not to do")
    if unknown and not mentions(text):
        raise Refusal(f'I do not know "{unknown[-1]}"')
    if verb != Verb.GO_TO and not classes_meant(text, verb):
        raise Refusal(
            f"it names nothing that I can {verb.value.replace('_', ' ').replace('put', 'put things on')}"
        )
    if verb == Verb.GO_TO and not (_WAY.search(text) or (deed and mentions(text))):
        raise Refusal("it names no way to go, and nothing that I can see")
    if verb == Verb.GO_TO and re.search(r"\bdegrees?\b", text):
        raise Refusal("I turn left, right or around, and not by degrees")


def needs_a_load(text: str) -> bool:
    """Whether a walk says to carry something, as "take the mug to the sink" does."""
    named = mentions(text)
    return leading_verb(text)[0] in (Verb.PICK_UP, Verb.PUT) and bool(
        named and able_classes(Verb.PICK_UP) & set(named[0].labels)
    )
