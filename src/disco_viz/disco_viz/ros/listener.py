"""Gathers each step's messages. A viewer may fall behind the robot, but misses none of them."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial
from typing import Any

from rclpy.node import Node

from disco_core.records import stamp_of
from disco_core.ros import topics
from disco_core.ros.topics import Topic

STEP = (*topics.FRAME, topics.DETECTIONS, topics.DEPTH, topics.SEMANTIC_MAP)
NEWS = (topics.TASK_STATE, topics.INTENT, topics.PREDICTED_GOAL, topics.MAP)
_BACKLOG = 1000  # messages of each topic: all the steps of one task
_SETTLING = 0.25  # seconds for which the latest step waits for what the robot makes of it


class Listener:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._parts: dict[int, dict[Topic, Any]] = defaultdict(dict)
        self._steps, self._news = deque[dict[Topic, Any]](), list[tuple[Topic, Any]]()
        self._arrived = 0.0
        self.stamp = 0  # of the latest whole step
        self._subscriptions = [
            topic._replace(depth=_BACKLOG).subscribe(node, partial(self._hear, topic))
            for topic in STEP + NEWS
        ]

    @property
    def is_idle(self) -> bool:
        return not self._steps

    def _hear(self, topic: Topic, message: Any) -> None:
        stamp = stamp_of(message)
        if topic in NEWS or (topic == topics.SEMANTIC_MAP and stamp <= self.stamp):  # a map was loaded
            self._news.append((topic, message))
            return
        self._parts[stamp][topic] = message
        if len(self._parts[stamp]) == len(STEP):
            self._steps.append(self._parts[stamp])
            self.stamp, self._arrived = stamp, time.monotonic()
            for older in [it for it in self._parts if it <= stamp]:
                del self._parts[older]

    def take(self, is_over: bool = False) -> Iterator[tuple[dict[Topic, Any], list[tuple[Topic, Any]]]]:
        """Each step that is ready, with the news up to it. The step is empty for news that came later."""
        while self._steps and (
            len(self._steps) > 1 or is_over or time.monotonic() > self._arrived + _SETTLING
        ):
            step = self._steps.popleft()
            yield step, self._news_until(stamp_of(step[topics.COLOR]))
        if self.stamp and not self._steps and (news := self._news_until(self.stamp)):
            yield {}, news

    def _news_until(self, stamp: int) -> list[tuple[Topic, Any]]:
        news, self._news = self._news, [it for it in self._news if stamp_of(it[1]) > stamp]
        return [it for it in news if stamp_of(it[1]) <= stamp]

    def close(self) -> None:
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)
