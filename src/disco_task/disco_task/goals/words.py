"""Directions as the network reads them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from disco_core.geometry import Array
from disco_core.names import mentions
from disco_core.tasks import Verb
from disco_core.vocabulary import CLASSES, SLICED

VERBS = (Verb.GO_TO, Verb.PICK_UP, Verb.PUT, Verb.SLICE, Verb.TOGGLE_ON, Verb.HEAT, Verb.COOL, Verb.CLEAN)
MAX_WORDS = 48  # a longer direction keeps its end, which names the goal
PADDING, UNKNOWN, FIRST_WORD = range(3)


class Words(NamedTuple):
    numbers: Array  # [direction, word]
    named: Array  # [direction, word, class] float32; 1 at the last word of each name


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|,", text)[-MAX_WORDS:]


@cache
def _class_numbers(labels: tuple[str, ...]) -> list[int]:
    return [number for number, label in enumerate(CLASSES) if label.removesuffix(SLICED) in labels]


def encode(texts: Sequence[str], vocabulary: Mapping[str, int]) -> Words:
    """The texts have been tidied. With no vocabulary, all come out alike."""
    split = [words_in(text if vocabulary else "") or [""] for text in texts]
    numbers = np.full((len(texts), max(map(len, split))), PADDING)
    named = np.zeros((*numbers.shape, len(CLASSES)), np.float32)
    for index, words in enumerate(split):
        numbers[index, : len(words)] = [vocabulary.get(word, UNKNOWN) for word in words]
        for mention in mentions(text := " ".join(words)):
            named[index, text.count(" ", 0, mention.end), _class_numbers(mention.labels)] = 1
    return Words(numbers, named)


def numbered(words: Sequence[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(words, FIRST_WORD)}
