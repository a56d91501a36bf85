"""Opening and closing. One container is open at a time, and none is left open."""

import numpy as np

from disco_control.approach import approach, attempt, is_at_hand
from disco_control.instances import Instance
from disco_control.robot import Behaviour, Robot
from disco_control.routes import HEADINGS, State
from disco_core.commands import Touch
from disco_core.geometry import Array

_DEPTH = 0.55  # metres behind its front that count as its inside


def _extent_when_open(robot: Robot, container: Instance) -> Array:
    ahead = np.append(HEADINGS[robot.state.heading], 0)
    front = container.box.copy()
    front[:, ahead != 0] = container.box[int(ahead.sum() < 0), ahead != 0]
    corners = np.concatenate([container.box, front + ahead * _DEPTH, front - ahead * 0.36])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def open_up(robot: Robot, container: Instance, tries: int = 2, in_place: bool = False) -> Behaviour[bool]:
    """`in_place` is for one that was opened from this very stance a moment ago."""
    if robot.instances.opened is container:
        return True
    yield from close_up(robot)
    tried: list[State] = []
    for turn in range(tries):
        ready = in_place and turn == 0 and is_at_hand(robot, container)
        if not (ready or (yield from approach(robot, container, Touch.OPEN, tried))):
            return False
        # Set beforehand, since the very next frame shows it open.
        container.open_extent, robot.instances.opened = _extent_when_open(robot, container), container
        robot.terrain.door_opening()
        robot.phase = Touch.OPEN.value
        if (yield from robot.touch(Touch.OPEN, container)):
            return True
        _note_shut(robot, container)
    return False


def close_up(robot: Robot) -> Behaviour[bool]:
    if not (container := robot.instances.opened):
        return True
    closed = yield from attempt(robot, Touch.CLOSE, container)
    _note_shut(robot, container)
    return closed


def _note_shut(robot: Robot, container: Instance) -> None:
    container.open_extent = robot.instances.opened = None
    robot.terrain.door_closed()


def look_inside(robot: Robot, container: Instance) -> Behaviour[None]:
    """Tilts from its top to its bottom, if one view does not take in both."""
    camera, k = robot.latest.frame.camera, robot.latest.frame.intrinsics
    distance = float(np.linalg.norm(container.centre[:2] - camera[:2, 3])) + 0.1
    bottom, top = np.arctan2(camera[2, 3] - container.box[:, 2], distance)
    half_view = np.arctan(k.cy / k.fy) * 0.8
    misses_top, misses_bottom = top < robot.pitch - half_view, bottom > robot.pitch + half_view
    if misses_top:
        yield from robot.tilt_to(top + half_view)
    if misses_bottom:
        yield from robot.tilt_to(bottom - half_view)
