"""The perception node: each frame to detections, depth and semantic points."""

from typing import Any

from rclpy.node import Node

from disco_core.records import Percept
from disco_core.ros import sensing, topics
from disco_core.ros.runtime import parameter, spin
from disco_core.ros.waiting import SameStamp
from disco_perception.models import LEARNED, ORACLE, SOURCES, load_model
from disco_perception.perceiver import Perceiver


class PerceptionNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("perception", **options)
        model = load_model(
            parameter(self, "perception", LEARNED, " or ".join(SOURCES)),
            parameter(
                self, "weights", "", "a file from `disco train perception`, or a folder of the paper's"
            ),
            parameter(self, "sim", "embedded", "the body, which the weights must have been trained for"),
        )
        self.perceiver = Perceiver(model)
        has_oracle = model.capabilities.source == ORACLE
        if has_oracle:
            self.get_logger().info("perception is the oracle: ground truth from the simulator")
        self._points, self._detections, self._depth = (
            topic.publisher(self) for topic in (topics.POINTS, topics.DETECTIONS, topics.DEPTH)
        )
        topics.PERCEPTION_CAPABILITIES.publisher(self).publish(
            sensing.perception_capabilities_msg(model.capabilities)
        )
        SameStamp(self, topics.FRAME + topics.ORACLE * has_oracle, self._perceive)

    def _perceive(self, *messages: Any) -> None:
        frame, truth = sensing.frame_of(*messages[: len(topics.FRAME)]), None
        if oracle := messages[len(topics.FRAME) :]:
            truth = Percept(
                sensing.image_of(oracle[0]), sensing.detections_of(oracle[1]), sensing.image_of(oracle[2])
            )
        percept, points = self.perceiver.perceive(frame, truth)
        self._points.publish(sensing.points_msg(points))
        self._detections.publish(sensing.detections_msg(percept.detections, frame.stamp))
        self._depth.publish(sensing.image_msg(percept.depth, "32FC1", frame.stamp))


def main() -> None:
    spin(PerceptionNode)
