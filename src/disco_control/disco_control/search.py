"""Looking for what has not been seen. A search that is started again goes on where the robot left off."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from disco_control.containers import close_up, look_inside, open_up
from disco_control.coverage import CLOSE, DOWNWARD, HIGH, LEVEL, LOW
from disco_control.instance import Instance
from disco_control.robot import Behaviour, Robot
from disco_control.routes import LEFT, State
from disco_control.whereabouts import SMALL, in_the_open, shut_away
from disco_core.geometry import CELL

RANDOM_WAYPOINTS = 60
SURE = 0.78  # the certainty of a target that is taken at once
_SPARE_FAILURES = 6  # with so many failed actions behind it, the robot opens nothing on a guess
_HOPELESS = 0.008  # odds of a find for each step, times the cells of floor
_STICKINESS = 1.5  # by how many times another look must be better, or the robot dithers between two
_OPENING_STEPS = 14
_MOST_VISITS = 3  # of one state on the way to one look


def look_around(robot: Robot, pitch: float = DOWNWARD) -> Behaviour[None]:
    yield from robot.tilt_to(pitch)
    for _ in range(3):
        yield from robot.make(LEFT)
        if not robot.worked:
            return


class Look(NamedTuple):
    state: State
    pitch: float


class RandomSearch:
    """The paper's search, with its authors' refinements: waypoints by furniture, and a turn at each."""

    standard = 0.55  # the certainty that a target needs

    def __init__(self, robot: Robot, labels: set[str]) -> None:
        self.robot, self.labels = robot, labels

    def run(self) -> Behaviour[None]:
        robot = self.robot
        for _ in range(RANDOM_WAYPOINTS):
            routes = robot.routes
            floor = routes.is_free & np.isfinite(routes.costs[..., 0])
            edge = np.argwhere(floor & ~ndimage.binary_erosion(floor))
            i, j = edge[robot.rng.integers(len(edge))].tolist()
            goal = State(i + routes.first[0], j + routes.first[1], int(routes.costs[i, j].argmin()))
            while robot.state != goal and np.isfinite(robot.routes.costs[robot.routes.index(goal)]):
                yield from robot.step_towards(goal)
            for pitch in (DOWNWARD, LEVEL) if "Microwave" in self.labels else (DOWNWARD,):
                yield from look_around(robot, pitch)


class LikeliestFirst:
    """Takes whichever look, or opens whichever container, has the best odds of a find for each step."""

    def __init__(self, robot: Robot, labels: set[str]) -> None:
        self.robot, self.labels = robot, labels
        self.standard = SURE

    def run(self) -> Behaviour[None]:
        robot, visits, before = self.robot, Counter[State](), None
        while choice := self._choose(before):
            if isinstance(choice, Instance):
                if (yield from open_up(robot, choice, tries=1)):
                    yield from look_inside(robot, choice)
                    yield from close_up(robot)
                choice.was_searched = True
                continue
            before = choice
            visits[robot.state] += 1
            if robot.state != choice.state and visits[robot.state] <= _MOST_VISITS:
                yield from robot.step_towards(choice.state)
                continue
            if robot.state == choice.state:
                yield from robot.tilt_to(choice.pitch)
            robot.coverage.looked(*choice)  # whether or not it got there, so that it is not chosen again
            visits.clear()

    def _choose(self, before: Look | None) -> Look | Instance | None:
        robot, routes = self.robot, self.robot.routes
        may_open = robot.settings.search_containers and robot.failures < _SPARE_FAILURES
        containers = shut_away(robot, self.labels) if may_open else {}
        left, rates = sum(containers.values()), dict[Look | Instance, float]()
        for container, odds in containers.items():
            gap = np.abs(container.centre[:2] - robot.position).sum()
            rates[container] = odds / (gap / CELL + _OPENING_STEPS)

        is_hard = robot.instances.is_fallible and self.labels & SMALL
        prior = in_the_open(robot, self.labels)
        for pitch, cells, chances in (
            (DOWNWARD, prior.low, {LOW: 0.6, CLOSE: 0.8} if is_hard else {LOW: 0.9, CLOSE: 0.4}),
            (LEVEL, prior.high, {HIGH: 0.8}),
        ):
            unnoticed, gains = robot.coverage.prospects(routes.first, cells, chances)
            totals = gains * routes.is_free[..., None] / (routes.costs + (4 if pitch else 9))
            if before and before.pitch == pitch:
                totals[routes.index(before.state)] *= _STICKINESS
            if state := routes.cheapest(-totals):
                rates[Look(state, pitch)] = float(totals.max())
            left += unnoticed
        # Acting on the wrong thing cannot be undone, so a doubtful one waits while a better may turn up.
        self.standard = min(self.standard, 0.12 + 0.75 * left ** (1 / 3))
        best = max(rates, key=rates.__getitem__)
        return best if rates[best] * np.count_nonzero(routes.is_free) > _HOPELESS else None


Search = LikeliestFirst | RandomSearch
SEARCHES: dict[str, type[Search]] = {
    "coverage": LikeliestFirst,
    "random": RandomSearch,
}
