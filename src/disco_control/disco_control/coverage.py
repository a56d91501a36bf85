"""Which parts of the room have been looked at, and what another look would add."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

from disco_control.routes import HEADINGS, State
from disco_core.geometry import CELL, Array
from disco_core.grid import Cell, Grid

DOWNWARD = math.radians(45)  # shows the floor that is stepped on next, and nearby worktops
ACROSS = math.radians(30)  # shows everything lower than the camera, however far
LEVEL = math.radians(15)  # shows high shelves and wall cabinets too
RADIUS = 16  # cells


class Tier(NamedTuple):
    """A part of the view."""

    is_high: bool
    nearest: float  # metres
    farthest: float
    pitches: tuple[float, float]  # degrees between which it is in the frame
    typical: float  # metres from the camera, allowing for what is hidden

    def shows_at(self, pitch: float) -> bool:
        return self.pitches[0] <= math.degrees(pitch) <= self.pitches[1]


TIERS = (
    Tier(False, 0.4, 1.2, (22, 90), 1.2),
    Tier(False, 1.2, 2.25, (-7, 52), 1.9),
    Tier(False, 2.25, RADIUS * CELL, (-22, 37), 4.0),
    Tier(True, 0.5, 2.25, (-22, 22), 1.5),
    Tier(True, 2.25, RADIUS * CELL, (-22, 22), 3.5),
)


@cache
def _wedge(tier: Tier, heading: int) -> Array:
    """[cell, 2] offsets from the robot."""
    offsets = np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1].reshape(2, -1).T
    ahead, aside = offsets @ HEADINGS[heading] * CELL, offsets @ HEADINGS[heading - 1] * CELL
    gaps = np.hypot(ahead, aside)
    return offsets[(np.abs(aside) <= 0.6 * ahead) & (gaps > tier.nearest) & (gaps <= tier.farthest)]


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

    def looked(self, state: State, pitch: float) -> None:
        window = self._looked.window((state.i - RADIUS, state.j - RADIUS), (2 * RADIUS + 1,) * 2)
        for index, tier in enumerate(TIERS):
            if tier.shows_at(pitch):
                i, j = (_wedge(tier, state.heading) + RADIUS).T
                window[i, j, index, state.heading] = True

    def prospects(
        self, first: Cell, odds: Array, chances: Sequence[float], places: Array
    ) -> tuple[float, Array]:
        """The odds that a thing is still unnoticed, and [tier, place, heading] that a look would show it.

        `odds` are those of its being in each cell, low and then high, and `chances` those of noticing it in
        each tier. A cell counts again from each heading, since one thing can hide another.
        """
        looked, unnoticed = self._looked.window(first, odds.shape[1:]), odds.copy()
        times = np.einsum("ijth->tij", looked.view(np.uint8))
        for tier, chance, count in zip(TIERS, chances, times, strict=True):
            unnoticed[int(tier.is_high)] *= ((1 - chance) ** np.arange(5) ** 0.7)[count]
        gains = np.zeros((len(TIERS), len(places), 4))
        for index, heading in np.ndindex(len(TIERS), 4):
            tier = TIERS[index]
            fresh = unnoticed[int(tier.is_high)] * ~looked[..., index, heading]
            gains[index, :, heading] = chances[index] * _sums_in_view(fresh, places, _wedge(tier, heading))
        return float(unnoticed.sum()), gains
