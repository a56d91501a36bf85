"""The simulator bridge: serves `act`, and publishes the frame that follows each action."""

from typing import Any

from disco_interfaces.action import Act
from disco_interfaces.srv import Judge
from rclpy.action import ActionServer
from rclpy.node import Node
from std_srvs.srv import Empty

from disco_core.commands import ActCode, ActResult
from disco_core.errors import BadInput, SimulatorDied
from disco_core.ros import acting, sensing, topics
from disco_core.ros.runtime import parameter, spin
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.engines import EMBEDDED, THOR_TIMEOUT, Engine
from disco_sim_bridge.moment import Moment
from disco_sim_bridge.oracle import ground_truth
from disco_sim_bridge.world import open_world

_RESULT_LIFE = 2  # seconds; control decodes the status of every goal that is kept, at every step


class BridgeNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("bridge", **options)
        engine = Engine.of(
            parameter(self, "sim", EMBEDDED, "embedded or ai2thor"),
            parameter(self, "thor_binary", "", "the program of an AI2-THOR build that is already on disk"),
            parameter(self, "thor_timeout", THOR_TIMEOUT, "seconds to wait for each answer from AI2-THOR"),
        )
        self.world = open_world(
            engine,
            parameter(self, "home", "kitchen", "a shipped home, a YAML file, or AI2-THOR's FloorPlanN"),
            parameter(self, "seed", 0, "places a home's small objects"),
            parameter(self, "alfred", "", "ALFRED's folder; with `episode`, it takes the place of the home"),
            parameter(self, "episode", "", "SPLIT/TASK/TRIAL"),
        )
        has_oracle = (
            parameter(self, "perception", "learned", "oracle/* is published only for `oracle`") == "oracle"
        )
        self._last_stamp = 0
        self.body = SimulatedBody(self.world.simulator, self._next_stamp)
        self._frame = [topic.publisher(self) for topic in topics.FRAME]
        self._oracle = [topic.publisher(self) for topic in topics.ORACLE if has_oracle]
        self._odometry = topics.ODOM.publisher(self)
        topics.BODY_CAPABILITIES.publisher(self).publish(
            sensing.body_capabilities_msg(self.body.capabilities)
        )
        self._moments: list[Moment] = []  # of the current task in a home, for judging a chain
        self._show_step()
        self._server = ActionServer(self, Act, "act", self._act, result_timeout=_RESULT_LIFE)
        self.create_service(Judge, "judge", self._judge)
        self.create_service(Empty, "repeat_frame", self._repeat_frame)
        if not self.world.trajectory:
            self.create_service(Empty, "begin_task", self._begin_task)

    def _next_stamp(self) -> int:
        self._last_stamp = max(self._last_stamp + 1, self.get_clock().now().nanoseconds)
        return self._last_stamp

    def _show_step(self) -> None:
        self._publish()
        if not self.world.trajectory:
            self._moments.append(self.body.referee.now())

    def _repeat_frame(self, _: Empty.Request, response: Empty.Response) -> Empty.Response:
        self._publish()
        return response

    def _publish(self) -> None:
        frame = self.body.frame
        messages = list(sensing.frame_msgs(frame))
        if self._oracle:
            truth = ground_truth(self.world.simulator)
            messages.append(sensing.image_msg(truth.depth, "32FC1", frame.stamp))
            messages.append(sensing.detections_msg(truth.detections, frame.stamp))
            messages.append(sensing.image_msg(truth.affordances, "16UC1", frame.stamp))
        for publisher, message in zip(self._frame + self._oracle, messages, strict=True):
            publisher.publish(message)
        self._odometry.publish(sensing.odometry_msg(frame.base, frame.stamp))

    def _begin_task(self, _: Empty.Request, response: Empty.Response) -> Empty.Response:
        self.body.referee.count_anew()
        del self._moments[:-1]
        return response

    def _act(self, handle: Any) -> Act.Result:
        try:
            result = self.body.act(acting.command_of(handle.request))
            if result.attempted:
                self._show_step()
        except BadInput as error:
            result = ActResult(ActCode.UNSUPPORTED, str(error), self.body.frame.stamp)
        except SimulatorDied as error:
            result = ActResult(ActCode.STOPPED, str(error), self.body.frame.stamp)
        (handle.abort if result.code else handle.succeed)()
        return acting.act_result_msg(result)

    def _judge(self, request: Judge.Request, _: Judge.Response) -> Judge.Response:
        try:
            if self.world.trajectory:
                goals = [Goal.of(self.world.trajectory)]
            elif not (goals := list(map(Goal, acting.tasks_of(request.goals)))):
                raise BadInput("a home has no goal of its own; give the task's parameters")
        except BadInput as error:
            return Judge.Response(error_msg=str(error))
        return acting.verdict_msg(self.body.referee.verdict(*goals, earlier=self._moments))


def main() -> None:
    spin(BridgeNode, in_lock_step=True)
