"""A simulated graph to do harm to. With the oracle, a claim that the judge denies is a false success."""

import signal
import threading
from collections import deque
from contextlib import ExitStack, contextmanager, suppress

from disco.client import Client
from disco.graph import NodeSpec, Options, nodes
from disco.isolation import private_namespace
from disco.supervisor import Supervisor
from disco_core.errors import GraphError
from disco_core.ros import topics
from disco_core.tasks import TaskParameters, TaskRequest, TaskType, Verb

NODES = "task", "bridge", "perception", "mapping", "control"
OPTIONS = Options(home="living_room", perception="oracle")
THINGS, PLACES = ("RemoteControl", "Book", "Pillow", "KeyChain"), ("Sofa", "CoffeeTable", "ArmChair")
RELAYED = {
    "bridge": (*topics.FRAME, *topics.ORACLE),
    "perception": (topics.POINTS, topics.DETECTIONS, topics.DEPTH),
    "mapping": (topics.SEMANTIC_MAP,),
}


def errand(rng):
    return TaskParameters(TaskType.PLACE, rng.choice(THINGS), rng.choice(PLACES))


def walk(rng):
    return TaskParameters(Verb.GO_TO, rng.choice(PLACES))


class _Diverted(NodeSpec):
    """It publishes under raw/, for a relay."""

    @property
    def python_arguments(self):
        rules = [word for it in RELAYED.get(self.name, ()) for word in ("-r", f"{it.name}:=raw/{it.name}")]
        return [*super().python_arguments, "--ros-args", *rules, "--"]


class Graph:
    def __init__(self, maps="", is_diverted=False):
        self.maps, self.namespace, self._cleanup = maps, private_namespace(), ExitStack()
        specs = [
            (_Diverted if is_diverted else NodeSpec)(
                name, module, parameters | ({"maps_folder": str(maps)} if name == "mapping" and maps else {})
            )
            for name, module, parameters in nodes(OPTIONS)
        ]
        self.supervisor = self._cleanup.enter_context(Supervisor(specs, self.namespace))
        self.client = self._cleanup.enter_context(Client(self.namespace, self.supervisor.check))

    def close(self):
        self._cleanup.close()
        assert all(it.poll() is not None for it in self.supervisor.processes.values())

    def restart(self, name, number=signal.SIGKILL):
        self.supervisor.processes[name].send_signal(number)
        self.supervisor.processes[name].wait()
        self.supervisor.start(next(it for it in self.supervisor.specs if it.name == name))

    @contextmanager
    def freezing(self, name, seconds):
        """Gives the function that does it."""
        process = self.supervisor.processes[name]
        thaw = threading.Timer(seconds, process.send_signal, [signal.SIGCONT])
        yield lambda: (process.send_signal(signal.SIGSTOP), thaw.start())
        thaw.join()

    def do(self, task, harm=None, at_step=0):
        """Its result, or None if the task node was lost. A claim of success must be true."""
        harms = [harm] if harm else []

        def on_progress(progress):
            if progress.steps >= at_step and harms:
                harms.pop()()

        try:
            result = self.client.do(TaskRequest(parameters=task), on_progress, patience=60)
        except GraphError as error:
            self.supervisor.check()
            assert "execute_task" in str(error) or "task node" in str(error)
            return None
        assert not harms, "the task ended before any harm was done"
        assert result.tasks == (task,) or not result.claimed, "the answer is to another goal"
        assert bool(result.message) != result.claimed
        assert not result.claimed or self.client.verdict([task]).success, "a false success"
        return result

    def recovers(self, rng):
        """It takes tasks again, once what was under way has ended and the dead are forgotten."""

        def walks():
            self.client.pause(0.2)
            with suppress(GraphError):
                return (result := self.do(walk(rng))) and result.claimed
            return False

        self.client.wait(walks, "the graph, after its fault,", 90)


class Relay:
    """Passes on a diverted graph's topics, and does `faults` to messages, taking each at a random moment."""

    def __init__(self, node):
        self.rng, self.faults = None, []
        for topic in (it for group in RELAYED.values() for it in group):
            publisher = topic._replace(depth=10).publisher(node)
            topic._replace(name=f"raw/{topic.name}").subscribe(node, self._passing(publisher))

    def _passing(self, publisher):
        earlier = deque(maxlen=3)

        def pass_on(message):
            fault = self.faults.pop() if self.faults and earlier and self.rng.random() < 0.15 else ""
            passed = {
                "drop": [],
                "repeat": [message, message],
                "old ones first": [*reversed(earlier), message],
                "old ones last": [message, *earlier],
            }
            for it in passed.get(fault, [message]):
                publisher.publish(it)
            earlier.append(message)

        return pass_on
