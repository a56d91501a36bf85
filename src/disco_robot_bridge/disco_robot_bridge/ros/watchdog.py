"""Stops the base if the bridge dies or hangs while it drives. The bridge watches this node in turn."""

import time
from typing import Any

from action_msgs.srv import CancelGoal
from rclpy.node import Node

from disco_core.ros import topics
from disco_core.ros.health import start_heartbeat
from disco_core.ros.runtime import every, spin
from disco_robot_bridge.body import TICK
from disco_robot_bridge.driving import Velocity
from disco_robot_bridge.ros.outputs import Wheels
from disco_robot_bridge.ros.parameters import config_of

_BRAKING = 1.0  # seconds


class WatchdogNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("watchdog", **options)
        config = config_of(self)
        self._wheels, self._patience = Wheels(self, config), config.timeout / 3
        self._nav2 = config.nav2 and self.create_client(CancelGoal, f"{config.nav2}/_action/cancel_goal")
        self._driven: float | None = None  # when the bridge last said that the base is moving
        topics.DRIVING.subscribe(self, self._hear)
        every(self, TICK, self._watch)
        start_heartbeat(self)

    def _hear(self, message: Any) -> None:
        self._driven, self._is_by_nav2 = time.monotonic() if message.data else None, message.data == "nav2"

    def _watch(self) -> None:
        if self._driven and (silence := time.monotonic() - self._driven) > self._patience:
            self._stop()
            self._driven = self._driven if silence < _BRAKING else None

    def _stop(self) -> None:
        self._wheels.drive(Velocity())
        if self._nav2 and self._is_by_nav2:
            self._nav2.call_async(CancelGoal.Request())  # a blank request cancels every goal
            self._is_by_nav2 = False

    def destroy_node(self) -> None:
        if self._driven:
            self._stop()
            time.sleep(2 * TICK)  # for it to be sent
        super().destroy_node()


def main() -> None:
    spin(WatchdogNode)
