"""The task node: serves `execute_task` by sending subgoals to control."""

import math
from typing import Any

from disco_interfaces.action import ExecuteSubgoal, ExecuteTask
from rclpy.action import ActionClient
from rclpy.node import Node

from disco_core.errors import BadInput
from disco_core.records import ROBOT, BodyCapabilities, PerceptionCapabilities
from disco_core.ros import acting, sensing, topics
from disco_core.ros.health import start_heartbeat
from disco_core.ros.runtime import parameter, settings_of, spin
from disco_core.ros.waiting import OneAtATime, Silence, Waiter, when_capable
from disco_core.tasks import Code, Subgoal, SubgoalResult, TaskResult
from disco_task.interpreter import Interpreter, understand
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
        topics.BODY_STATE.subscribe(self, self._note_hand)
        self._waiter = Waiter(self)
        self._control = ActionClient(self, ExecuteSubgoal, _CONTROL)
        when_capable(self, self._start)

    def _note_hand(self, state: Any) -> None:
        self.memory.held = state.held

    def _note_body(self, message: Any) -> None:
        self.body = sensing.body_capabilities_of(message)

    def _start(self, body: BodyCapabilities, perception: PerceptionCapabilities) -> None:
        self.body, self.perception = body, perception
        topics.BODY_CAPABILITIES.subscribe(self, self._note_body)
        if body.body == ROBOT:
            start_heartbeat(self)
        self._server = OneAtATime(self._waiter, ExecuteTask, "execute_task", self._execute)
        self.get_logger().info("ready for goals on execute_task")

    async def _execute(self, handle: Any) -> ExecuteTask.Result:
        try:
            request = acting.request_of(handle.request)
            chain = understand(request, lambda: self.interpreter, self.memory.antecedents)
            plan = Plan(chain, self.body, self.perception, self.settings, self.memory)
        except BadInput as error:
            return acting.task_result_msg(TaskResult(Code.REFUSED, str(error)))
        while isinstance(step := plan.next(), Subgoal):
            handle.publish_feedback(acting.progress_msg(plan.progress()))
            try:
                plan.report(await self._delegate(step, plan, handle))
            except Silence as error:
                plan.report(SubgoalResult(Code.STOPPED, str(error)))
        return acting.task_result_msg(step)

    async def _delegate(self, subgoal: Subgoal, plan: Plan, handle: Any) -> SubgoalResult:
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
