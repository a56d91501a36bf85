"""Which parts of the room have been looked at, and what another look would add."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

from disco_control.routes import HEADINGS, State
from disco_core.geometry import CELL, Array, Intrinsics
from disco_core.grid import Cell, Grid

DOWNWARD = math.radians(45)  # shows the floor that is stepped on next, and nearby worktops
ACROSS = math.radians(30)  # shows everything lower than the camera, however far
LEVEL = math.radians(15)  # shows high shelves and wall cabinets too
RADIUS = 16  # cells
_WIDEST = 0.6  # metres aside for each metre ahead that a look is trusted to cover
LOW, HIGH, DEEP = range(3)  # where a thing is in its cell; deep is in a basin or a bin


class Tier(NamedTuple):
    """A part of the view."""

    bands: tuple[int, ...]
    nearest: float  # metres
    farthest: float
    pitches: tuple[float, float]  # degrees between which it is in the frame
    typical: float  # metres from the camera
    in_the_clear: float = 0.85  # the odds that nothing hides a thing there

    def shows_at(self, pitch: float) -> bool:
        return self.pitches[0] <= math.degrees(pitch) <= self.pitches[1]


TIERS = (
    Tier((LOW, DEEP), 0.4, 1.1, (37, 90), 1.2),
    Tier((LOW,), 0.6, 1.1, (22, 37), 1.3),
    Tier((LOW,), 1.1, 1.7, (7, 52), 1.7),
    Tier((LOW,), 1.7, 2.5, (-7, 37), 2.4),
    Tier((LOW,), 2.5, RADIUS * CELL, (-22, 37), 4.5, 0.6),
    Tier((HIGH,), 0.5, 2.25, (-22, 22), 1.5),
    Tier((HIGH,), 2.25, RADIUS * CELL, (-22, 22), 3.5, 0.6),
)


@cache
def _wedge(tier: Tier, heading: int, spread: float) -> Array:
    """[cell, 2] offsets from the robot."""
    offsets = np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1].reshape(2, -1).T
    ahead, aside = offsets @ HEADINGS[heading] * CELL, offsets @ HEADINGS[heading - 1] * CELL
    gaps = np.hypot(ahead, aside)
    return offsets[(np.abs(aside) <= spread * ahead) & (gaps > tier.nearest) & (gaps <= tier.farthest)]


@njit(cache=True, fastmath=True)
def _sums_in_view(values: Array, places: Array, wedge: Array) -> Array:
    sums = np.zeros(len(places))
    for place in range(len(places)):
        for offset in range(len(wedge)):
            i, j = places[place, 0] + wedge[offset, 0], places[place, 1] + wedge[offset, 1]
            if 0 <= i < values.shape[0] and 0 <= j < values.shape[1]:
                sums[place] += values[i, j]
    return sums


class Coverage:
    def __init__(self) -> None:
        self._looked = Grid((len(TIERS), 4), bool)  # by tier and heading
        self._spread = _WIDEST
        self.unnoticed: tuple[Cell, Array] | None = None  # as of the last prospects, for viewers

    def fit(self, camera: Intrinsics) -> None:
        self._spread = min(round(camera.cx / camera.fx, 1), _WIDEST)

    def looked(self, state: State, pitch: float) -> None:
        window = self._looked.window((state.i - RADIUS, state.j - RADIUS), (2 * RADIUS + 1,) * 2)
        for index, tier in enumerate(TIERS):
            if tier.shows_at(pitch):
                i, j = (_wedge(tier, state.heading, self._spread) + RADIUS).T
                window[i, j, index, state.heading] = True

    def prospects(
        self, first: Cell, odds: Array, chances: Sequence[float], places: Array
    ) -> tuple[float, Array]:
        """The odds that a thing is still unnoticed, and [tier, place, heading] that a look would show it.

        `odds` are those of its being in each band of each cell, and `chances` those of noticing it in
        each tier. A cell counts again from each heading, since one thing can hide another.
        """
        looked, unnoticed = self._looked.window(first, odds.shape[1:]), odds.copy()
        times = np.einsum("ijth->tij", looked.view(np.uint8))
        for tier, chance, count in zip(TIERS, chances, times, strict=True):
            unnoticed[list(tier.bands)] *= ((1 - chance) ** np.arange(5) ** 0.7)[count]
        self.unnoticed = first, unnoticed
        gains = np.zeros((len(TIERS), len(places), 4))
        for index, tier in enumerate(TIERS):
            findable = chances[index] * unnoticed[list(tier.bands)].sum(axis=0)
            for heading in range(4):
                fresh = findable * ~looked[..., index, heading]
                gains[index, :, heading] = _sums_in_view(fresh, places, _wedge(tier, heading, self._spread))
        return float(unnoticed.sum()), gains
