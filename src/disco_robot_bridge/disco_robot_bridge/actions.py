"""What each command does on a robot. An action is a generator that is stepped at each tick."""

import math
from collections.abc import Callable, Generator
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from disco_core.commands import Command, Interact, Leg, Move, Tilt, Turn
from disco_core.errors import BadInput
from disco_core.geometry import Array, Pose
from disco_robot_bridge.driving import Halt, Velocity, check_the_way, drive_to, turn_to
from disco_robot_bridge.ports import Ending, Errand, Ports
from disco_robot_bridge.senses import Senses, Sight

TILTS = tuple(math.radians(degrees) for degrees in range(0, 61, 15))
MAX_LEG = 200.0  # metres
_LONG_LEG = 0.75  # metres; Nav2 takes a goal within 0.25 m for reached, so it gets only longer legs
_NAV2_SLACK = 0.6  # metres from its goal, past which Nav2's success is not believed
_ARM_PATIENCE, _TILT_PATIENCE = 600.0, 10.0  # seconds
_TILTED = 0.13  # radians from the pitch that was asked for
_BARRED = "the way is barred"


class Wish(Enum):
    """What an action may want of a tick, besides a velocity."""

    WAIT = auto()
    NAV2 = auto()  # which has the base


type Action[T] = Generator[Velocity | Wish, None, T]


class Actions:
    """Each gives why it failed, or an empty string. It may raise BadInput before it starts, and Halt."""

    def __init__(self, senses: Senses, ports: Ports) -> None:
        self._senses, self._ports, self._config = senses, ports, senses.config
        self.errand: Errand | None = None
        self.held = ""

    @property
    def _sight(self) -> Sight:
        assert self._senses.sight
        return self._senses.sight

    @property
    def pitch(self) -> float:
        """The nearest of those that it can tilt to."""
        return min(TILTS, key=lambda pitch: abs(pitch - self._sight.shot.pitch))

    def until(self, holds: Callable[[], object], what: str, patience: float) -> Action[None]:
        deadline = self._senses.clock() + patience
        while not holds():
            if self._senses.clock() > deadline:
                raise Halt(f"{what} in {patience:.0f} s")
            yield Wish.WAIT

    def fresh_sight(self) -> Action[None]:
        """One that was taken at rest."""
        senses = self._senses
        yield from self.until(
            lambda: abs(senses.speed) < 0.02 and abs(senses.turn_rate) < 0.05, "the base did not stop", 5
        )
        stamp = senses.pose_stamp
        yield from self.until(lambda: self._sight.shot.stamp >= stamp, "no later image came", 5)

    def carry_out(self, command: Command) -> Action[str]:
        pose = self._senses.pose
        match command:
            case Move(amount) if 0 <= amount <= MAX_LEG:
                return (
                    "" if (yield from drive_to(self._senses, np.array(pose.moved(amount)[:2]))) else _BARRED
                )
            case Turn(amount) if abs(amount) <= math.pi + 1e-6:
                yield from turn_to(self._senses, pose.yaw + amount)
                return ""
            case Tilt(amount) if self._config.tilt_joint and -0.01 < self.pitch + amount < TILTS[-1] + 0.01:
                return (yield from self._tilt(self.pitch + amount))
            case Leg(waypoints, facing) if (
                waypoints and math.isfinite(facing) and self._length(command) <= MAX_LEG
            ):
                return (yield from self._leg(command))
            case Interact(point=point) if np.isfinite(point).all():
                return (yield from self._interact(command))
        raise BadInput(
            f"the robot drives ahead up to {MAX_LEG:.0f} m, turns up to half a circle, and tilts from 0 "
            "to 60 degrees if it has a tilt_joint"
        )

    def _length(self, leg: Leg) -> float:
        places = np.array([(*self._sight.base[:2], 0), *leg.waypoints])[:, :2]
        return float(np.linalg.norm(np.diff(places, axis=0), axis=1).sum())

    def _in_odom(self, pose: Pose) -> Pose:
        """Motions run on odometry, which never jumps."""
        return Pose.of(np.linalg.inv(self._sight.drift) @ pose.matrix)

    def _leg(self, leg: Leg) -> Action[str]:
        places: list[Array] = [np.array(it[:2]) for it in leg.waypoints]
        end = Pose(*leg.waypoints[-1][:2], leg.facing)
        if self._config.nav2 and self._length(leg) > _LONG_LEG:
            yield from self._by_nav2(end)
            places = places[-1:]
        for place in places:
            if not (yield from drive_to(self._senses, np.array(self._in_odom(Pose(*place))[:2]))):
                return _BARRED
        yield from turn_to(self._senses, self._in_odom(end).yaw)
        return ""

    def _by_nav2(self, goal: Pose) -> Action[None]:
        senses, errand = self._senses, None
        while errand is None or self.errand is not errand:  # it is taken away when the body brakes
            yield Velocity()  # which waits until the inputs are fresh
            self.errand = errand = self._ports.navigate(goal, senses.stream.map_frame)
            while self.errand is errand and not errand.ending:
                if senses.speed > 0.03:
                    check_the_way(senses, 0.05 + 0.6 * senses.speed)
                yield Wish.NAV2
        if (
            errand.ending != Ending.DONE
        ):  # it may know of glass or a keep-out zone, so we do not try ourselves
            raise Halt(f"Nav2: {errand.message}")
        yield from self.fresh_sight()
        if (gap := math.dist(self._sight.base[:2], goal[:2])) > _NAV2_SLACK:
            raise Halt(f"Nav2 stopped {gap:.1f} m from its goal")

    def _finished(self, errand: Errand, who: str, patience: float) -> Action[str]:
        self.errand = errand
        yield from self.until(lambda: errand.ending, f"{who} did not finish", patience)
        if errand.ending in (Ending.REFUSED, Ending.CANCELED):
            raise Halt(f"{who}: {errand.message}")
        return f"{who}: {errand.message}" * (errand.ending == Ending.FAILED)

    def _tilt(self, pitch: float) -> Action[str]:
        errand = self._ports.tilt(pitch * self._config.tilt_sign)
        if problem := (yield from self._finished(errand, "the head", _TILT_PATIENCE)):
            return problem
        yield from self.until(
            lambda: abs(self._sight.shot.pitch - pitch) < _TILTED,
            "check tilt_sign: TF did not show the pitch that was asked for",
            3,
        )
        return ""

    def _interact(self, command: Interact) -> Action[str]:
        x, y, z, _ = (np.linalg.inv(self._sight.base.matrix) @ (*command.point, 1)).tolist()
        errand = self._ports.manipulate(replace(command, point=(x, y, z)), self._senses.base_frame)
        if not (problem := (yield from self._finished(errand, "the arm", _ARM_PATIENCE))):
            self.held = command.held_after
        return problem
