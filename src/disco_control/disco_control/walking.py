"""One step along a route, with the camera at a pitch that is safe and shows the most."""

import numpy as np

from disco_control.coverage import DOWNWARD
from disco_control.legs import drive_along
from disco_control.robot import Behaviour, Robot
from disco_control.routes import AHEAD, HEADINGS, RIGHT, State
from disco_core.geometry import CELL

_SLACK = 0.01  # radians
_STRAIGHT = 3  # cells ahead that make looking up worth its step


def _knows_the_way_ahead(robot: Robot) -> bool:
    routes, state = robot.routes, robot.state
    cells = np.add(state[:2], np.outer(1 + np.arange(_STRAIGHT), HEADINGS[state.heading]))
    known = routes.is_free if robot.held else robot.map.seen.window(routes.first, routes.is_free.shape)
    return bool(known[routes.cells_of(cells * CELL)].all())


def _pitch_for(robot: Robot, motion: int, steps_left: float, highest: float) -> float:
    after, is_raised = robot.state.after(motion), robot.pitch < DOWNWARD - _SLACK
    if not robot.routes.is_known_free(after):
        return DOWNWARD if is_raised else robot.pitches[-1]
    # Looking up pushes what is held forwards, and so needs room.
    if is_raised and (
        not robot.can_see or (robot.held and not robot.routes.is_known_free(after.after(AHEAD)))
    ):
        return DOWNWARD
    if motion == AHEAD and robot.pitch < robot.survey_pitch - _SLACK:
        return robot.survey_pitch
    if motion == AHEAD and steps_left > _STRAIGHT and _knows_the_way_ahead(robot):
        return min(robot.pitch, max(highest, robot.survey_pitch))
    return robot.pitch


def step_towards(robot: Robot, goal: State, highest: float = DOWNWARD) -> Behaviour[None]:
    """One motion along the shortest route, or what it takes to see whether that motion is safe.

    On a straight and known stretch it looks up, as far as `highest`. A body with legs takes
    as much of the route as is known.
    """
    index, before = robot.routes.index(goal), robot.pitch
    # If the goal has just been cut off, a turn brings a new frame, and with it a new choice.
    path = robot.routes.path_to(goal) or [(RIGHT, robot.state.after(RIGHT))]
    robot.bound_for = robot.phase, goal
    if robot.body.legs:
        return (yield from drive_along(robot, path))
    motion, after = path[0]
    if (wanted := _pitch_for(robot, motion, robot.routes.costs[index], highest)) != before:
        yield from robot.tilt_to(wanted)
        if robot.pitch != before:
            return
    if robot.routes.is_known_free(after):
        yield from robot.make(motion)
    else:
        robot.avoid(after)
