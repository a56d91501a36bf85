"""The viz node: draws from the topics. With no one watching, it does not even listen to them."""

import time
from pathlib import Path
from typing import Any, Protocol

from disco_interfaces.srv import GetSemanticMap
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage

from disco_core.errors import BadInput, known_name
from disco_core.geometry import Pose, Transform
from disco_core.map_view import MapView
from disco_core.processes import give_way
from disco_core.records import VIEW_FRAME, BodyCapabilities, PerceptionCapabilities
from disco_core.ros import acting, sensing, topics
from disco_core.ros.gathering import when_capable
from disco_core.ros.runtime import every, parameter, spin
from disco_core.ros.topics import Topic
from disco_viz.drawing import Drawing
from disco_viz.ros.listener import STEP, Listener
from disco_viz.ros.markers import OUTPUTS
from disco_viz.situation import Situation

_TICK, _RVIZ_PERIOD = 0.05, 0.2  # seconds
_QUIET = 0.3  # seconds with no new step, after which it has caught up


class Screen(Protocol):
    def show(self, drawing: Drawing) -> None: ...

    def close(self) -> None: ...


class VizNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("viz", **options)
        self._screens, self._recorder = list[Screen](), None
        self._listener: Listener | None = None
        self._situation: Situation | None = None
        self._whole_map: Any = None
        self._shown: dict[Topic, Any] = {}  # what each topic last drew
        self._changes, self._changed_at, self._published_at = 0, 0.0, 0.0
        # Each of these takes a while to import.
        if video := parameter(self, "video", "", "an MP4 or GIF file to write"):
            from disco_viz.film import Film

            self._screens.append(Film(Path(video)))
        if viewer := parameter(self, "viewer", "", "the URL of a Rerun viewer"):
            from disco_viz.timeline import Timeline

            self._screens.append(Timeline(viewer))
        if record := parameter(self, "record", "", "a new folder for a rosbag2 recording"):
            from disco_viz.ros.recorder import Recorder

            self._recorder = Recorder(Path(record))
        when_capable(self, self._start)

    def _start(self, body: BodyCapabilities, perception: PerceptionCapabilities) -> None:
        self._frame, self._perception = body.map_frame, perception
        about = ParameterDescriptor(
            description="a class or affordance for the heat map; empty follows the target"
        )
        self.add_on_set_parameters_callback(self._check_query)
        self.declare_parameter("query", "", about)
        if self._recorder:
            self._recorder.add(
                topics.PERCEPTION_CAPABILITIES.name, sensing.perception_capabilities_msg(perception), None
            )
        self._outputs = {topic: topic.publisher(self) for topic in OUTPUTS}
        # A simulator at rest sends no TF, and a robot's map frame is not known to rviz beforehand.
        same = self._frame, VIEW_FRAME, Transform.of_pose(Pose())
        Topic("tf_static", TFMessage).publisher(self).publish(sensing.tf_msg(0, same))
        self._maps = self.create_client(GetSemanticMap, "get_semantic_map")
        self.create_service(Trigger, "viz/caught_up", self._is_caught_up)
        self.create_service(Trigger, "viz/finish", self._finish)
        every(self, _TICK, self._tick)
        give_way()  # DDS's threads have begun, and keep their priority, so no step is missed

    def _query(self, name: Any) -> str:
        return name and known_name(str(name), self._perception.queries, "query")

    def _check_query(self, parameters: list[Any]) -> SetParametersResult:
        try:
            for it in parameters:
                self._query(it.value if it.name == "query" else "")
        except BadInput as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _tick(self) -> None:
        watched = [topic for topic, publisher in self._outputs.items() if publisher.get_subscription_count()]
        if not (watched or self._screens or self._recorder):
            if self._listener:
                self._listener.close()
            self._listener = self._whole_map = None
            return
        self._listener = self._listener or Listener(self)
        self._catch_up()
        if not (situation := self._situation):
            return
        if not self._whole_map and self._maps.service_is_ready():
            self._whole_map = self._maps.call_async(GetSemanticMap.Request())
            self._whole_map.add_done_callback(self._take_whole_map)
        if time.monotonic() > self._published_at + _RVIZ_PERIOD:
            situation.query = self._query(self.get_parameter("query").value)
            drawing, version = Drawing(situation), (self._changes, situation.query)
            for topic in watched:
                if self._shown.get(topic) != version:
                    self._outputs[topic].publish(OUTPUTS[topic](drawing, self._frame))
                    self._shown[topic], self._published_at = version, time.monotonic()

    def _take_whole_map(self, future: Any) -> None:
        """For a viewer that joins late."""
        assert self._situation
        self._situation.fuse(sensing.window_of(future.result().map))
        self._changes += 1

    def _catch_up(self, is_over: bool = False) -> None:
        for step, news in self._listener.take(is_over) if self._listener else ():
            if step:
                self._see(step)
            situation = self._situation
            assert situation
            for topic, message in news:
                if topic == topics.TASK_STATE:
                    situation.task = acting.task_state_of(message)
                elif topic == topics.INTENT:
                    situation.intent = acting.intent_of(message)
                elif topic == topics.PREDICTED_GOAL:
                    situation.predicted = acting.predicted_goal_of(message)
                elif topic == topics.SEMANTIC_MAP:
                    situation.fuse(sensing.window_of(message))
            self._changes, self._changed_at, drawing = self._changes + 1, time.monotonic(), Drawing(situation)
            for screen in self._screens:
                screen.show(drawing)
            if self._recorder:
                for topic, message in (*news, *((it, step[it]) for it in STEP if step)):
                    self._recorder.add(topic.name, message, situation.frame.stamp)

    def _see(self, step: dict[Topic, Any]) -> None:
        frame, window = (
            sensing.frame_of(*(step[it] for it in topics.FRAME)),
            sensing.window_of(step[topics.SEMANTIC_MAP]),
        )
        seen = frame, sensing.detections_of(step[topics.DETECTIONS]), sensing.image_of(step[topics.DEPTH])
        self._situation = self._situation or Situation(*seen, MapView(window.queries))
        self._situation.see(*seen)
        self._situation.fuse(window)

    def _is_caught_up(self, *_: Any) -> Trigger.Response:
        is_quiet = self._listener and self._listener.is_idle and time.monotonic() > self._changed_at + _QUIET
        return Trigger.Response(success=bool(self._situation and is_quiet))

    def _finish(self, *_: Any) -> Trigger.Response:
        """Writes the files. One that cannot be written does not cost the others."""
        self._catch_up(is_over=True)
        faults = []
        for output in filter(None, [*self._screens, self._recorder]):
            try:
                output.close()
            except (OSError, RuntimeError) as error:
                faults.append(str(error))
        self._screens, self._recorder = [], None
        return Trigger.Response(success=not faults, message="; ".join(faults))

    def destroy_node(self) -> None:
        self._finish()
        super().destroy_node()


def main() -> None:
    spin(VizNode)
