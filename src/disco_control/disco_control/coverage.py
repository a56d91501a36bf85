"""Which parts of the room have been looked at, and from where the most is left to see."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage

from disco_control.routes import HEADINGS, Routes, State
from disco_core.geometry import CELL, Array
from disco_core.grid import Grid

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
CLOSE = Tier(DOWNWARD, 0.4, 1.3, 30)  # for what perception misses from farther off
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

    def gains(self, routes: Routes, tier: Tier, every_side: bool) -> Array:
        """For each state, how many cells beside the known floor it would show for the first time.

        With `every_side`, a cell counts again from each heading, since one thing can hide another.
        """
        floor = routes.is_free & np.isfinite(routes.costs[..., 0])
        beside = ndimage.maximum_filter(floor, 7) & ~floor
        looked = self._looked.window(routes.first, floor.shape)[:, :, _TIERS.index(tier)]
        gains = np.empty(routes.costs.shape, np.float32)
        for heading, wedge in enumerate(_wedges(tier).astype(np.float32)):
            fresh = beside & ~(looked[..., heading] if every_side else looked.any(axis=-1))
            gains[..., heading] = cv2.filter2D(
                fresh.astype(np.float32), -1, wedge, borderType=cv2.BORDER_CONSTANT
            )
        return gains.round() * floor[..., None]
