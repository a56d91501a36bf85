"""Opening and closing. One container is open at a time, and none is left open, except on request."""

import numpy as np

from disco_control.approach import approach, attempt
from disco_control.instance import Instance
from disco_control.instances import DRAWER_TRAVEL
from disco_control.robot import Behaviour, Robot
from disco_core.commands import Touch
from disco_core.vocabulary import Affordance

_OPENING_SHOWS = 0.12  # of a container's pixels, which change if it is opened from the front
_ROUNDING = 0.13  # radians: half the way from one pitch to the next
_SQUARE_ON = 0.6


def open_up(robot: Robot, container: Instance, tries: int = 2, in_place: bool = False) -> Behaviour[bool]:
    """`in_place` is for one that was opened from this very stance a moment ago."""
    if container.is_open:
        return True
    yield from close_up(robot)
    if container.is_on:
        yield from attempt(robot, Touch.TOGGLE_OFF, container)
    while (yield from attempt(robot, Touch.OPEN, container, tries, in_place=in_place)):
        share, aside = robot.change
        is_shown = share > (_OPENING_SHOWS if aside < _SQUARE_ON else 0.5)
        if is_shown or container.slides_out or in_place or container.blind_headings:
            return True
        container.blind_headings = {robot.state.heading, (robot.state.heading + 2) % 4}  # that was its side
        yield from close_up(robot)
        container.anchor = None
    return False


def close_up(robot: Robot) -> Behaviour[bool]:
    if not (container := robot.instances.opened):
        return True
    closed = yield from attempt(robot, Touch.CLOSE, container)
    robot.instances.shut()  # even if it stuck, so that it is not tried for ever
    robot.terrain.door_closed()
    return closed


def leave_open(robot: Robot, container: Instance) -> Behaviour[bool]:
    if is_open := (yield from open_up(robot, container)):
        robot.instances.opened = None
    return is_open


def close(robot: Robot, container: Instance) -> Behaviour[bool]:
    """Whoever opened it. One that shows that it can be opened is shut already."""
    if container is not robot.instances.opened:
        yield from close_up(robot)
        if not container.is_open and Affordance.OPEN in container.affordances:
            return (yield from approach(robot, container, None, []))
        robot.instances.opened = container
    return (yield from close_up(robot))


def look_inside(robot: Robot, container: Instance) -> Behaviour[None]:
    """Tilts from its top to its bottom, if one view does not take in both."""
    camera, k = robot.latest.frame.camera, robot.latest.frame.intrinsics
    gap = np.linalg.norm(np.clip(camera[:2, 3], *container.box[:, :2]) - camera[:2, 3])
    distance = max(float(gap) + (-0.5 * DRAWER_TRAVEL if container.slides_out else 0.15), 0.1)
    bottom, top = np.arctan2(camera[2, 3] - container.box[:, 2], distance)
    half_view = np.arctan(k.cy / k.fy)
    misses_top, misses_bottom = top < robot.pitch - half_view, bottom > robot.pitch + half_view
    if misses_top:
        yield from robot.tilt_to(top + half_view - _ROUNDING)
    if misses_bottom:
        yield from robot.tilt_to(bottom - half_view + _ROUNDING)
