"""The control node: serves `execute_subgoal` by calling `act`, in lock step with the map."""

from typing import Any

from disco_interfaces.action import Act, ExecuteSubgoal
from rclpy.action import ActionClient
from rclpy.node import Node
from std_srvs.srv import Empty

from disco_control.controller import Controller
from disco_control.fine.policy import policy_file, policy_for
from disco_control.generator.policy import generator_for
from disco_core.commands import ActResult, Command, Turn
from disco_core.errors import BadInput
from disco_core.records import ROBOT, BodyCapabilities, Observation, PerceptionCapabilities, stamp_of
from disco_core.ros import acting, sensing, topics
from disco_core.ros.gathering import SameStamp, when_capable
from disco_core.ros.health import start_heartbeat
from disco_core.ros.runtime import parameter, settings_of, spin
from disco_core.ros.waiting import PATIENCE, SELDOM, OneAtATime, Silence, Waiter
from disco_core.tasks import Code, SubgoalResult

_LONGEST_LEG = 1800.0  # seconds


class ControlNode(Node):
    controller: Controller

    def __init__(self, **options: Any) -> None:
        super().__init__("control", **options)
        self.settings, self.seed = settings_of(self), parameter(self, "seed", 0, "of the random walk")
        self._body = parameter(
            self, "sim", "embedded", "the body, which the policy must have been trained for"
        )
        self.policy = policy_for(
            self.settings,
            policy_file(
                self.settings,
                parameter(self, "policy", "", "a file from `disco train fine-policy`"),
                parameter(self, "weights", "", "perception's; a folder of the paper's holds a policy too"),
            ),
            self._body,
        )
        weights = parameter(self, "action_generator", "", "a file from `disco train action-generator`")
        self.generator = generator_for(self.settings, weights)
        self._waiter = Waiter(self, SELDOM)
        self._act = ActionClient(self, Act, "act")
        self._begin_task = self.create_client(Empty, "begin_task")  # a bridge need not offer these two
        self._repeat_frame = self.create_client(Empty, "repeat_frame")
        self._intents = topics.INTENT.publisher(self)
        self._observed, self._generation = 0, 0  # the stamp of the last observation, and of which map
        self._due = 1  # the stamp of the frame that followed the last action
        when_capable(self, self._start, self._note_body)

    def _start(self, body: BodyCapabilities, perception: PerceptionCapabilities) -> None:
        self.controller = Controller(body, perception, self.settings, self.seed, self.policy, self.generator)
        self._note_body(body)
        inputs = (topics.DETECTIONS, topics.DEPTH, topics.SEMANTIC_MAP, *topics.FRAME)
        self._inputs = SameStamp(self, inputs, self._observe)
        self._server = OneAtATime(self._waiter, ExecuteSubgoal, "execute_subgoal", self._execute)
        if body.body == ROBOT:
            start_heartbeat(self, lambda: self._observed)

    def _note_body(self, body: BodyCapabilities) -> None:
        if body.body != self._body:  # or a simulated task could move a real robot
            raise BadInput(
                f"control was started for {self._body}, but a bridge in its namespace is for {body.body}; "
                "give each graph a namespace of its own"
            )
        self.controller.robot.body = body

    def _observe(self, detections: Any, depth: Any, window: Any, *frame_messages: Any) -> None:
        if (stamp_of(window), window.generation) == (self._observed, self._generation):
            return  # a repeat must not count twice
        frame, self._generation = sensing.frame_of(*frame_messages), window.generation
        self.controller.observe(
            Observation(
                frame, sensing.detections_of(detections), sensing.image_of(depth), sensing.window_of(window)
            )
        )
        self._observed = frame.stamp
        self._waiter.wake()

    async def _observation(self) -> None:
        def ask_again() -> None:
            self._inputs.check_publishers()
            if self._repeat_frame.service_is_ready():
                self._repeat_frame.call_async(Empty.Request())

        await self._waiter.until(
            lambda: self._observed >= self._due, lambda: self._inputs.missing(self._due), when_late=ask_again
        )

    async def _send(self, command: Command, handle: Any) -> ActResult:
        goal = acting.command_msg(command, self._observed)
        patience = _LONGEST_LEG if self.controller.robot.body.legs else PATIENCE
        return acting.act_result_of(await self._waiter.carry_out(self._act, goal, "act", handle, patience))

    async def _execute(self, handle: Any) -> ExecuteSubgoal.Result:
        try:
            result = await self._drive(handle)
        except BadInput as error:
            result = SubgoalResult(Code.REFUSED, str(error))
        except Silence as error:
            result = SubgoalResult(Code.STOPPED, str(error), steps=self.controller.steps)
        return acting.subgoal_result_msg(result)

    async def _drive(self, handle: Any) -> SubgoalResult:
        controller = self.controller
        controller.start(acting.subgoal_of(handle.request))
        # At once, or it could undo a stop that came after the task.
        if handle.request.begins_task and (is_served := self._begin_task.service_is_ready)():
            await self._waiter.result(self._begin_task.call_async(Empty.Request()), "begin_task", is_served)
        if handle.request.begins_task and self._body != ROBOT:
            # A turn of nothing is no step, but its answer names the latest frame, even of a new bridge.
            self._due = (await self._send(Turn(0.0), handle)).stamp
        await self._observation()
        while not isinstance(command := controller.next(), SubgoalResult):
            if handle.is_cancel_requested:
                return controller.interrupt(Code.CANCELED, "it was canceled")
            if self._intents.get_subscription_count():
                self._intents.publish(
                    acting.intent_msg(controller.intent(command), controller.robot.body.map_frame)
                )
            acted = await self._send(command, handle)
            if not acted.attempted:
                code = Code.CANCELED if handle.is_cancel_requested else Code.STOPPED
                return controller.interrupt(code, acted.message)
            handle.publish_feedback(
                ExecuteSubgoal.Feedback(phase=controller.robot.phase, steps=controller.steps)
            )
            self._due = acted.stamp
            await self._observation()
        return command


def main() -> None:
    spin(ControlNode, in_lock_step=True)
