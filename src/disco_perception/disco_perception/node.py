"""The perception node: each frame to detections, depth and semantic points."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rclpy.node import Node

from disco_core.records import Percept, stamp_of
from disco_core.ros import sensing, topics
from disco_core.ros.gathering import SameStamp
from disco_core.ros.health import start_heartbeat
from disco_core.ros.runtime import parameter, spin
from disco_perception.detector import Detector
from disco_perception.models import LEARNED, ORACLE, SOURCES, Model, load_model
from disco_perception.perceiver import Perceiver
from disco_perception.sensed import WithSensorDepth


class PerceptionNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("perception", **options)
        source = parameter(self, "perception", LEARNED, " or ".join(SOURCES))
        weights = parameter(self, "weights", "", "from `disco train perception`, or a folder of the paper's")
        body = parameter(self, "sim", "embedded", "the body, which the weights must have been trained for")
        detector = parameter(self, "detector", "", "on a robot, a transformers model in place of the weights")
        self._has_sensor = parameter(self, "sensor_depth", False, "whether the bridge sends depth")
        model: Model = Detector(detector) if detector else load_model(source, weights, body)
        if self._has_sensor:
            model = model if detector else WithSensorDepth(model)
            start_heartbeat(self)
        self.perceiver = Perceiver(model)
        has_oracle = model.capabilities.source == ORACLE
        if has_oracle:
            self.get_logger().info("perception is the oracle: ground truth from the simulator")
        self._outputs = [topic.publisher(self) for topic in (topics.POINTS, topics.DETECTIONS, topics.DEPTH)]
        self._latest: list[Any] = []  # the messages of the last frame
        topics.PERCEPTION_CAPABILITIES.publisher(self).publish(
            sensing.perception_capabilities_msg(model.capabilities)
        )
        extras = (topics.SENSOR_DEPTH,) if self._has_sensor else topics.ORACLE * has_oracle
        SameStamp(self, topics.FRAME + extras, self._answer)

    def _answer(self, color: Any, *others: Any) -> None:
        """A frame that is repeated gets the same answer."""
        is_repeat = self._latest and stamp_of(self._latest[0]) == stamp_of(color)
        messages = self._latest if is_repeat else self._perceive(color, *others)
        self._latest = []
        for publisher, message in zip(self._outputs, messages, strict=True):
            publisher.publish(message)
            self._latest.append(message)

    def _perceive(self, color: Any, info: Any, tf: Any, state: Any, *extras: Any) -> Iterator[Any]:
        """One at a time, so that mapping has its points before the rest is packed."""
        frame, truth = sensing.frame_of(color, info, tf, state), None
        if self._has_sensor:
            frame = replace(frame, depth=sensing.image_of(extras[0]))
        elif extras:
            truth = Percept(
                sensing.image_of(extras[0]), sensing.detections_of(extras[1]), sensing.image_of(extras[2])
            )
        percept, points = self.perceiver.perceive(frame, truth)
        yield sensing.points_msg(points, tf.transforms[0].header.frame_id)
        yield sensing.detections_msg(percept.detections, frame.stamp)
        yield sensing.image_msg(percept.depth, "32FC1", frame.stamp)


def main() -> None:
    spin(PerceptionNode, in_lock_step=True)
