"""Dual-level control: a route to the target over the map, then a stance from which it can be acted on."""

from collections import Counter
from collections.abc import Callable, Collection

import numpy as np

from disco_control.fine.actions import Action
from disco_control.fine.follow import advice, follow_policy
from disco_control.instance import Instance, in_plain_view
from disco_control.robot import Behaviour, Robot
from disco_control.routes import State
from disco_control.stances import CLOSE_LOOK, Choices, nearby, only, wants_a_closer_look, within_reach
from disco_control.walking import step_towards
from disco_core.commands import Touch

MAX_STANCES = 8  # tried for one interaction before the target is given up
MAX_TRAVEL = 150  # steps to one stance
FINE_STEPS = 12  # the paper's four fine actions, where a sidestep is three of ours
_REACH_MARGIN = 0.08  # metres
_EARLY_MARGIN = 0.25  # for stopping short of the best stance
_MOST_VISITS = 4  # of one state on one journey; more, and the robot is going in circles
_VETOES = 3  # stances that the policy may turn down
_STICKINESS = 3.0  # steps by which another stance must be better, or the robot dithers between two


def travel(
    robot: Robot, choose: Callable[[], Choices | None], tried: Collection[State] = (), within: float = np.inf
) -> Behaviour[bool]:
    """To the best of the choices, which are made anew as the map grows. With none, it stops."""
    goal: State | None = None
    visits = Counter[tuple[State, float]]()
    for _ in range(MAX_TRAVEL):
        routes, choices = robot.routes, choose()
        visits[robot.state, robot.pitch] += 1
        if choices is None or visits[robot.state, robot.pitch] > _MOST_VISITS:
            return False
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
        yield from step_towards(robot, goal)
    return False


def is_at_hand(robot: Robot, target: Instance, margin: float = _REACH_MARGIN) -> bool:
    sighting = robot.instances.in_view.get(target)
    return sighting is not None and sighting.nearest < robot.body.reach - margin


def _has_vanished(robot: Robot, target: Instance) -> bool:
    """Whether the camera has a clear view of where it was, and it is not there."""
    is_clear = in_plain_view(target.points, robot.latest).mean() > 0.7
    return target.is_located and target not in robot.instances.in_view and bool(is_clear)


def _is_mistaken(robot: Robot, target: Instance) -> bool:
    """Whether a nearer look has shown that it is not there, or not what is wanted."""
    return target not in robot.instances.all or not robot.will_do(target)


def _to_stance(
    robot: Robot, target: Instance, verb: Touch | None, tried: list[State], also: Instance | None
) -> Behaviour[bool]:
    """By the map alone."""
    settings = robot.settings
    is_geometric = settings.fine_control in ("geometric", "combined")
    robot.phase = "approach" if is_geometric else "coarse"

    def choose() -> Choices | None:
        if _is_mistaken(robot, target):
            return None
        if (
            is_geometric
            and verb != Touch.OPEN
            and not tried
            and _is_ready(robot, target, also, _EARLY_MARGIN)
        ):
            return only(robot, robot.state, robot.pitch)
        return within_reach(robot, target, verb, also) if is_geometric else nearby(robot, target.box)

    if settings.coarse_control or is_geometric:
        return (yield from travel(robot, choose, tried, np.inf if settings.coarse_control else FINE_STEPS))
    return robot.state not in tried and target in robot.instances.in_view


def _back_to(robot: Robot, target: Instance, verb: Touch | None, tried: list[State]) -> Behaviour[bool]:
    """Things once acted on can be hard to recognise, so the robot returns to where it saw them then."""
    anchor = target.anchor
    is_disguised = target.is_open or target.is_portable or tried or verb == Touch.OPEN
    if not (anchor and anchor.sightings and anchor.state not in tried):
        return False
    if not (is_disguised and robot.instances.is_fallible):
        return False
    return (yield from travel(robot, lambda: only(robot, anchor.state, anchor.pitch)))


def approach(
    robot: Robot,
    target: Instance,
    verb: Touch | None,
    tried: list[State],
    also: Instance | None = None,
    most: int = MAX_STANCES,
) -> Behaviour[bool]:
    """Ends with the target in view and in reach, at a stance that it adds to those tried."""
    while len(tried) < most:
        if not (
            (yield from _back_to(robot, target, verb, tried))
            or (yield from _to_stance(robot, target, verb, tried, also))
        ):
            return False
        tried.append(robot.state)
        is_approved = True
        if robot.policy and also is None and not (target.anchor and target.anchor.state == robot.state):
            robot.phase = "fine"
            is_approved = (yield from follow_policy(robot, target, tried[:-1])) or len(tried) > _VETOES
            tried += [robot.state] * (robot.state not in tried)
        if all(is_at_hand(robot, it) for it in (target, also) if it):
            target.was_inspected = True
            if is_approved:
                return not _is_mistaken(robot, target)
        elif target not in robot.instances.in_view and robot.instances.is_fallible:
            target.doubt(3)
        elif target.is_portable and _has_vanished(robot, target):
            robot.instances.forget(target)
    return False


def _is_ready(robot: Robot, target: Instance, also: Instance | None, margin: float = _REACH_MARGIN) -> bool:
    """Whether it can be acted on from here, with no approach."""
    if not all(is_at_hand(robot, it, margin) for it in (target, also) if it):
        return False
    if not target.anchor and any(robot.instances.in_view[it].is_at_the_edge for it in (target, also) if it):
        return False
    if robot.policy and not target.is_proven and advice(robot, target).argmax() != Action.INTERACT:
        return False
    if wants_a_closer_look(robot, target) and robot.instances.in_view[target].nearest > CLOSE_LOOK:
        return False
    target.was_inspected = True
    return robot.will_do(target)


def attempt(
    robot: Robot,
    verb: Touch,
    target: Instance,
    tries: int = 2,
    also: Instance | None = None,
    in_place: bool = True,
) -> Behaviour[bool]:
    """Acts on the target. After a failure it tries again only from somewhere else.

    Without `in_place` it first finds the best stance, even if this one might do.
    """
    tried = target.failed_from[verb][:]
    for turn in range(tries):
        is_ready = in_place and robot.state not in tried and _is_ready(robot, target, also)
        if is_ready:
            tried.append(robot.state)
        elif not (yield from approach(robot, target, verb, tried, also)):
            return False
        robot.phase, robot.is_first_attempt = verb.value, not (turn or is_ready)
        if (yield from robot.touch(verb, target)):
            return True
        target.failed_from[verb].append(robot.state)
        if verb == Touch.PICK_UP and target.is_doubtful:
            robot.instances.doubt_around(target)
    return False
