"""Which parts of the room have been looked at, and what another look would add."""

import math
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from disco_control.routes import HEADINGS, State
from disco_core.geometry import CELL, Array
from disco_core.grid import Cell, Grid

RADIUS = 9  # cells: beyond this a small thing may go unnoticed
DOWNWARD = math.radians(45)  # shows floors and worktops
LEVEL = 0.0  # shows high shelves and wall cabinets


class Tier(NamedTuple):
    """One way of looking."""

    pitch: float
    nearest: float  # metres
    farthest: float
    half_angle: float  # degrees


LOW, HIGH = Tier(DOWNWARD, 0.4, RADIUS * CELL, 33), Tier(LEVEL, 0.5, RADIUS * CELL, 28)
CLOSE = Tier(DOWNWARD, 0.4, 1.2, 30)  # for what is missed from farther off
_TIERS = (LOW, HIGH, CLOSE)


@cache
def _wedges(tier: Tier) -> Array:
    offsets = np.moveaxis(np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1], 0, -1) * CELL
    ahead, aside = (np.moveaxis(offsets @ axes.T, -1, 0) for axes in (HEADINGS, np.roll(HEADINGS, 1, 0)))
    is_in_view = np.abs(aside) <= ahead * math.tan(math.radians(tier.half_angle))
    return (ahead >= tier.nearest) & is_in_view & (np.hypot(ahead, aside) <= tier.farthest)


class Coverage:
    def __init__(self) -> None:
        self._looked = Grid((len(_TIERS), 4), bool)  # by tier and heading

    def looked(self, state: State, pitch: float) -> None:
        window = self._looked.window((state.i - RADIUS, state.j - RADIUS), (2 * RADIUS + 1,) * 2)
        for tier in (LOW, CLOSE) if pitch > math.radians(22) else (HIGH,):
            window[..., _TIERS.index(tier), state.heading] |= _wedges(tier)[state.heading]

    def prospects(self, first: Cell, prior: Array, chances: Mapping[Tier, float]) -> tuple[float, Array]:
        """The odds that a thing is still unnoticed, and for each state the odds that a look would show it.

        `prior` is its odds of being in each cell, and `chances` those of noticing it in each way of looking.
        A cell counts again from each heading, since one thing can hide another.
        """
        window = self._looked.window(first, prior.shape)
        looked = {tier: window[:, :, _TIERS.index(tier)] for tier in chances}
        for tier, chance in chances.items():
            prior = prior * (1 - chance) ** looked[tier].sum(axis=-1) ** 0.7
        gains = np.zeros((*prior.shape, 4), np.float32)
        for tier, chance in chances.items():
            for heading, wedge in enumerate(_wedges(tier).astype(np.float32)):
                fresh = (prior * ~looked[tier][..., heading]).astype(np.float32)
                gains[..., heading] += chance * cv2.filter2D(fresh, -1, wedge, borderType=cv2.BORDER_CONSTANT)
        return float(prior.sum()), gains
