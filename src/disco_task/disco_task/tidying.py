"""A sentence as people type it to plain lower-case words, so that its dress changes nothing."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from disco_core import names
from disco_core.vocabulary import CLASSES, in_words
from disco_task import verbs

_OTHER_WORDS = """the then and into onto inside from with under please thanks could would two both another
    other containing holding after away down dont never not heated cooked warmed chilled cooled cold cleaned
    washed rinsed sliced slices piece microwaved refrigerated toasted boiled"""
_KNOWN = sorted({*names.WORDS, *verbs.WORDS, *_OTHER_WORDS.split()})
_RESPELT = {
    "&": "and",
    "w": "with",
    "2": "two",
    "u": "you",
    "wheres": "where is",
    "form": "from",
    "self": "shelf",
    "plan": "pan",
    "char": "chair",
    "pls": "",
    "plz": "",
}
# As ALFRED spells them, such as CoffeeTable.
_CLASS_NAME = re.compile(rf"\b({'|'.join(it for it in CLASSES if ' ' in in_words(it))})(?=s?\b)")
_COURTESY = re.compile(
    r"\b(please|kindly|(many )?thanks( a lot| so much)?|thank you( very much| so much)?|thx|cheers"
    r"|for (me|us)|right (now|away)|now|just|quickly|carefully|gently|neatly|asap|go ahead and"
    r"|(the )?robot( is| will| should)?|the goal is to|how to|(when|once) (finished|done)"
    r"|if (you (can|could|would|dont mind)|possible)|when you (can|(get|have) an? (chance|moment|minute))"
    r"|(can|could|would|will) you( mind| be so kind as to| possibly| be able to)?|do you mind|help me( to)?"
    r"|i(d| would)? (want|need|like|love)(( you)? to)?|you (should|must|need to|have to|can)|lets"
    r"|(dont forget|do not forget|remember|be sure|make sure|try) to)\b"
    r"|^\W*((hey|hi|hello|ok|okay|yo|so|disco|excuse me|sorry|good (morning|afternoon|evening)|there)\b\W*)+"
)


class Tidier:
    """`english` are words that are taken as they stand: a pear is not a mistyped pen."""

    def __init__(self, english: Collection[str]) -> None:
        self._english = {*english, *_KNOWN}
        self._respelt = lru_cache(10_000)(self._respell)

    def __call__(self, sentence: str) -> str:
        text = unicodedata.normalize("NFKD", _CLASS_NAME.sub(lambda it: in_words(it[0]), sentence)).casefold()
        text = "".join(letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
        words = re.findall(
            r"[^\W_]+|[,.;&]", re.sub(r"['`\u2018\u2019]|(?<=\b\w)\.(?=\w\b)", "", text).replace("!", ".")
        )
        text = _COURTESY.sub("", " ".join(map(self._respelt, words)))
        text = re.sub(r"^(place|put|move) to (?=(\w+ ){0,2}\w+s (in|on|to))", r"\1 two ", text)
        return " ".join(re.sub(r"( ?[,.;] ?)+", " , ", " ".join(text.split())).strip(" ,").split())

    def _respell(self, word: str) -> str:
        """Only if one known word is clearly the nearest."""
        if word in self._english or word in _RESPELT or len(word) < 3:
            return _RESPELT.get(word, word)
        near = process.extract(
            word, _KNOWN, scorer=OSA.distance, score_cutoff=1 + (len(word) > 6), limit=None
        )
        # A slip seldom changes the first letter, and seldom brings in a new one.
        ranks = {
            known: (distance, known[-1] == "s" != word[-1], not set(word) <= set(known), known[0] != word[0])
            for known, distance, _ in near
            if known[0] == word[0] or set(word) <= set(known) or len(word) > 5
        }
        best = [known for known in ranks if ranks[known] == min(ranks.values())]
        return best[0] if len(best) == 1 else word
