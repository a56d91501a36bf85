"""Which parts of the room have been looked at, and from where the most is left to see."""

import math

import cv2
import numpy as np
from scipy import ndimage

from disco_control.routes import HEADINGS, Routes, State
from disco_core.geometry import CELL, Array
from disco_core.grid import Grid

RADIUS = 9  # cells: beyond this a small thing may go unnoticed
DOWNWARD = math.radians(45)  # shows floors and worktops
LEVEL = 0.0  # shows high shelves and wall cabinets
_LOW, _HIGH = range(2)


def _wedges(nearest: float, half_angle: float) -> Array:
    offsets = np.moveaxis(np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1], 0, -1) * CELL
    ahead, aside = (
        np.moveaxis(offsets @ HEADINGS.T, -1, 0),
        np.moveaxis(offsets @ np.roll(HEADINGS, 1, 0).T, -1, 0),
    )
    return (
        (ahead >= nearest)
        & (np.abs(aside) <= ahead * math.tan(half_angle))
        & (np.hypot(ahead, aside) <= RADIUS * CELL)
    )


_WEDGES = _wedges(0.4, math.radians(33)), _wedges(0.5, math.radians(28))


def _tier(pitch: float) -> int:
    return _LOW if pitch > math.radians(22) else _HIGH


class Coverage:
    def __init__(self) -> None:
        self._looked = Grid((2, 4), bool)  # by tier and heading

    def looked(self, state: State, pitch: float) -> None:
        tier, side = _tier(pitch), 2 * RADIUS + 1
        window = self._looked.window((state.i - RADIUS, state.j - RADIUS), (side, side))
        window[..., tier, state.heading] |= _WEDGES[tier][state.heading]

    def gains(self, routes: Routes, pitch: float, every_side: bool) -> Array:
        """For each state, how many cells beside the known floor it would show for the first time.

        With `every_side`, a cell counts again from each heading, since one thing can hide another.
        """
        tier = _tier(pitch)
        floor = routes.is_free & np.isfinite(routes.costs[..., 0])
        beside = ndimage.maximum_filter(floor, 7) & ~floor
        looked = self._looked.window(routes.first, floor.shape)[:, :, tier]
        gains = np.empty(routes.costs.shape, np.float32)
        for heading, wedge in enumerate(_WEDGES[tier].astype(np.float32)):
            fresh = beside & ~(looked[..., heading] if every_side else looked.any(axis=-1))
            gains[..., heading] = cv2.filter2D(
                fresh.astype(np.float32), -1, wedge, borderType=cv2.BORDER_CONSTANT
            )
        return gains.round() * floor[..., None]
