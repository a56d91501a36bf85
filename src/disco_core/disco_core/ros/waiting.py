"""Waiting without blocking: for messages of one stamp, and inside an action on a single-threaded executor."""

import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from disco_core.errors import GraphError
from disco_core.records import BodyCapabilities, PerceptionCapabilities, stamp_of
from disco_core.ros.runtime import every
from disco_core.ros.sensing import body_capabilities_of, perception_capabilities_of
from disco_core.ros.topics import BODY_CAPABILITIES, PERCEPTION_CAPABILITIES, Topic

PATIENCE = 120.0  # seconds; a node's first frame includes compiling its kernels
RESULT_LIFE = 10  # seconds; the default would keep a quarter of an hour of steps
_POLL = 0.05


class Silence(GraphError):
    """Another node did not answer. The message names what is missing."""


def result_in(answer: Any, what: str) -> Any:
    """A server that raises answers with a blank result, which must not pass for a success."""
    if answer.status != GoalStatus.STATUS_SUCCEEDED and not answer.result.error_code:
        raise Silence(f"the node that serves {what} failed; see its log")
    return answer.result


class SameStamp:
    """Calls back with one message of each topic, once all bear the same stamp. Older ones are dropped."""

    def __init__(self, node: Node, topics: Sequence[Topic], callback: Callable[..., None]) -> None:
        self._topics, self._callback = topics, callback
        self._stamps: list[int | None] = [None] * len(topics)
        self._messages: list[Any] = [None] * len(topics)
        for index, topic in enumerate(topics):
            topic.subscribe(node, partial(self._receive, index))

    def missing(self, stamp: int) -> str:
        """The topics that have not yet brought that stamp."""
        late = (
            t.name for t, last in zip(self._topics, self._stamps, strict=True) if last is None or last < stamp
        )
        return ", ".join(late)

    def _receive(self, index: int, message: Any) -> None:
        self._stamps[index], self._messages[index] = stamp_of(message), message
        if len(set(self._stamps)) == 1:
            self._callback(*self._messages)


class Waiter:
    """Lets one coroutine sleep until a condition holds, while the executor runs the node's callbacks."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self._alarm: Future | None = None
        every(node, _POLL, self.wake)

    def wake(self, *_: Any) -> None:
        """Call it when the condition may have changed; else it is looked at twenty times a second."""
        if self._alarm and not self._alarm.done():
            self._alarm.set_result(None)

    async def until(
        self, holds: Callable[[], Any], what: Callable[[], str], patience: float = PATIENCE
    ) -> None:
        deadline = time.monotonic() + patience
        while not holds():
            if time.monotonic() > deadline:
                raise Silence(f"nothing came from {what()} for {patience:.0f} s")
            self._alarm = Future(executor=self.node.executor)
            await self._alarm

    async def result(self, future: Future, what: str, patience: float = PATIENCE) -> Any:
        future.add_done_callback(self.wake)
        await self.until(future.done, lambda: what, patience)
        return future.result()

    async def send(self, client: ActionClient, goal: Any, what: str, **options: Any) -> Any:
        """The handle of the accepted goal."""
        await self.until(client.server_is_ready, lambda: what)
        handle = await self.result(client.send_goal_async(goal, **options), what)
        if not handle.accepted:
            raise Silence(f"{what} is busy with another goal")
        return handle

    async def outcome(
        self, client: ActionClient, goal: Any, on_behalf_of: Any, what: str, patience: float
    ) -> Any:
        """The result of an accepted goal. If the goal that it serves is canceled, so is it."""
        future = goal.get_result_async()
        future.add_done_callback(self.wake)
        try:
            await self.until(
                lambda: future.done() or on_behalf_of.is_cancel_requested or not client.server_is_ready(),
                lambda: what,
                patience,
            )
        finally:
            if not future.done():
                goal.cancel_goal_async()
        if not (future.done() or client.server_is_ready()):
            raise Silence(f"the node that serves {what} has gone")
        return result_in(await self.result(future, what), what)


class OneAtATime:
    """An action server that refuses a second goal while one runs. Results have an `error_code`."""

    def __init__(
        self, waiter: Waiter, action: Any, name: str, execute: Callable[[Any], Awaitable[Any]]
    ) -> None:
        """A cancel wakes the waiter."""
        self._waiter, self._execute, self._is_busy = waiter, execute, False
        self.server = ActionServer(
            waiter.node,
            action,
            name,
            self._run,
            goal_callback=self._admit,
            cancel_callback=self._cancel,
            result_timeout=RESULT_LIFE,
            callback_group=ReentrantCallbackGroup(),
        )

    def _admit(self, _: Any) -> GoalResponse:
        if self._is_busy:
            return GoalResponse.REJECT
        self._is_busy = True
        return GoalResponse.ACCEPT

    def _cancel(self, _: Any) -> CancelResponse:
        self._waiter.wake()
        return CancelResponse.ACCEPT

    async def _run(self, handle: Any) -> Any:
        try:
            result = await self._execute(handle)
        finally:
            self._is_busy = False
        if not result.error_code:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return result


def when_capable(
    node: Node,
    callback: Callable[[BodyCapabilities, PerceptionCapabilities], None],
    on_change: Callable[[BodyCapabilities], None] = lambda _: None,
) -> None:
    """Calls back once, when the bridge and perception have both said what they can do.

    After that, an arm may still come or go.
    """
    heard: dict[Topic, Any] = {}

    def hear(topic: Topic, message: Any) -> None:
        had_begun, heard[topic] = len(heard) == 2, message
        if had_begun:
            on_change(body_capabilities_of(heard[BODY_CAPABILITIES]))
        elif len(heard) == 2:
            body, perception = heard[BODY_CAPABILITIES], heard[PERCEPTION_CAPABILITIES]
            callback(body_capabilities_of(body), perception_capabilities_of(perception))

    for topic in (BODY_CAPABILITIES, PERCEPTION_CAPABILITIES):
        topic.subscribe(node, partial(hear, topic))
