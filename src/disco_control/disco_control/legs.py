"""A route over cells as a few straight lines, for a body that drives by itself."""

from itertools import takewhile

import numpy as np

from disco_control.coverage import DOWNWARD
from disco_control.robot import Behaviour, Robot
from disco_control.routes import AHEAD, Routes, State
from disco_core.commands import Leg
from disco_core.geometry import CELL, Array

_ON_THE_LINE = 0.2  # of a cell: how far a body may be from a row of centres, and still be on it


def _is_clear(routes: Routes, start: Array, end: Array) -> bool:
    """Whether the body fits on all the centres that the line passes between."""
    line = np.linspace(start, end, 2 + int(4 * np.abs(end - start).max() / CELL)) / CELL - routes.first
    low, high = np.floor(line + _ON_THE_LINE).astype(int), np.ceil(line - _ON_THE_LINE).astype(int)
    return all(routes.is_free[i[:, 0], j[:, 1]].all() for i in (low, high) for j in (low, high))


def _straightened(routes: Routes, start: Array, places: Array) -> list[Array]:
    corners = [start]
    while len(places):
        farthest = next((n for n in range(len(places))[::-1] if _is_clear(routes, corners[-1], places[n])), 0)
        corners.append(places[farthest])
        places = places[farthest + 1 :]
    return corners[1:]


def drive_along(robot: Robot, path: list[tuple[int, State]]) -> Behaviour[None]:
    """As far as the floor is known. Where it is not, the robot looks at it, and then does without it."""
    known = list(takewhile(lambda step: robot.routes.is_known_free(step[1]), path))
    places = np.array([state.pose[:2] for motion, state in known if motion == AHEAD])
    if not known:
        yield from _look_at_the_floor(robot, path[0][1])
    elif not len(places):
        yield from robot.face(known[-1][1].pose.yaw)
    elif robot.pitch < robot.nearest_pitch(DOWNWARD) and (yield from robot.tilt_to(DOWNWARD)):
        return  # so that the bridge sees what is in the way, and the route may have changed
    elif robot.was_leg_barred:  # a single step shows which cell is at fault
        yield from robot.make(path[0][0])
        robot.was_leg_barred = path[0][0] != AHEAD
    else:
        corners = _straightened(robot.routes, robot.position, places)
        yield Leg(tuple((x, y, 0.0) for x, y in np.array(corners).tolist()), known[-1][1].pose.yaw)
        robot.was_leg_barred = not robot.worked


def _look_at_the_floor(robot: Robot, ahead: State) -> Behaviour[None]:
    if robot.is_askew:
        yield from robot.face(robot.state.pose.yaw)
    for pitch in (DOWNWARD, robot.pitches[-1], robot.survey_pitch):
        yield from robot.tilt_to(pitch)
        if robot.map.seen.window(ahead[:2], (1, 1)).item():
            return
    robot.avoid(ahead)
