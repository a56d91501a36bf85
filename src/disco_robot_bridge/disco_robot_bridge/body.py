"""A robot as the agent's body: one action at a time, a frame after each, and a stop whenever in doubt."""

import math
from dataclasses import replace

from disco_core.commands import ActCode, ActResult, Command
from disco_core.errors import BadInput
from disco_core.geometry import CELL
from disco_core.records import ROBOT, BodyCapabilities, BodyState, Outcome
from disco_robot_bridge.actions import TILTS, Action, Actions, Wish
from disco_robot_bridge.driving import Halt, Velocity
from disco_robot_bridge.images import BadFrame
from disco_robot_bridge.ports import Ports
from disco_robot_bridge.senses import DEPTH, ODOMETRY, Senses
from disco_robot_bridge.stream import Pace

TICK = 0.02  # seconds
NODES = ("task", "control", "mapping", "perception", "watchdog")
_BRAKING = 0.4  # seconds of zero velocity after a motion; then cmd_vel is left to others
_AT_REST = 4  # times the timeout, for which an input may be silent while the base stands still
_STOP_HOLDS = 1.0  # seconds in which a stop outranks a new task, which may have been sent before it
_ANSWER = 120.0  # seconds for the agent to take in a frame
_QUICK = 0.7  # seconds for it to do so, under which it also gets frames on the way


class RobotBody:
    def __init__(self, senses: Senses, ports: Ports) -> None:
        self.senses, self._ports, self._actions = senses, ports, Actions(senses, ports)
        self.result: ActResult | None = None  # of the last action, once it has ended
        self.halted = ""  # why it takes no action until the next task
        self.stamp = 0  # of the last frame that was sent
        self._is_answered, self._answer_time = True, 0.0  # by control, and in how many seconds
        self._action: Action[ActResult] | None = None
        self._pace, self._pitches = Pace(), tuple[float, ...]()
        self._last_tick, self._brake_until = senses.clock(), 0.0
        self._is_driving, self._deadline = False, math.inf

    def capabilities(self, has_arm: bool) -> BodyCapabilities | None:
        """None until it has seen something."""
        config, frame = self.senses.config, self.senses.stream.map_frame
        if not self._pitches:
            return None
        return BodyCapabilities(
            body=ROBOT,
            move_step=CELL,
            turn_step=math.pi / 2,
            pitches=self._pitches,
            legs=True,
            reach=config.reach,
            radius=config.radius,
            has_arm=has_arm,
            senses_depth=True,
            height=config.height,
            start_clearance=config.start_clearance,
            map_frame=frame,
            is_localised=frame != self.senses.odom_frame,
        )

    def note_answer(self, stamp: int) -> None:
        """Control has taken in the frame of that stamp."""
        if stamp == self.stamp and not self._is_answered:
            self._is_answered, self._answer_time = True, self.senses.silence("frame")

    def begin_task(self) -> None:
        if self.senses.silence("stop") > _STOP_HOLDS:
            self.halted, self._deadline = "", self.senses.clock() + self.senses.config.task_time

    def stop(self) -> None:
        """By the stop topic."""
        self.senses.hear("stop")
        self.halt("it was told to stop")

    def start(self, command: Command) -> None:
        """`result` is set when it has ended."""
        self.result, self._action = None, self._act(command)
        if self.halted or not self.stamp:
            self.halt(self.halted or self.senses.color_fault or self.senses.fault(DEPTH))

    def halt(self, reason: str) -> None:
        self.halted = self.halted or reason
        if self._action:
            self._cancel_errand()
            self._end(ActResult(ActCode.STOPPED, reason, self.stamp))

    def tick(self) -> None:
        senses, now = self.senses, self.senses.clock()
        if self._is_driving and now - self._last_tick > senses.config.timeout:
            self.halt("the bridge itself was held up")
        if self._action and now > self._deadline:
            self.halt(f"it has taken {senses.config.task_time:.0f} s, which is all that task_time allows")
        self._last_tick = now
        if sight := senses.look():
            self._pitches = self._pitches or (TILTS if senses.config.tilt_joint else (sight.shot.pitch,))
        if self._action:
            self._step(self._action)
        if not self._is_driving and now < self._brake_until:
            self._ports.drive(Velocity())
        if sight:
            self._ports.send_depth(sight)
            # An action's own frame must not have to wait for a slow detector.
            is_free = not self._action or (self._is_driving and self._answer_time < _QUICK)
            if is_free and self._is_answered and self._pace.is_due(sight.shot):
                self._send_frame(Outcome.NO_ACTION)

    def _step(self, action: Action[ActResult]) -> None:
        senses, timeout = self.senses, self.senses.config.timeout
        quietest = max((ODOMETRY, DEPTH, *NODES), key=senses.silence)
        is_in_doubt = senses.silence(quietest) > timeout / 3
        try:
            wish = Velocity() if self._is_driving and is_in_doubt else next(action)
        except StopIteration as stop:
            return self._end(stop.value)
        except BadInput as error:
            return self._end(ActResult(ActCode.UNSUPPORTED, str(error), self.stamp))
        except Halt as error:
            return self.halt(str(error))
        if senses.silence(quietest) > timeout * (_AT_REST if wish == Wish.WAIT else 1):
            return self.halt(senses.fault(quietest))
        if wish == Wish.WAIT:
            return self._brake()
        self._is_driving = True
        if is_in_doubt:
            self._cancel_errand()
            wish = Velocity()
        return self._ports.drive(wish if isinstance(wish, Velocity) else None)

    def _act(self, command: Command) -> Action[ActResult]:
        problem = yield from self._actions.carry_out(command)
        yield from self._actions.until(lambda: self._is_answered, "perception did not answer", _ANSWER)
        for _ in range(10):
            yield from self._actions.fresh_sight()
            if not (fault := self._send_frame(Outcome.FAILED if problem else Outcome.SUCCEEDED)):
                return ActResult(ActCode.FAILED if problem else ActCode.NONE, problem, self.stamp)
        raise Halt(fault)

    def _send_frame(self, outcome: Outcome) -> str:
        """Gives why it could not."""
        sight = self.senses.sight
        assert sight
        try:
            frame = sight.frame(self.senses.config.radius)
        except BadFrame as error:
            self.senses.color_fault = str(error)
            return str(error)
        self.senses.color_fault = ""
        self._pace.done(sight.shot)
        self.stamp = max(frame.stamp, self.stamp + 1)  # even if the robot's clock has gone back
        self._is_answered = False
        self.senses.hear("frame")
        pitch = self._actions.pitch if len(self._pitches) > 1 else self._pitches[0]
        self._ports.send_frame(
            replace(frame, stamp=self.stamp, body=BodyState(outcome, self._actions.held, pitch))
        )
        return ""

    def _cancel_errand(self) -> None:
        errand, self._actions.errand = self._actions.errand, None
        if errand and not errand.ending:
            errand.cancel()

    def _brake(self) -> None:
        if self._is_driving:
            self._is_driving, self._brake_until = False, self.senses.clock() + _BRAKING
            self._ports.drive(Velocity())

    def _end(self, result: ActResult) -> None:
        self._brake()
        self.result, self._action = result, None
