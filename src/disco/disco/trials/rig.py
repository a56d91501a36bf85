"""The test robot and the graph, started together and watched from outside."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from geometry_msgs.msg import Twist
from std_msgs.msg import String, UInt32

from disco.client import PATIENCE, Client
from disco.graph import ROBOT_NAMESPACE, TEST_ROBOT, robot_nodes, simulated_robot_node
from disco.supervisor import Supervisor
from disco_core.errors import BadInput
from disco_core.ros import topics
from disco_robot_bridge.config import RobotConfig


class Rig:
    def __init__(self, config: RobotConfig, graph: Supervisor, client: Client) -> None:
        self.graph, self.client, node = graph, client, client.node
        self.contacts = 0
        self.commands: list[tuple[float, float, float]] = []  # when each was heard, its speed and its turn
        self.reports: dict[str, list[Any]] = defaultdict(list)  # of /diagnostics, by name
        self._fault, self._stop = (
            node.create_publisher(String, f"{TEST_ROBOT}/fault", 1),
            topics.STOP.publisher(node),
        )
        node.create_subscription(Twist, config.cmd_vel, self._hear_command, 100)
        topics.Topic(f"{TEST_ROBOT}/contacts", UInt32).subscribe(
            node, lambda it: setattr(self, "contacts", it.data)
        )
        topics.DIAGNOSTICS.subscribe(node, self._hear_report)

    def _hear_command(self, twist: Twist) -> None:
        self.commands.append((time.monotonic(), twist.linear.x, twist.angular.z))

    def _hear_report(self, message: Any) -> None:
        for status in message.status:
            self.reports[status.name.removeprefix("disco: ")].append(status)

    def is_fine(self, name: str) -> bool:
        return bool(self.reports[name]) and self.reports[name][-1].level == b"\0"

    def cause(self, fault: str) -> None:
        self._fault.publish(String(data=fault))

    def stop(self) -> None:
        self._stop.publish(topics.STOP.type())


@contextmanager
def started(config: RobotConfig, home: str, seed: int, **robot_parameters: bool) -> Iterator[Rig]:
    """Once every node is ready. A node may then die without ending it."""
    if not config.test_robot:
        raise BadInput("trials are for the test robot alone; its file has test_robot: true")
    with (
        Supervisor([simulated_robot_node(home, seed, **robot_parameters)], TEST_ROBOT) as robot,
        Supervisor(robot_nodes(config), ROBOT_NAMESPACE) as graph,
        Client(ROBOT_NAMESPACE, robot.check, f"{TEST_ROBOT}/judge") as client,
    ):
        rig = Rig(config, graph, client)

        def is_ready() -> bool:
            graph.check()
            return rig.is_fine("nodes")

        client.wait(is_ready, "the graph", PATIENCE)
        yield rig
