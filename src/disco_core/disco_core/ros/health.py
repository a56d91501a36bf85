"""How a node on a robot shows that it lives, and says what is wrong."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.exceptions import InvalidHandle
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node

from disco_core.findings import Finding, Level
from disco_core.ros import topics
from disco_core.ros.runtime import every
from disco_core.ros.sensing import header

_BEAT = 0.05  # seconds


def start_heartbeat(node: Node, handled: Callable[[], int] = lambda: 0) -> None:
    """On a thread of its own, since a detector may keep the node busy for seconds.

    Each beat bears the node's name, and the stamp of the last frame that it has `handled`.
    """
    publisher, name = topics.HEARTBEAT.publisher(node), node.get_name()

    def beat() -> None:
        with suppress(InvalidHandle, rclpy_implementation.RCLError):  # the node has been destroyed
            while True:
                publisher.publish(header(handled(), name))
                time.sleep(_BEAT)

    threading.Thread(target=beat, daemon=True).start()


def start_diagnostics(node: Node, examine: Callable[[], Iterable[Finding]]) -> None:
    """Once a second (REP 107). A fault is also logged when it begins."""
    publisher, levels = topics.DIAGNOSTICS.publisher(node), dict[str, Level]()

    def report() -> None:
        message = DiagnosticArray(header=header(node.get_clock().now().nanoseconds, ""))
        for it in examine():
            if it.level > levels.get(it.name, Level.OK):
                node.get_logger().warning(f"{it.name}: {it.detail}")
            levels[it.name] = it.level
            message.status.append(
                DiagnosticStatus(
                    level=bytes([it.level]),
                    name=f"disco: {it.name}",
                    message=it.detail,
                    hardware_id=node.get_namespace(),
                    values=[KeyValue(key=key, value=str(value)) for key, value in it.figures],
                )
            )
        publisher.publish(message)

    every(node, 1.0, report)
