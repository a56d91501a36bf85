"""Everyday words to the queries of a map. The lists are model-written."""

import re
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from disco_core.errors import BadInput
from disco_core.names import WORDS, mentions, with_alike
from disco_core.vocabulary import in_words

MAX_WISH = 500  # characters
# Stems of what a thing is for. Some of the classes are not ours, but a common detector's.
_USES = {
    r"sit|sitting|seats?|rest": "ArmChair Sofa Ottoman Bench Stool",
    r"sleep\w*|nap|lie": "Bed Sofa",
    r"(drink|sip)\w*": "Cup Mug Bottle Glassbottle WineBottle",
    r"eat (at|on)|dine|work|write (at|on)|put|surface": "DiningTable Desk CounterTop SideTable CoffeeTable",
    r"eat with|cutlery": "Fork Spoon Knife ButterKnife",
    r"eat|food|snack|hungry": "Apple Bread Egg Lettuce Potato Tomato Banana Orange Sandwich Pizza Cake",
    r"read|reading": "Book Newspaper",
    r"write|writing": "Pen Pencil",
    r"cut|chop|slice": "Knife ButterKnife Scissors",
    r"wash|rinse|clean|water": "SinkBasin Faucet",
    r"heat|warm|cook": "Microwave StoveBurner Oven Toaster",
    r"cool|cold|chill": "Fridge",
    r"throw|rubbish|waste": "GarbageCan",
    r"store|keep": "Cabinet Drawer Shelf",
    r"call|ring": "CellPhone",
    r"time": "AlarmClock Watch",
    r"to watch|television|screen|monitor": "Tv",
    r"plants?|flowers?": "PottedPlant",
    r"people|someone|somebody|human": "Person",
}
_PURPOSE = re.compile(
    r"\b(something|somewhere|anything|anywhere|place|thing|spot)\b|\bwhere (can|could|do|to)\b"
)
_DETAIL = re.compile(r" (next to|near|by|beside|behind|under|in front of|on the|in the) .*")


def _respelt(word: str, known: set[str]) -> str:
    """A slip in a long word; among short ones, a pear would become a pen."""
    near = process.extractOne(word, sorted(known), scorer=OSA.distance, score_cutoff=1)
    return (
        near[0]
        if near
        and known.isdisjoint((word, word.removesuffix("s")))
        and len(word) > 4
        and near[0][0] == word[0]
        else word
    )


def queries_for(wish: str, queries: Sequence[str]) -> list[str]:
    """Those that the words name or, as in "something to sit on", describe."""
    if not wish.strip() or len(wish) > MAX_WISH:
        raise BadInput(f'ask in 1 to {MAX_WISH} characters, such as "something to sit on"')
    own = {in_words(query).casefold().replace("_", " "): query for query in queries}
    own |= {query.casefold(): query for query in queries}
    known = WORDS | {word for name in own for word in name.split()}
    text = " ".join(_respelt(word, known) for word in re.findall(r"[^\W_]+", wish.casefold()))
    if text in own and not mentions(text):
        return [own[text]]
    text = _DETAIL.sub("", text)
    names = [(it.end - it.start, label) for it in mentions(text) for label in it.labels]
    names += [
        (len(it[0]), query)
        for name, query in own.items()
        if query[0].isupper() and (it := re.search(rf"\b{re.escape(name)}(e?s)?\b", text))
    ]
    named = [label for length, label in names if length == max(names)[0]]
    uses = next((labels.split() for stems, labels in _USES.items() if re.search(rf"\b({stems})\b", text)), [])
    meant = (uses or named) if _PURPOSE.search(text) else (named or uses)
    known_to_map = [label for label in dict.fromkeys(meant) if label in queries]
    return known_to_map or [
        label for label in queries if label in with_alike(set(meant))
    ]  # COCO's mugs are cups
