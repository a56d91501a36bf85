"""Messages of several topics that are of use only together."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rclpy.node import Node

from disco_core.records import BodyCapabilities, PerceptionCapabilities, stamp_of
from disco_core.ros.sensing import body_capabilities_of, perception_capabilities_of
from disco_core.ros.topics import BODY_CAPABILITIES, PERCEPTION_CAPABILITIES, Topic
from disco_core.ros.waiting import Silence


class SameStamp:
    """Calls back with one message of each topic, whenever all bear the same stamp. Late ones are dropped."""

    def __init__(self, node: Node, topics: Sequence[Topic], callback: Callable[..., None]) -> None:
        self._node, self._topics, self._callback = node, topics, callback
        self._stamps = [-1] * len(topics)
        self._messages: list[Any] = [None] * len(topics)
        self._had_publishers = set[str]()
        self._names = [
            topic.subscribe(node, partial(self._receive, index)).topic_name
            for index, topic in enumerate(topics)
        ]

    def missing(self, stamp: int) -> str:
        """The topics that have not yet brought that stamp."""
        return ", ".join(it.name for it, last in zip(self._topics, self._stamps, strict=True) if last < stamp)

    def check_publishers(self) -> None:
        """Raises Silence if a topic has lost its publisher."""
        for topic, name, last in zip(self._topics, self._names, self._stamps, strict=True):
            if self._node.count_publishers(name):
                self._had_publishers.add(name)
            elif last >= 0 or name in self._had_publishers:
                raise Silence(f"the node that publishes {topic.name} has gone")

    def _receive(self, index: int, message: Any) -> None:
        if (stamp := stamp_of(message)) < self._stamps[index]:
            return
        self._stamps[index], self._messages[index] = stamp, message
        if len(set(self._stamps)) == 1:
            self._callback(*self._messages)


def when_capable(
    node: Node,
    callback: Callable[[BodyCapabilities, PerceptionCapabilities], None],
    on_change: Callable[[BodyCapabilities], None] = lambda _: None,
) -> None:
    """Calls back once, when the bridge and perception have both said what they can do.

    After that, an arm may still come or go, or the bridge be started again.
    """
    heard: dict[Topic, Any] = {}

    def hear(topic: Topic, message: Any) -> None:
        had_begun, heard[topic] = len(heard) == 2, message
        if had_begun and topic == BODY_CAPABILITIES:
            on_change(body_capabilities_of(message))
        elif len(heard) == 2 and not had_begun:
            body, perception = heard[BODY_CAPABILITIES], heard[PERCEPTION_CAPABILITIES]
            callback(body_capabilities_of(body), perception_capabilities_of(perception))

    for topic in (BODY_CAPABILITIES, PERCEPTION_CAPABILITIES):
        topic.subscribe(node, partial(hear, topic))
