"""Dual-level control: a route to the target over the map, then a stance from which it can be acted on."""

from collections.abc import Callable, Collection

import numpy as np

from disco_control.instances import Instance
from disco_control.robot import Behaviour, Robot
from disco_control.routes import State
from disco_control.stances import Choices, nearby, within_reach
from disco_core.commands import Touch
from disco_core.vocabulary import Affordance

MAX_STANCES = 8  # tried for one interaction before the target is given up
MAX_TRAVEL = 150  # steps to one stance
FINE_STEPS = 12  # the paper's four fine actions, where a sidestep is three of ours
_STICKINESS = 3.0  # steps by which another stance must be better, or the robot dithers between two


def travel(
    robot: Robot, choose: Callable[[], Choices], tried: Collection[State] = (), within: float = np.inf
) -> Behaviour[bool]:
    """To the best of the choices, which are made anew as the map grows."""
    goal: State | None = None
    for _ in range(MAX_TRAVEL):
        routes, choices = robot.routes, choose()
        totals = np.where(routes.costs <= within, routes.costs + choices.penalties, np.inf)
        for earlier in tried:
            i, j, heading = routes.index(earlier)
            # Its neighbours see much the same.
            totals[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2, heading] += 4
            totals[i, j, heading] = np.inf
        if goal:
            totals[routes.index(goal)] -= _STICKINESS
        if not (goal := routes.cheapest(totals)):
            return False
        if goal == robot.state:
            yield from robot.tilt_to(float(choices.pitches[routes.index(goal)]))
            return True
        yield from robot.step_towards(goal)
    return False


def is_at_hand(robot: Robot, target: Instance) -> bool:
    sighting = robot.instances.in_view.get(target)
    return sighting is not None and sighting.nearest < robot.body.reach - 0.05


def _has_vanished(robot: Robot, target: Instance) -> bool:
    """Whether the camera has a clear view of where it was, and it is not there."""
    frame = robot.latest.frame
    rows, columns, depths = frame.intrinsics.project(target.points, frame.camera)
    clear = robot.latest.depth[rows, columns] > depths - 0.01
    return target.is_located and target not in robot.instances.in_view and bool(clear.mean() > 0.7)


def approach(
    robot: Robot, target: Instance, verb: Touch | None, tried: list[State], also: Instance | None = None
) -> Behaviour[bool]:
    """Ends with the target in view and in reach, at a stance that it adds to those tried."""
    settings = robot.settings
    direct = settings.plan_to_stance and settings.fine_control and settings.coarse_control
    while len(tried) < MAX_STANCES:
        arrived = False
        if settings.coarse_control and not direct:
            robot.phase = "coarse"
            arrived = yield from travel(robot, lambda: nearby(robot, target.box), tried)
        coarse_end = robot.state
        if settings.fine_control:
            robot.phase = "approach" if direct else "fine"
            limit = np.inf if direct else FINE_STEPS
            arrived |= yield from travel(robot, lambda: within_reach(robot, target, verb, also), tried, limit)
        if not arrived:
            return False
        tried.append(robot.state)
        if is_at_hand(robot, target) and (also is None or is_at_hand(robot, also)):
            return True
        if not direct and coarse_end not in tried:
            tried.append(coarse_end)
        if Affordance.PICK_UP in target.affordances and _has_vanished(robot, target):
            robot.instances.forget(target)
            return False
    return False


def attempt(
    robot: Robot, verb: Touch, target: Instance, tries: int = 2, also: Instance | None = None
) -> Behaviour[bool]:
    """Acts on the target. After a failure it tries again only from somewhere else."""
    tried: list[State] = []
    for _ in range(tries):
        ready = not tried and all(is_at_hand(robot, it) for it in (target, also) if it)
        if ready:
            tried.append(robot.state)
        elif not (yield from approach(robot, target, verb, tried, also)):
            return False
        robot.phase = verb.value
        if (yield from robot.touch(verb, target)):
            return True
    return False
