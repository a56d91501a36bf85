"""Holds the parser to what a sentence says.

Many of ALFRED's sentences leave part of their task out, so a model that learns from them guesses that
"put a mug in the sink" wants it chilled first. A benchmark rewards that guess; a robot must not make it.
"""

import re
from functools import cache

import numpy as np

from disco_core.geometry import Array
from disco_core.tasks import TaskType
from disco_core.vocabulary import PARENTS, in_words
from disco_task.language import OBJECTS

# Everyday names besides the class's own.
NAMES = {
    "AlarmClock": ("clock",),
    "BaseballBat": ("bat",),
    "BasketBall": ("basketball", "ball"),
    "BathtubBasin": ("bathtub", "tub", "bath"),
    "CellPhone": ("phone", "mobile", "smartphone"),
    "Cloth": ("rag",),
    "CoffeeMachine": ("coffee maker",),
    "CounterTop": ("counter", "countertop", "worktop"),
    "Cabinet": ("cupboard",),
    "DishSponge": ("sponge",),
    "Dresser": ("chest of drawers",),
    "Fridge": ("refrigerator",),
    "GarbageCan": ("bin", "trash", "trash can", "rubbish bin", "wastebasket", "dustbin"),
    "Glassbottle": ("glass bottle",),
    "HandTowel": ("towel",),
    "KeyChain": ("keys", "key ring"),
    "Laptop": ("computer",),
    "Pan": ("frying pan", "skillet"),
    "Pillow": ("cushion",),
    "RemoteControl": ("remote",),
    "SideTable": ("nightstand", "end table", "bedside table"),
    "SinkBasin": ("sink",),
    "SoapBar": ("bar of soap",),
    "Sofa": ("couch", "settee"),
    "StoveBurner": ("stove", "hob"),
    "ToiletPaperHanger": ("toilet paper holder",),
}

# A task is of a type only if some word says so. These are stems, to allow for typos.
_CUES = {
    TaskType.PLACE: r"\b(in|on|to|at|put|pla?c|mov|throw|toss|stor|drop|set|leav)",
    TaskType.EXAMINE: r"lamp|li?gh?t|\blit|look|exam|insp|\bread|view|see|obs|check|stud|turn|illum|hold",
    TaskType.HEAT: r"heat|haet|warm|\bhot|cook|mi\w*wav|micro|boil|toast(?!er)|bake|nuk|roast|fried|steam",
    TaskType.COOL: r"cool|\bcold|chil|fri?d?g|refi?r|froz|freez|frost|\bic(e|y)",
    TaskType.CLEAN: r"cle?an|cela?n|wa(sh|hs)|r[ie]n[sc]|wet|water\b|damp|fill|soak|moist|scrub|sink|tap\b",
    TaskType.PLACE_TWO: r"two|2|both|pair|couple|other|second|more|\b(tow|all|and|with)\b|[^s\W]'?s\b",
    TaskType.STACK: r"contain|hold|carr|full|fill|,|\b(with|w|and|of|then|it|has)\b"
    r"|\b(in|on)\w* .*\b(in|on|to|bowl|box|cup|mug|pan|plate|pot)",
}
_UNSAID = 1e-6
_MENTIONED = 30.0  # the odds in favour of a class that the sentence names
# "... THING in the PLACE", with no other place in it: the two names leave no doubt.
_PLAIN = re.compile(
    r"((?:(?!\b(?:in|on|to|from|into|onto|inside|by|near|under|beside|behind)\b).)*) "
    r"(?:in|on|into|onto|inside) (?:the|an?|my) (\w+(?: \w+){0,2}?)(?:,? please)?\W*"
)
# People use these names for each other.
_ALIKE = [
    {"Cup", "Mug"},
    {"Pan", "Pot", "Kettle"},
    {"Knife", "ButterKnife"},
    {"Pen", "Pencil"},
    {"Spoon", "Ladle"},
    {"Cloth", "HandTowel"},
    {"Box", "TissueBox"},
]


def names_of(label: str) -> tuple[str, ...]:
    return in_words(label), *NAMES.get(label, ())


@cache
def _pattern(label: str) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(names_of(label))})(e?s)?\b", re.IGNORECASE)


def _names_in(phrase: str, labels: tuple[str, ...]) -> set[str]:
    """The classes whose longest name ends the phrase: a tissue box, and not a box."""
    starts = {
        label: match.start()
        for label in labels
        for match in _pattern(label).finditer(phrase)
        if match.end() == len(phrase)
    }
    return {label for label, start in starts.items() if start == min(starts.values())}


def _odds(labels: tuple[str, ...], mentioned: set[str], certain: set[str]) -> Array:
    def with_alike(named: set[str]) -> Array:
        return np.isin(labels, list(named.union(*(group for group in _ALIKE if group & named))))

    return _MENTIONED ** (
        with_alike(mentioned) + 1.0 * np.isin(labels, list(certain))
    ) / _UNSAID ** with_alike(certain)


def as_worded(text: str, beliefs: dict[str, Array]) -> dict[str, Array]:
    words = text.lower()
    plain = _PLAIN.fullmatch(words)
    thing, place = plain.groups() if plain else ("", "")
    mentioned = {label for label in OBJECTS if _pattern(label).search(words)}
    objects = _names_in(thing, OBJECTS) if not re.search(_CUES[TaskType.STACK], thing) else set()
    parents = _odds(PARENTS, set(), _names_in(place, PARENTS))
    # Naming the fridge, the microwave or the sink as the destination asks for no treatment in it.
    destination = PARENTS[(beliefs["parent_target"] * parents).argmax()]
    for match in list(_pattern(destination).finditer(words))[-1:]:
        words = words[: match.start()] + words[match.end() :]
    weights = {
        "task_type": np.array([1.0 if re.search(_CUES[kind], words) else _UNSAID for kind in TaskType]),
        "object_target": _odds(OBJECTS, mentioned, objects),
        "parent_target": parents,
    }
    weighted = {name: beliefs[name] * weight for name, weight in weights.items()}
    return beliefs | {name: belief / belief.sum() for name, belief in weighted.items()}
