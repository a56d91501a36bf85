"""Listens to a robot as the bridge would, and says what is missing."""

import time
from collections.abc import Iterator

from disco.client import Client
from disco_core.findings import Finding
from disco_robot_bridge.config import RobotConfig
from disco_robot_bridge.ros.inputs import Inputs
from disco_robot_bridge.ros.outputs import Servers, Wheels

_LEAST, _MOST = 2.0, 8.0  # seconds; discovery over a network is slow


def listen_to(config: RobotConfig, namespace: str) -> list[Finding]:
    with Client(namespace) as client:
        node, start = client.node, time.monotonic()
        inputs, wheels, servers = Inputs(node, config), Wheels(node, config), Servers(node, config)

        def examine() -> Iterator[Finding]:
            for _ in range(10):
                client.pause(0.05)
                inputs.senses.look()
            yield from (*inputs.examine(), wheels.examine(), *servers.examine())

        while True:
            findings, seconds = list(examine()), time.monotonic() - start
            if seconds > (_LEAST if all(it.ok for it in findings) else _MOST):
                return findings
