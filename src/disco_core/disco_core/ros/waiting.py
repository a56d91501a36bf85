"""Serving and calling actions on a single-threaded executor, without blocking it."""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from disco_core.errors import GraphError
from disco_core.ros.runtime import every

PATIENCE = 120.0  # seconds; a node's first frame includes compiling its kernels
RESULT_LIFE = 10  # seconds; the default would keep a quarter of an hour of goals
ASK_AGAIN = 3.0  # seconds after which what is awaited may have been lost
_ONCE_STARTED = 20.0  # seconds for a node that has answered before to take up a request
_POLL = 0.05
SELDOM = 0.25  # the period of a waiter that is woken for all but timeouts


class Silence(GraphError):
    """Another node did not answer. The message names what is missing."""


def _check(is_served: Callable[[], bool], what: str) -> None:
    if not is_served():
        raise Silence(f"the node that serves {what} has gone")


class Pending:
    """An accepted goal. It asks for the result anew at times, or a server's restart would go unnoticed."""

    def __init__(
        self, client: ActionClient, goal: Any, what: str, on_answer: Callable[[], None] = lambda: None
    ) -> None:
        self._client, self._goal, self._what, self._on_answer = client, goal, what, on_answer
        self._answer: Any = None
        self._ask()

    def _ask(self) -> None:
        self._asked = time.monotonic()
        self._goal.get_result_async().add_done_callback(self._hear)

    def _hear(self, future: Future) -> None:
        self._answer = self._answer or future.result()
        self._on_answer()

    def cancel(self) -> None:
        if not self._answer:
            self._goal.cancel_goal_async()

    def result(self) -> Any:
        """None while it runs. Raises Silence if there will be none."""
        if not (answer := self._answer):
            _check(self._client.server_is_ready, self._what)
            if time.monotonic() > self._asked + ASK_AGAIN:
                self._ask()
            return None
        if answer.status == GoalStatus.STATUS_UNKNOWN:
            raise Silence(f"the node that serves {self._what} has lost the goal; was it restarted?")
        # A server that raises answers with a blank result, which must not pass for a success.
        if answer.status != GoalStatus.STATUS_SUCCEEDED and not answer.result.error_code:
            raise Silence(f"the node that serves {self._what} failed; see its log")
        return answer.result


class Waiter:
    """Lets one coroutine sleep until a condition holds, while the executor runs the node's callbacks."""

    def __init__(self, node: Node, period: float = _POLL) -> None:
        self.node = node
        self._alarm: Future | None = None
        self._has_answered = set[str]()
        every(node, period, self.wake)

    def wake(self, *_: Any) -> None:
        """Call it when the condition may have changed; else it is looked at once in each period."""
        if self._alarm and not self._alarm.done():
            self._alarm.set_result(None)

    async def until(
        self,
        holds: Callable[[], Any],
        what: Callable[[], str],
        patience: float = PATIENCE,
        when_late: Callable[[], None] = lambda: None,
    ) -> Any:
        """Gives the condition's value."""
        began = reminded = time.monotonic()
        while not (value := holds()):
            if (now := time.monotonic()) > began + patience:
                raise Silence(f"nothing came from {what()} for {patience:.0f} s")
            if now > reminded + ASK_AGAIN:
                reminded = now
                when_late()
            self._alarm = Future(executor=self.node.executor)
            await self._alarm
        return value

    def _patience_with(self, what: str) -> float:
        return _ONCE_STARTED if what in self._has_answered else PATIENCE

    async def result(self, future: Future, what: str, is_served: Callable[[], bool]) -> Any:
        future.add_done_callback(self.wake)
        await self.until(
            future.done, lambda: what, self._patience_with(what), partial(_check, is_served, what)
        )
        self._has_answered.add(what)
        return future.result()

    async def carry_out(
        self, client: ActionClient, goal: Any, what: str, on_behalf_of: Any, patience: float, **options: Any
    ) -> Any:
        """Sends the goal, and gives its result. If the goal that it serves is canceled, so is it."""
        await self.until(client.server_is_ready, lambda: what, self._patience_with(what))
        handle = await self.result(client.send_goal_async(goal, **options), what, client.server_is_ready)
        if not handle.accepted:
            raise Silence(f"{what} is busy with another goal")
        pending = Pending(client, handle, what, self.wake)
        try:
            await self.until(
                lambda: pending.result() or on_behalf_of.is_cancel_requested, lambda: what, patience
            )
        finally:
            pending.cancel()
        return await self.until(pending.result, lambda: what)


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
            goal_callback=lambda _: GoalResponse.REJECT if self._is_busy else GoalResponse.ACCEPT,
            handle_accepted_callback=self._begin,
            cancel_callback=self._cancel,
            result_timeout=RESULT_LIFE,
            callback_group=ReentrantCallbackGroup(),
        )

    def _begin(self, handle: Any) -> None:
        """rclpy never begins a goal whose client has gone, so accepting one must not make it busy."""
        self._is_busy = True
        handle.execute()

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
