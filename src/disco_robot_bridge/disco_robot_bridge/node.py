"""The robot bridge: serves `act` on a real base, and streams its camera to the agent."""

import time
from collections.abc import Iterator
from typing import Any

from disco_interfaces.action import Act
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import String
from std_srvs.srv import Empty

from disco_core.commands import ActCode, ActResult, Interact
from disco_core.errors import BadInput
from disco_core.findings import Finding, Level
from disco_core.records import BodyCapabilities, Frame, nanoseconds
from disco_core.ros import acting, sensing, topics
from disco_core.ros.health import start_diagnostics
from disco_core.ros.runtime import every, spin
from disco_core.ros.waiting import OneAtATime, Waiter
from disco_robot_bridge.body import NODES, TICK, RobotBody
from disco_robot_bridge.driving import Velocity
from disco_robot_bridge.ports import Errand
from disco_robot_bridge.ros.inputs import Inputs
from disco_robot_bridge.ros.outputs import Servers, Wheels
from disco_robot_bridge.ros.parameters import config_of
from disco_robot_bridge.senses import Sight


class BridgeNode(Node):
    """It is also the body's `Ports`."""

    def __init__(self, **options: Any) -> None:
        super().__init__("bridge", **options)
        config = config_of(self)
        self._inputs, self._wheels, self._servers = (
            Inputs(self, config),
            Wheels(self, config),
            Servers(self, config),
        )
        self.navigate, self.tilt = self._servers.navigate, self._servers.tilt
        self._senses = self._inputs.senses
        self.body = RobotBody(self._senses, self)
        self._frame = [topic.publisher(self) for topic in (*topics.FRAME, topics.SENSOR_DEPTH)]
        self._depth, self._driving = topics.DEPTH_VIEW.publisher(self), topics.DRIVING.publisher(self)
        self._capabilities = topics.BODY_CAPABILITIES.publisher(self)
        self._announced: BodyCapabilities | None = None
        topics.HEARTBEAT.subscribe(self, self._hear)
        self.create_subscription(topics.STOP.type, topics.STOP.name, self._stop, qos_profile_sensor_data)
        self.create_service(Empty, "begin_task", self._begin_task)
        self._waiter = Waiter(self)
        self._server = OneAtATime(self._waiter, Act, "act", self._act)
        every(self, TICK, self._tick)
        every(self, 0.25, self._announce)
        start_diagnostics(self, self._examine)

    def _tick(self) -> None:
        was_acting = not self.body.result
        self.body.tick()
        if was_acting and self.body.result:
            self._waiter.wake()

    def _announce(self) -> None:
        if (now := self.body.capabilities(self._servers.has_arm)) and now != self._announced:
            self._announced = now
            self._capabilities.publish(sensing.body_capabilities_msg(now))

    def _hear(self, beat: Any) -> None:
        self._senses.hear(beat.frame_id)
        if beat.frame_id == "control":
            self.body.note_answer(nanoseconds(beat.stamp))

    def _stop(self, _: Any) -> None:
        self.body.stop()

    def _begin_task(self, _: Empty.Request, response: Empty.Response) -> Empty.Response:
        self.body.begin_task()
        return response

    async def _act(self, handle: Any) -> Act.Result:
        body = self.body
        try:
            body.start(acting.command_of(handle.request))
        except BadInput as error:
            return acting.act_result_msg(ActResult(ActCode.UNSUPPORTED, str(error), body.stamp))
        await self._waiter.until(
            lambda: body.result or handle.is_cancel_requested, lambda: "act", float("inf")
        )
        if not body.result:
            body.halt("it was canceled")
        assert body.result
        return acting.act_result_msg(body.result)

    def _examine(self) -> Iterator[Finding]:
        yield from self._inputs.examine()
        yield self._wheels.examine()
        yield from self._servers.examine()
        lost = [name for name in NODES if self._senses.silence(name) > 2 * self._senses.config.timeout]
        yield Finding.of("nodes", "; ".join(map(self._senses.fault, lost)))
        yield Finding.of("halt", self.body.halted, "none", Level.WARN)

    def drive(self, velocity: Velocity | None) -> None:
        if velocity is not None:
            self._wheels.drive(velocity, self._senses.base_frame)
        self._driving.publish(String(data="nav2" if velocity is None else "cmd_vel" * any(velocity)))

    def manipulate(self, command: Interact, frame: str) -> Errand:
        return self._servers.manipulate(command, frame, self.body.stamp)

    def send_depth(self, sight: Sight) -> None:
        frame = self._senses.stream.map_frame
        self._depth.publish(sensing.depth_view_msg(sight.thinned, sight.base, sight.shot.stamp, frame))

    def send_frame(self, frame: Frame) -> None:
        assert frame.depth is not None
        messages = sensing.frame_msgs(frame, self._senses.stream.map_frame)
        depth = sensing.image_msg(frame.depth, "32FC1", frame.stamp)
        for publisher, message in zip(self._frame, (*messages, depth), strict=True):
            publisher.publish(message)

    def destroy_node(self) -> None:
        self.body.halt("the bridge was shut down")
        time.sleep(2 * TICK)  # for the zero velocity to be sent
        super().destroy_node()


def main() -> None:
    spin(BridgeNode)
