"""The words for what the robot can do. The lists are model-written, with ALFRED's train sentences in view."""

import re
from enum import StrEnum

from disco_core.tasks import Verb


class OtherDeed(StrEnum):
    EXAMINE = "examine"
    DISCARD = "discard"


Deed = Verb | OtherDeed

_PHRASES: dict[Deed, str] = {
    Verb.GO_TO: """go, walk, head, come, drive, navigate, travel, proceed, goto, step, turn, approach, visit,
        find, locate, look for, search for, search, seek, hunt for, show me, where is, where are, where did i
        leave, where did i put, stand, face, make your way, take me, lead me""",
    Verb.PICK_UP: """pick up, pickup, take out, raise, pick, grab, take, get, fetch, lift, hold, retrieve,
        collect, gather, grasp, remove, obtain, acquire, snag, while holding, while carrying""",
    Verb.PUT: """put, place, move, set, drop, leave, carry, bring, store, stash, stow, stick, lay, return,
        transfer, relocate, deliver, deposit, hang, stack, pop, throw, toss, chuck, dump, hide, replace, load,
        organize, arrange, secure, serve, add, insert, shift, position, rest, release, let go of, give,
        hand, balance, present""",
    Verb.SLICE: "slice, cut, chop, dice, carve, halve",
    Verb.OPEN: "open, pull open, pull out",
    Verb.CLOSE: "close, shut",
    Verb.TOGGLE_ON: "turn on, switch on, power on, flip on, flick on, light, start, activate",
    Verb.TOGGLE_OFF: "turn off, switch off, shut off, power off, flip off, flick off, deactivate",
    Verb.HEAT: "heat, warm, cook, microwave, reheat, nuke, bake, toast, boil",
    Verb.COOL: "cool, cool off, chill, chill off, refrigerate, freeze",
    Verb.CLEAN: "clean, clean off, wash, wash off, rinse, rinse off, wet, soak, dampen, moisten, scrub, fill",
    OtherDeed.EXAMINE: """examine, inspect, look at, look over, look, view, read, investigate, study, observe,
        check, see""",
    OtherDeed.DISCARD: """throw away, throw out, toss out, toss away, discard, dispose of, get rid of, trash,
        bin, recycle""",
}


def _forms(phrase: str) -> list[str]:
    verb, space, rest = phrase.partition(" ")
    stems = verb, verb.removesuffix("e"), verb + verb[-1]
    return [phrase, *(f"{stem}ing{space}{rest}" for stem in stems)]


_DEEDS = {
    form: deed
    for deed, phrases in _PHRASES.items()
    for phrase in " ".join(phrases.split()).split(", ")
    for form in _forms(phrase)
}
NEGATION = (
    r"\b(not|no|never|nothing|neither|nor|without|except|avoid|instead|cannot"
    r"|(do|does|wo|ca|should|must|need)nt)\b"
)
VERB = rf"(?:{'|'.join(sorted(_DEEDS, key=len, reverse=True))})\b"
WORDS = frozenset(word for phrases in _PHRASES.values() for word in re.findall("[a-z]+", phrases))
_LEADING = re.compile(rf"({VERB}) ?(.*)")
_PARTED = re.compile(
    r"(\w+) (.+?) (?:back )?(on|off|away|out)"
    r"((?: (?:in|into|to|with|while|as|again|that|thats|behind|by|near|next)\b.*)?)"
)


def leading_verb(clause: str) -> tuple[Deed | None, str, str]:
    """What the clause begins by asking, in which words, and the rest of it."""
    if (parted := _PARTED.fullmatch(clause)) and (verb := f"{parted[1]} {parted[3]}") in _DEEDS:
        return _DEEDS[verb], verb, parted[2] + parted[4]  # "turn the lamp on"
    if bare := re.fullmatch(r"((?:the )?(?:lights?|lamps?)) (on|off)", clause):
        return leading_verb(f"turn {bare[2]} {bare[1]}")
    match = _LEADING.fullmatch(clause)
    return (_DEEDS[match[1]], match[1], match[2]) if match else (None, "", clause)
