"""Closed-loop motion on odometry. Each generator gives one velocity for each tick, or raises."""

import math
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from disco_core.geometry import Array, floor_tolerance
from disco_robot_bridge.senses import Senses

_NEAR_ENOUGH, _SQUARE_ENOUGH = 0.02, 0.025  # metres and radians
_BRAKING, _TURN_BRAKING = 0.3, 0.9  # a second squared: gentle enough for any base
_STALL = 2.0  # seconds with no progress
_WATCHED = 1.5  # metres ahead; nearer, a low thing passes out of view
_BERTH = 0.02  # metres around the body
_OBSTACLE_POINTS = 12


class Halt(Exception):
    """The task cannot go on safely. The message says why."""


class Velocity(NamedTuple):
    ahead: float = 0.0
    turn: float = 0.0


def is_blocked(senses: Senses, distance: float) -> bool:
    """Whether the last depth image shows anything that the body would touch in going that far ahead."""
    sight, config = senses.sight, senses.config
    assert sight
    now = sight.drift @ senses.pose.matrix
    ahead, aside, up = ((sight.points - now[:3, 3]) @ now[:3, :3]).T
    is_swept = np.hypot(np.maximum(ahead - min(distance, _WATCHED), 0), aside) < config.radius + _BERTH
    is_solid = (up > floor_tolerance(ahead + 1)) & (up < config.height)
    return bool(np.count_nonzero(is_swept & is_solid & (ahead > 0)) >= _OBSTACLE_POINTS)


def check_the_way(senses: Senses, distance: float) -> None:
    if fault := senses.view_fault or "an obstacle is in the way" * is_blocked(senses, distance):
        raise Halt(fault)


class _Progress:
    def __init__(self, senses: Senses) -> None:
        self._senses, self._least, self._since = senses, math.inf, senses.clock()

    def check(self, left: float) -> None:
        config, now = self._senses.config, self._senses.clock()
        if left < self._least - 0.005:
            self._least, self._since = left, now
        elif now - self._since > _STALL + config.timeout:
            sent, other = ("Twist", "TwistStamped")[:: -1 if config.enable_stamped_cmd_vel else 1]
            raise Halt(
                f"the base does not follow the {sent} on {config.cmd_vel}; it may be stuck, or take {other}: "
                "see enable_stamped_cmd_vel"
            )


def turn_to(senses: Senses, yaw: float) -> Iterator[Velocity]:
    progress = _Progress(senses)
    while abs(left := senses.pose.turn_to(yaw)) > _SQUARE_ENOUGH:
        progress.check(abs(left))
        rate = min(senses.config.max_turn, math.sqrt(2 * _TURN_BRAKING * (abs(left) - _SQUARE_ENOUGH / 2)))
        yield Velocity(0.0, math.copysign(rate, left))


def drive_to(senses: Senses, goal: Array) -> Generator[Velocity, None, bool]:
    """In a straight line. It is False if the way is barred before it sets off, and halts if it is later."""
    if math.dist(senses.pose[:2], goal) < 2 * _NEAR_ENOUGH:
        return True
    yield from turn_to(senses, senses.pose.bearing_of(goal))
    if is_blocked(senses, math.dist(senses.pose[:2], goal)):
        return False
    progress, config = _Progress(senses), senses.config
    while True:
        gap, astray = math.dist(senses.pose[:2], goal), senses.pose.turn_to(senses.pose.bearing_of(goal))
        if (left := gap * math.cos(astray)) < _NEAR_ENOUGH:
            return True
        progress.check(gap)
        check_the_way(senses, left)
        speed = min(config.max_speed, math.sqrt(2 * _BRAKING * (left - _NEAR_ENOUGH / 2)))
        steering = float(np.clip(2 * astray, -config.max_turn, config.max_turn))
        yield Velocity(speed, steering * (gap > 0.1))
