"""Subscribes a robot's senses to its drivers' topics."""

import time
from collections.abc import Iterator
from functools import partial

from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from tf2_msgs.msg import TFMessage

from disco_core.findings import Finding
from disco_robot_bridge.config import TRANSPORT, RobotConfig
from disco_robot_bridge.senses import Senses


def _lossy(depth: int) -> QoSProfile:
    """It hears either kind of publisher."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


class Inputs:
    def __init__(self, node: Node, config: RobotConfig) -> None:
        self._node, self._time = node, 0
        node.set_parameters([Parameter("use_sim_time", value=config.use_sim_time)])
        self.senses = senses = Senses(config, time.monotonic)
        images = QoSProfile(depth=1) if config.reliable_images else _lossy(1)
        for topic, add in ((config.color, senses.add_color), (config.depth, senses.add_depth)):
            node.create_subscription(
                CompressedImage if TRANSPORT.search(topic) else Image, topic, add, images
            )
        for topic, name in zip(config.info_topics, ("color_info", "depth_info"), strict=True):
            node.create_subscription(CameraInfo, topic, partial(setattr, senses.stream, name), _lossy(1))
        node.create_subscription(Odometry, config.odom, senses.add_odometry, _lossy(1))
        node.create_subscription(TFMessage, config.tf, senses.add_tf, _lossy(20))
        latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(
            TFMessage, f"{config.tf}_static", lambda it: senses.add_tf(it, True), latched
        )

    def examine(self) -> Iterator[Finding]:
        yield from self.senses.examine()
        if self.senses.config.use_sim_time:
            before, self._time = self._time, self._node.get_clock().now().nanoseconds
            hint = "use_sim_time is on, but /clock is stopped; play a recording with --clock"
            yield Finding.of("clock", hint * (self._time == before))
