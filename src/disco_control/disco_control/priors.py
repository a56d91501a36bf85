"""What homes are usually like: which rooms have a class, what it is kept on or in, and how large it is."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from disco_core.geometry import Array
from disco_core.vocabulary import CLASSES, PARENTS, SLICED
from disco_core.weights import load_weights

PART = "priors"
SHIPPED_PRIORS = Path(__file__).parent / "weights" / "priors.safetensors"
FLOOR, ELSEWHERE = "floor", "elsewhere"
PLACES = (*PARENTS, FLOOR, ELSEWHERE)
HIGH = 1.4  # metres; a thing above this is seen only by a level look
_MISTAKEN = 0.04  # the odds of seeing a class in a kind of room that never has it


class Habits(NamedTuple):
    """Of one class."""

    places: Array  # for each of PLACES, the odds that it is there in a room that has such a place
    high: float  # the odds that it is above HIGH
    extent: float  # metres: the root of its largest face


UNKNOWN_HABITS = Habits(np.full(len(PLACES), 0.1), 0.1, 0.15)


@dataclass(frozen=True)
class Priors:
    """Rows follow CLASSES."""

    places: Array
    high: Array
    extent: Array
    rooms: Array  # [class, kind of room]: the share of those rooms that have it

    @staticmethod
    @cache
    def shipped() -> "Priors":
        return Priors(**load_weights(SHIPPED_PRIORS, PART)[0])

    @cached_property
    def _rows(self) -> dict[str, int]:
        """A class that was added after the counting has none."""
        return {label: CLASSES.index(label.removesuffix(SLICED)) for label in CLASSES[: len(self.high)]}

    def habits(self, label: str) -> Habits:
        if (row := self._rows.get(label)) is None:
            return UNKNOWN_HABITS
        return Habits(self.places[row], float(self.high[row]), float(self.extent[row]))

    def presence(self, seen: Iterable[str]) -> dict[str, float]:
        """For each class, the odds that a room with those classes has one."""
        rows = [self._rows[label] for label in seen if label in self._rows]
        kinds = softmax(np.log(self.rooms[rows] + _MISTAKEN).sum(axis=0))
        odds = (self.rooms @ kinds).tolist()
        return {label: odds[row] for label, row in self._rows.items()}
