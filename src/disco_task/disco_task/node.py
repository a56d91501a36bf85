"""The task node: serves `execute_task` by sending subgoals to control."""

import math
from typing import Any

from disco_interfaces.action import ExecuteSubgoal, ExecuteTask
from rclpy.action import ActionClient
from rclpy.node import Node

from disco_core.errors import BadInput
from disco_core.geometry import Transform
from disco_core.intents import TaskState
from disco_core.records import ROBOT, VIEW_FRAME, BodyCapabilities, PerceptionCapabilities, nanoseconds
from disco_core.ros import acting, sensing, topics
from disco_core.ros.health import start_heartbeat
from disco_core.ros.runtime import parameter, settings_of, spin
from disco_core.ros.waiting import OneAtATime, Silence, Waiter, when_capable
from disco_core.tasks import Code, Subgoal, SubgoalResult, TaskRequest, TaskResult
from disco_task.errand import Errand
from disco_task.interpreter import Interpreter, understand
from disco_task.language import MAX_SENTENCE
from disco_task.memory import Memory
from disco_task.parser import Parser
from disco_task.planner import Plan

_CONTROL = "execute_subgoal"


class TaskNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("task", **options)
        self.settings = settings_of(self)
        weights = parameter(self, "parser", "", "a file from `disco train parser`; empty for the shipped one")
        self.interpreter, self.memory = Interpreter(Parser.load(weights)), Memory()
        self._states, self._stamp = topics.TASK_STATE.publisher(self), 0
        topics.BODY_STATE.subscribe(self, self._note_hand)
        self._waiter = Waiter(self)
        self._control = ActionClient(self, ExecuteSubgoal, _CONTROL)
        when_capable(self, self._start)

    def _note_hand(self, state: Any) -> None:
        self.memory.held, self._stamp = state.held, max(self._stamp, nanoseconds(state.header.stamp))

    def _note_body(self, message: Any) -> None:
        self.body = sensing.body_capabilities_of(message)

    def _start(self, body: BodyCapabilities, perception: PerceptionCapabilities) -> None:
        self.body, self.perception = body, perception
        topics.BODY_CAPABILITIES.subscribe(self, self._note_body)
        if body.body == ROBOT:
            start_heartbeat(self)
        self._server = OneAtATime(self._waiter, ExecuteTask, "execute_task", self._execute)
        self._own = ActionClient(self, ExecuteTask, "execute_task")
        topics.GOAL_POSE.subscribe(self, self._go_to)
        self.get_logger().info("ready for goals on execute_task")

    def _go_to(self, goal: Any) -> None:
        """From rviz. It becomes a task, so that it is rejected while another runs."""
        if goal.header.frame_id not in (self.body.map_frame, VIEW_FRAME):
            self.get_logger().warning(
                f"a goal pose must be in {self.body.map_frame}, not {goal.header.frame_id!r}"
            )
            return
        at, q = goal.pose.position, goal.pose.orientation
        place = Transform((at.x, at.y, 0.0), (q.x, q.y, q.z, q.w)).pose
        self._own.send_goal_async(acting.request_msg(TaskRequest(place=place)))

    def _plan(self, request: TaskRequest) -> Plan | Errand:
        if request.place:
            return Errand(request.place)
        chain = understand(request, lambda: self.interpreter, self.memory.antecedents)
        return Plan(chain, self.body, self.perception, self.settings, self.memory)

    async def _execute(self, handle: Any) -> ExecuteTask.Result:
        def tell(*state: Any) -> None:
            sentence = handle.request.sentence[:MAX_SENTENCE]
            self._states.publish(acting.task_state_msg(TaskState(self._stamp, sentence, *state)))

        try:
            plan = self._plan(acting.request_of(handle.request))
        except BadInput as error:
            tell((), 0, True, str(error))
            return acting.task_result_msg(TaskResult(Code.REFUSED, str(error)))
        while isinstance(step := plan.next(), Subgoal):
            handle.publish_feedback(acting.progress_msg(plan.progress()))
            tell(plan.subgoals, plan.current)
            try:
                outcome = await self._delegate(step, plan, handle)
            except Silence as error:
                outcome = SubgoalResult(Code.STOPPED, str(error))
            self._stamp = max(self._stamp, outcome.map_stamp)
            plan.report(outcome)
        tell(plan.subgoals, plan.current, True, step.message)
        return acting.task_result_msg(step)

    async def _delegate(self, subgoal: Subgoal, plan: Plan | Errand, handle: Any) -> SubgoalResult:
        if handle.is_cancel_requested:
            return SubgoalResult(Code.CANCELED, "it was canceled")

        def relay(message: Any) -> None:
            if is_running:
                handle.publish_feedback(
                    acting.progress_msg(plan.progress(message.feedback.phase, message.feedback.steps))
                )

        is_running = True
        try:
            action = await self._waiter.send(
                self._control, acting.subgoal_msg(subgoal), _CONTROL, feedback_callback=relay
            )
            # A subgoal may take any time: control gives up by itself when its inputs fall silent.
            result = await self._waiter.outcome(self._control, action, handle, _CONTROL, math.inf)
        finally:
            is_running = False
        return acting.subgoal_result_of(result)


def main() -> None:
    spin(TaskNode)
