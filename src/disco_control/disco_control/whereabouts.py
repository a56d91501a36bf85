"""Where a thing that has not been seen is likely to be."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from disco_control.instance import Instance
from disco_control.robot import Robot
from disco_core.geometry import Array, cell_of
from disco_core.vocabulary import SLICED, Affordance

_FOOD = {"Apple", "Bread", "Egg", "Lettuce", "Potato", "Tomato"}
_CROCKERY = {"Bowl", "Cup", "Mug", "Plate"}
_POTS = {"Glassbottle", "Kettle", "Pan", "Pot", "WineBottle"}
_VALUABLES = {"CD", "CellPhone", "CreditCard", "KeyChain", "Watch"}
_TOOLS = {"ButterKnife", "Fork", "Knife", "Ladle", "Pen", "Pencil", "RemoteControl", "Spatula", "Spoon"}
_STORES = {
    "Book", "Candle", "Cloth", "DishSponge", "HandTowel", "Newspaper", "PepperShaker", "SaltShaker",
    "SoapBar", "SoapBottle", "SprayBottle", "TissueBox", "ToiletPaper",
}  # fmt: skip
# What each kind of container may hold, and its odds against the thing being in the open.
_KEPT_IN = {
    "Fridge": (_FOOD | _CROCKERY | _POTS, 0.15),
    "Microwave": (_FOOD | _CROCKERY, 0.05),
    "Safe": (_VALUABLES | {"Statue", "Vase"}, 0.04),
    "Cabinet": (_CROCKERY | _POTS | _STORES | {"Box", "CD", "Ladle", "Plunger", "Vase", "WateringCan"}, 0.09),
    "Drawer": (_VALUABLES | _TOOLS | _STORES, 0.06),
}
SMALL = frozenset().union(*(kept for kept, _ in _KEPT_IN.values()))
_OFTEN_HIGH = {"Cabinet", "Microwave", "Shelf"}


class InTheOpen(NamedTuple):
    """Odds for each cell of the robot's routes. Together they come to 1."""

    low: Array
    high: Array  # above what a downward look shows


def _surfaces(robot: Robot) -> Array:
    """The cells of furniture that things can stand on."""
    found = np.zeros(robot.routes.is_free.shape, bool)
    for it in robot.instances.all:
        if it.is_surface:
            i, j = np.clip(cell_of(it.points[:, :2]) - robot.routes.first, 0, np.array(found.shape) - 1).T
            found[i, j] = True
    return found


def in_the_open(robot: Robot, labels: set[str]) -> InTheOpen:
    routes = robot.routes
    floor = routes.is_free & np.isfinite(routes.costs[..., 0])
    unseen = ~robot.map.seen.window(routes.first, floor.shape) & ~floor
    frontier = ndimage.binary_dilation(floor, iterations=4, mask=unseen) & unseen
    beside = ndimage.maximum_filter(floor, 5) & ~floor & ~unseen
    surfaces = _surfaces(robot) & ndimage.maximum_filter(floor, 11)
    low = frontier + 0.2 * beside + (1.5 if labels & SMALL else 0.4) * surfaces + 1e-9
    high = 1.0 * (frontier | beside | surfaces) + 1e-9
    share = 0.4 if labels & _OFTEN_HIGH else 0.08 if labels & SMALL else 0.03
    return InTheOpen((1 - share) * low / low.sum(), share * high / high.sum())


def shut_away(robot: Robot, labels: set[str]) -> dict[Instance, float]:
    """The odds for each container that has not been searched."""
    odds: dict[Instance, float] = {}
    for kind, (kept, share) in _KEPT_IN.items():
        if kept & labels and not any(label.endswith(SLICED) for label in labels):
            known = [it for it in robot.instances.of(kind) if it.was_searched or it.certainty(kind) > 0.5]
            shut = [it for it in known if not it.was_searched and Affordance.OPEN in it.affordances]
            odds |= {it: share / len(known) ** 0.7 for it in shut}
    return odds
