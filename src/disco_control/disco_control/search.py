"""Looking for what has not been seen. These run until nothing is left to try, unless stopped."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import ndimage

from disco_control.containers import close_up, look_inside, open_up
from disco_control.coverage import CLOSE, DOWNWARD, HIGH, LEVEL, LOW, Tier
from disco_control.robot import Behaviour, Robot
from disco_control.routes import LEFT, State
from disco_core.vocabulary import SLICED, Affordance

_FOOD = {"Apple", "Bread", "Egg", "Lettuce", "Potato", "Tomato"}
_CROCKERY = {"Bowl", "Cup", "Mug", "Plate"}
_POTS = {"Glassbottle", "Kettle", "Pan", "Pot", "WineBottle"}
_SMALL = {"CD", "CellPhone", "CreditCard", "KeyChain", "Watch"}
_TOOLS = {"ButterKnife", "Fork", "Knife", "Ladle", "Pen", "Pencil", "RemoteControl", "Spatula", "Spoon"}
_STORES = {
    "Book", "Candle", "Cloth", "DishSponge", "HandTowel", "Newspaper", "PepperShaker", "SaltShaker",
    "SoapBar", "SoapBottle", "SprayBottle", "TissueBox", "ToiletPaper",
}  # fmt: skip
# What each container may hold, and how many steps of walking it is worth to try it before the others.
KEPT_IN = {
    "Fridge": (_FOOD | _CROCKERY | _POTS, 25),
    "Microwave": (_FOOD | _CROCKERY, 20),
    "Safe": (_SMALL | {"Statue", "Vase"}, 10),
    "Cabinet": (_CROCKERY | _POTS | _STORES | {"Box", "CD", "Ladle", "Plunger", "Vase", "WateringCan"}, 5),
    "Drawer": (_SMALL | _TOOLS | _STORES, 0),
}
_HIGH = {"Microwave"}  # for which the paper's random walk also looks up
RANDOM_WAYPOINTS = 60
SURE = 0.7  # the certainty of a target that is taken at once
_SPARE_FAILURES = 5  # with so many failed actions behind it, the robot opens nothing on a guess

Search = Callable[[], Behaviour[None]]


def look_around(robot: Robot, pitch: float = DOWNWARD) -> Behaviour[None]:
    yield from robot.tilt_to(pitch)
    for _ in range(3):
        yield from robot.make(LEFT)
        if not robot.worked:
            return


def _walk_to(robot: Robot, goal: State) -> Behaviour[None]:
    while robot.state != goal and np.isfinite(robot.routes.costs[robot.routes.index(goal)]):
        yield from robot.step_towards(goal)


def _cover(robot: Robot, tier: Tier, least: int, every_side: bool = False) -> Behaviour[None]:
    """Goes to wherever shows the most for the fewest steps, while that is at least `least` cells."""
    while True:
        routes = robot.routes
        gains = robot.coverage.gains(routes, tier, every_side)
        goal = routes.cheapest(np.where(gains >= least, (routes.costs + 4) / np.maximum(gains, 1), np.inf))
        if not goal:
            return
        yield from _walk_to(robot, goal)
        if robot.state == goal:
            yield from robot.tilt_to(tier.pitch)
        robot.coverage.looked(goal, tier.pitch)  # whether or not it got there, so that it is not chosen again


def _open_containers(robot: Robot, labels: set[str]) -> Behaviour[None]:
    kinds = [kind for kind, (kept, _) in KEPT_IN.items() if kept & labels]
    while robot.failures < _SPARE_FAILURES and (
        shut := [
            it
            for it in robot.instances.of(*kinds)
            if not it.was_searched and Affordance.OPEN in it.affordances and it.certainty(it.label) > 0.4
        ]
    ):
        container = min(
            shut, key=lambda it: 4 * np.abs(it.centre[:2] - robot.position).sum() - KEPT_IN[it.label][1]
        )
        if (yield from open_up(robot, container, tries=1)):
            yield from look_inside(robot, container)
            yield from close_up(robot)
        container.was_searched = True


def _random_walk(robot: Robot, labels: set[str]) -> Behaviour[None]:
    """The paper's search, with its authors' refinements: waypoints by furniture, and a turn at each."""
    for _ in range(RANDOM_WAYPOINTS):
        routes = robot.routes
        floor = routes.is_free & np.isfinite(routes.costs[..., 0])
        edge = np.argwhere(floor & ~ndimage.binary_erosion(floor))
        i, j = edge[robot.rng.integers(len(edge))].tolist()
        yield from _walk_to(
            robot, State(i + routes.first[0], j + routes.first[1], int(routes.costs[i, j].argmin()))
        )
        for pitch in (DOWNWARD, LEVEL) if labels & _HIGH else (DOWNWARD,):
            yield from look_around(robot, pitch)


def _sweep(robot: Robot, least_below: int, least_ahead: int) -> Behaviour[None]:
    yield from _cover(robot, LOW, least_below)
    yield from _cover(robot, HIGH, least_ahead)


def searches(robot: Robot, labels: set[str]) -> list[tuple[Search, float]]:
    """From the cheapest, each with the certainty that a target needs while it lasts.

    Acting on the wrong thing cannot be undone, so a doubtful one waits until the room has shown no better.
    A search that is started again goes on where the robot left off.
    """
    if robot.settings.search == "random":
        return [(partial(_random_walk, robot, labels), 0.45)]
    found: list[tuple[Search, float]] = [
        (partial(_sweep, robot, 10, 14), SURE),
        (partial(_sweep, robot, 3, 5), 0.55),
    ]
    if robot.instances.is_fallible:
        found.append((partial(_cover, robot, CLOSE, 3), 0.4))
    if robot.settings.search_containers and not any(label.endswith(SLICED) for label in labels):
        found.append((partial(_open_containers, robot, labels), 0.25))
    return [*found, (partial(_cover, robot, LOW, 6, every_side=True), 0.1)]
