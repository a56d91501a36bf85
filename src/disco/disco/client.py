"""Gives tasks to a running graph from Python."""

import time
from collections.abc import Callable, Sequence
from typing import Any, Self

import rclpy
from disco_interfaces.action import ExecuteTask
from disco_interfaces.srv import Judge, QueryMap
from rclpy.action import ActionClient
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from std_srvs.srv import SetBool, Trigger

from disco_core.errors import GraphError
from disco_core.records import BodyCapabilities, PerceptionCapabilities
from disco_core.ros import acting
from disco_core.ros.gathering import when_capable
from disco_core.ros.waiting import Pending
from disco_core.tasks import TaskParameters, TaskProgress, TaskRequest, TaskResult, Verdict

PATIENCE = 600.0  # seconds; a first start downloads the text encoder
_ANSWER = 10.0


class Client:
    """`watch` is called ten times a second or more while it waits, and may raise to end the wait."""

    def __init__(
        self, namespace: str = "", watch: Callable[[], None] = lambda: None, judge: str = "judge"
    ) -> None:
        self._watch, self._context = watch, Context()
        arguments = ["--ros-args", "--disable-external-lib-logs"]
        rclpy.init(
            args=arguments, context=self._context, signal_handler_options=rclpy.SignalHandlerOptions.NO
        )
        self.node = rclpy.create_node("client", namespace=namespace, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._tasks = ActionClient(self.node, ExecuteTask, "execute_task")
        self._confirm = self.node.create_client(SetBool, "confirm")
        self._judge, self._services = judge, dict[str, Any]()
        self._goal: Any = None
        self._is_canceled = False
        self._capabilities: list[tuple[BodyCapabilities, PerceptionCapabilities]] = []
        when_capable(self.node, lambda body, perception: self._capabilities.append((body, perception)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._goal:  # a robot must not be left driving
            self._executor.spin_until_future_complete(self._goal.cancel_goal_async(), timeout_sec=1)
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()

    def wait(self, holds: Callable[[], Any], what: str, patience: float) -> None:
        deadline = time.monotonic() + patience
        while not holds():
            self._watch()
            if time.monotonic() > deadline:
                raise GraphError(f"{what} did not answer in {patience:.0f} s; is the graph running?")
            self._executor.spin_once(timeout_sec=0.05)

    def pause(self, seconds: float) -> None:
        """Callbacks go on meanwhile."""
        end = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > end, "the clock", seconds + 1)

    def _answer(self, future: Any, what: str, patience: float = _ANSWER) -> Any:
        self.wait(future.done, what, patience)
        return future.result()

    def call(self, service: Any, name: str, /, patience: float = _ANSWER, **fields: Any) -> Any:
        if name not in self._services:
            self._services[name] = self.node.create_client(service, name)
        self.wait(self._services[name].service_is_ready, name, patience)
        return self._answer(self._services[name].call_async(service.Request(**fields)), name, patience)

    def trigger(self, name: str, patience: float = _ANSWER) -> Any:
        return self.call(Trigger, name, patience)

    def wait_until_ready(self, patience: float = PATIENCE) -> None:
        """The task node may be up before control, which could then still refuse its parameters."""
        control = self.node.resolve_topic_name("execute_subgoal/_action/status")
        self.wait(self._tasks.server_is_ready, "the task node", patience)
        self.wait(lambda: self.node.count_publishers(control), "the control node", patience)

    def capabilities(self, patience: float = PATIENCE) -> tuple[BodyCapabilities, PerceptionCapabilities]:
        self.wait(lambda: self._capabilities, "the bridge or perception", patience)
        return self._capabilities[0]

    def do(
        self,
        request: TaskRequest,
        on_progress: Callable[[TaskProgress], None] = lambda _: None,
        patience: float = PATIENCE,
    ) -> TaskResult:
        """Waits up to `patience` for the task node, then for as long as the task takes."""
        self.wait(self._tasks.server_is_ready, "the task node", patience)
        self._is_canceled = False
        sent = self._tasks.send_goal_async(
            acting.request_msg(request), lambda m: on_progress(acting.progress_of(m.feedback))
        )
        goal = self._answer(sent, "the task node")
        if not goal.accepted:
            raise GraphError("the robot is busy with another task; wait for it, or cancel it")
        self._goal, pending = goal, Pending(self._tasks, goal, "execute_task")
        if self._is_canceled:  # while it was on its way
            self.cancel()
        self.wait(pending.result, "the task node", float("inf"))
        self._goal = None
        return acting.task_result_of(pending.result())

    def cancel(self) -> None:
        """A robot stops at once, and a simulator after its current step."""
        self._is_canceled = True
        if goal := self._goal:
            self._goal = None
            goal.cancel_goal_async()

    def answer(self, is_yes: bool) -> None:
        """Whether to act on the predicted goal. It does not wait, so that a callback may call it."""
        self._confirm.call_async(SetBool.Request(data=is_yes))

    def places(self, words: str) -> list[Any]:
        """The map's Place messages, best first."""
        return self.call(QueryMap, "query_map", query=words).places

    def verdict(self, tasks: Sequence[TaskParameters]) -> Verdict:
        """The simulator's, on the latest task or chain. An ALFRED episode ignores `tasks` for its own."""
        response = self.call(Judge, self._judge, goals=list(map(acting.parameters_msg, tasks)))
        if response.error_msg:
            raise GraphError(response.error_msg)
        return acting.verdict_of(response)
