"""Looking for what has not been seen. A search that is started again goes on where the robot left off."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from disco_control.containers import close_up, look_inside, open_up
from disco_control.coverage import DOWNWARD, LEVEL, TIERS, Tier
from disco_control.instance import Instance
from disco_control.priors import Priors
from disco_control.robot import Behaviour, Robot
from disco_control.routes import HEADINGS, LEFT, State
from disco_control.walking import step_towards
from disco_control.whereabouts import Whereabouts, whereabouts

RANDOM_WAYPOINTS = 60
_HOPELESS = 0.006  # odds of a find for each step, times the cells of floor
_LIKELY = 0.012  # of the odds left, for each step: a container that is worth a second try
_OFTEN = 0.25
_STICKINESS = 1.5  # by how many times another look must be better, or the robot dithers between two
_LOOKING_STEPS, _OPENING_STEPS = 6, 11  # added to the way there
_MOST_VISITS = 3  # of one state on the way to one look
_NOTICED_AT = {True: 0.045, False: 0.012}  # radians across, for even odds; by whether perception errs


def look_around(robot: Robot, pitch: float) -> Behaviour[None]:
    yield from robot.tilt_to(pitch)
    for _ in range(3):
        yield from robot.make(LEFT)
        if not robot.worked:
            return


def first_pitch(robot: Robot, needed: Iterable[str]) -> float:
    """For the first look around, which should also show what is needed later."""
    is_high = any(Priors.shipped().habits(label).high > _OFTEN for label in needed)
    settings = robot.settings
    return LEVEL if is_high and settings.far_sight and settings.search_priors else robot.survey_pitch


class Look(NamedTuple):
    state: State
    pitch: float


class Outlook(NamedTuple):
    left: float  # the odds that a thing which is here has not been noticed
    rate: float  # of noticing it, for each further step


class RandomSearch:
    """The paper's search, with its authors' refinements: waypoints by furniture, and a turn at each."""

    def __init__(self, robot: Robot, wanted: Mapping[str, float]) -> None:
        self.robot, self.wanted, self._waypoints = robot, wanted, 0

    def outlook(self) -> Outlook:
        return Outlook(0.4 * 0.9**self._waypoints, 0.004)

    def run(self) -> Behaviour[None]:
        robot = self.robot
        while self._waypoints < RANDOM_WAYPOINTS:
            routes = robot.routes
            floor = routes.is_free & np.isfinite(routes.costs[..., 0])
            edge = np.argwhere(floor & ~ndimage.binary_erosion(floor))
            i, j = edge[robot.rng.integers(len(edge))].tolist()
            goal = State(i + routes.first[0], j + routes.first[1], int(routes.costs[i, j].argmin()))
            while robot.state != goal and np.isfinite(robot.routes.costs[robot.routes.index(goal)]):
                yield from step_towards(robot, goal)
            for pitch in (DOWNWARD, 0.0) if "Microwave" in self.wanted else (DOWNWARD,):
                yield from look_around(robot, pitch)
            self._waypoints += 1


class LikeliestFirst:
    """Takes whichever look, or opens whichever container, has the best odds of a find for each step."""

    def __init__(self, robot: Robot, wanted: Mapping[str, float], may_open: bool = True) -> None:
        self.robot, self.wanted, self._may_open = robot, wanted, may_open and robot.settings.search_containers
        self._choice: Look | Instance | None = None
        self._outlook, self._stamp = Outlook(1.0, 0.0), -1
        self._has_checked_the_floor = False

    def outlook(self) -> Outlook:
        if self._stamp != self.robot.latest.frame.stamp:
            self._stamp = self.robot.latest.frame.stamp
            self._choose()
        return self._outlook

    def run(self) -> Behaviour[None]:
        yield from self._run()
        if self.robot.instances.is_fallible and not self._has_checked_the_floor:
            # Floor that was misjudged from afar may have walled it in.
            self._has_checked_the_floor = True
            yield from look_around(self.robot, self.robot.pitches[-1])
            yield from self._run()

    def _run(self) -> Behaviour[None]:
        robot, visits = self.robot, Counter[State]()
        while self.outlook() and (choice := self._choice):
            if isinstance(choice, Instance):
                yield from _search_inside(robot, choice, self._outlook.rate > _LIKELY * self._outlook.left)
            elif robot.state != choice.state and visits[robot.state] < _MOST_VISITS:
                visits[robot.state] += 1
                yield from step_towards(robot, choice.state, choice.pitch)
                continue
            else:
                if robot.state == choice.state:
                    yield from robot.tilt_to(choice.pitch)
                robot.coverage.looked(*choice)  # whether or not it got there, so that it is not chosen again
            self._stamp = -1
            visits.clear()

    def _choose(self) -> None:
        robot = self.robot
        may_open = self._may_open and robot.body.has_arm and robot.can_afford_guesses
        likely = whereabouts(robot, self.wanted, may_open)
        left, rates = self._looks(likely)
        for container, odds in likely.containers.items():
            rates[container] = odds / (robot.steps_to(container) + _OPENING_STEPS)
        if self._choice in rates:
            rates[self._choice] *= _STICKINESS
        best = max(rates, key=rates.__getitem__)
        is_worthwhile = rates[best] * np.count_nonzero(robot.routes.is_free) > _HOPELESS
        self._choice = best if is_worthwhile else None
        self._outlook = Outlook(left + sum(likely.containers.values()), rates[best] * is_worthwhile)

    def _looks(self, likely: Whereabouts) -> tuple[float, dict[Look | Instance, float]]:
        """The odds that it is in the open and unnoticed, and the rates of the looks worth weighing."""
        robot, routes = self.robot, self.robot.routes
        chances = [_chance_of_noticing(likely.extent, tier, robot.instances.is_fallible) for tier in TIERS]
        places = np.argwhere(routes.seems_free & np.isfinite(routes.costs[..., 0]))
        left, gains = robot.coverage.prospects(routes.first, likely.cells, chances, places)
        ahead = np.moveaxis(places[:, None] + HEADINGS, -1, 0)
        rates = dict[Look | Instance, float]()
        for pitch in {robot.nearest_pitch(it) for it in (DOWNWARD, robot.survey_pitch, LEVEL)}:
            tilts = (abs(pitch - robot.pitch) + max(robot.survey_pitch - pitch, 0)) / math.radians(15)
            totals = np.zeros(routes.costs.shape)
            gain = gains[[tier.shows_at(pitch) for tier in TIERS]].sum(axis=0)
            if robot.held and pitch < DOWNWARD - 0.01:  # it needs room to look up
                gain *= routes.seems_free[*ahead]
            totals[*places.T] = gain / (routes.costs[*places.T] + tilts + _LOOKING_STEPS)
            for state in filter(None, [routes.cheapest(-totals), getattr(self._choice, "state", None)]):
                rates[Look(state, pitch)] = float(totals[routes.index(state)])
        return left, rates


def _chance_of_noticing(extent: float, tier: Tier, is_fallible: bool) -> float:
    size = (extent / tier.typical / _NOTICED_AT[is_fallible]) ** 2
    return tier.in_the_clear * size / (1 + size)


def _search_inside(robot: Robot, container: Instance, is_likely: bool) -> Behaviour[None]:
    if (yield from open_up(robot, container, tries=1 + is_likely)):
        yield from look_inside(robot, container)
    container.was_searched = True
    yield from close_up(robot)


Search = LikeliestFirst | RandomSearch
SEARCHES: dict[str, type[Search]] = {
    "coverage": LikeliestFirst,
    "random": RandomSearch,
}
