"""The Python client, as `disco.Robot`."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from disco.client import PATIENCE, Client
from disco.graph import Options, nodes
from disco.isolation import private_environment, private_namespace
from disco.preflight import preflight
from disco.supervisor import Supervisor
from disco_core.geometry import Pose
from disco_core.tasks import TaskProgress, TaskRequest, TaskResult
from disco_mapping.mapper import Place


class Robot:
    """Talks to a running graph. Use it in a `with` block, which cancels its task at the end.

    A graph that does not answer, or is busy with another task, raises `disco_core.errors.GraphError`.
    """

    def __init__(self, namespace: str = "", watch: Callable[[], None] = lambda: None) -> None:
        self._client = Client(namespace, watch)

    @classmethod
    @contextmanager
    def simulated(cls, **options: Any) -> Iterator[Self]:
        """Starts a graph of its own, on loopback. The options are `disco run`'s, such as `home`."""
        checked, namespace, before = Options(**options).checked(), private_namespace(), dict(os.environ)
        try:
            preflight(checked)
            os.environ.update(private_environment())
            with Supervisor(nodes(checked), namespace) as graph, cls(namespace, graph.check) as robot:
                yield robot
        finally:
            os.environ.clear()
            os.environ.update(before)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.__exit__()

    def wait_until_ready(self, seconds: float = PATIENCE) -> None:
        self._client.wait_until_ready(seconds)

    def do(self, sentence: str, on_progress: Callable[[TaskProgress], None] = lambda _: None) -> TaskResult:
        """Returns when the task has ended. `claimed` is the robot's belief, and `message` says why not."""
        return self._client.do(TaskRequest(sentence), on_progress)

    def follow(
        self, directions: str, on_progress: Callable[[TaskProgress], None] = lambda _: None
    ) -> TaskResult:
        """Such as "walk to the left end of the counter", by visual goal prediction."""
        return self._client.do(TaskRequest(directions, are_directions=True), on_progress)

    def go_to(self, x: float, y: float, yaw: float = 0.0) -> TaskResult:
        """In the map frame."""
        return self._client.do(TaskRequest(place=Pose(x, y, yaw)))

    def cancel(self) -> None:
        """From `on_progress`, or from another thread."""
        self._client.cancel()

    def where(self, words: str) -> list[Place]:
        """The places of a thing on the map, best first."""
        self.wait_until_ready()
        return [Place(it.label, it.x, it.y, it.probability) for it in self._client.places(words)]
