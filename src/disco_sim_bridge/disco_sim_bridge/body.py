"""A simulator as the agent's body. Like a robot's driver, it knows only its commands and its frames."""

import itertools
import math
from collections.abc import Callable

from disco_core.commands import ActCode, ActResult, Command, Interact, Move, Tilt, Turn
from disco_core.geometry import Pose, Transform
from disco_core.records import BodyCapabilities, BodyState, Frame, Outcome
from disco_sim_bridge.alfred import rules
from disco_sim_bridge.alfred.referee import Referee, select
from disco_sim_bridge.alfred.rules import Motion
from disco_sim_bridge.outcome import OutcomeReader
from disco_sim_bridge.simulator import Simulator

_TILT = math.radians(rules.TILT_STEP)
_MOTIONS = (
    (Move, rules.MOVE_STEP, Motion.AHEAD),
    (Turn, rules.TURN_STEP, Motion.LEFT),
    (Turn, -rules.TURN_STEP, Motion.RIGHT),
    (Tilt, _TILT, Motion.DOWN),
    (Tilt, -_TILT, Motion.UP),
)


class SimulatedBody:
    def __init__(self, simulator: Simulator, clock: Callable[[], int] | None = None) -> None:
        self.simulator = simulator
        self.referee = Referee(simulator)
        self.capabilities = BodyCapabilities(
            body=simulator.name,
            move_step=rules.MOVE_STEP,
            turn_step=rules.TURN_STEP,
            pitches=tuple(map(math.radians, rules.PITCHES)),
            legs=False,
            reach=rules.REACH,
            radius=rules.BODY_RADIUS,
        )
        self.misread_outcomes = 0  # for the evaluator
        self._outcomes = OutcomeReader()
        self._clock = clock or itertools.count(1).__next__
        self._pose, self._pitch, self._held = Pose(), simulator.pitch, ""
        self.frame = self._take_frame(Outcome.NO_ACTION)

    def act(self, command: Command) -> ActResult:
        if self.referee.stop_reason:
            return ActResult(ActCode.STOPPED, self.referee.stop_reason, self.frame.stamp)
        if isinstance(command, Interact):
            if command.mask.shape != self.frame.color.shape[:2]:
                return ActResult(
                    ActCode.UNSUPPORTED, "the mask is not the size of the frame", self.frame.stamp
                )
            problem = self.referee.touch(command.verb, select(self.simulator, command.mask))
        elif motion := self._motion(command):
            problem = self.referee.move(motion)
        else:
            allowed = "0.25 m ahead, turns of 90 degrees, and tilts of 15 between -30 and 60"
            return ActResult(ActCode.UNSUPPORTED, f"ALFRED's rules allow only {allowed}", self.frame.stamp)
        worked = self._outcomes.worked(command, self.frame.color, self.simulator.view.color)
        self.misread_outcomes += worked == bool(problem)
        if worked:
            self._integrate(command)
        self.frame = self._take_frame(Outcome.SUCCEEDED if worked else Outcome.FAILED)
        return ActResult(
            *((ActCode.NONE, "") if worked else (ActCode.FAILED, "nothing changed")), self.frame.stamp
        )

    def _motion(self, command: Command) -> Motion | None:
        for kind, amount, motion in _MOTIONS:
            if isinstance(command, kind) and abs(command.amount - amount) < 0.005:
                in_range = kind is not Tilt or self._pitch + round(math.degrees(amount)) in rules.PITCHES
                return motion if in_range else None
        return None

    def _integrate(self, command: Command) -> None:
        match command:
            case Move():
                self._pose = self._pose.moved(rules.MOVE_STEP)
            case Turn(amount):
                self._pose = self._pose.turned(math.copysign(rules.TURN_STEP, amount))
            case Tilt(amount):
                self._pitch += round(math.copysign(rules.TILT_STEP, amount))
            case Interact():
                self._held = command.held_after

    def _take_frame(self, outcome: Outcome) -> Frame:
        pitch = math.radians(self._pitch)
        return Frame(
            self._clock(),
            self.simulator.view.color,
            rules.INTRINSICS,
            Transform.of_pose(self._pose),
            Transform.of_camera(rules.CAMERA_HEIGHT, pitch),
            BodyState(outcome, self._held, pitch),
        )
