"""Interferes with the test robot as it drives, and times how soon its base is told to stop."""

import signal
import time
from contextlib import nullcontext, suppress
from typing import NamedTuple

from disco.trials.rig import Rig, started
from disco_core.errors import GraphError
from disco_core.tasks import TaskRequest, TaskResult
from disco_robot_bridge.body import NODES
from disco_robot_bridge.config import RobotConfig

CAUSES = ("cancel", "stop", "depth", "odometry", *NODES, "bridge", "obstacle", "shutdown")
_SENTENCE = "go to the plunger"  # there is none, so it keeps searching


class Stop(NamedTuple):
    seconds: float  # from the cause until the first of the zeros that the base was left with
    result: TaskResult | None  # None if a shutdown left no one to give it


def _interfere(rig: Rig, cause: str) -> None:
    if cause == "cancel":
        rig.client.cancel()
    elif cause == "stop":
        rig.stop()
    elif cause == "shutdown":
        for process in rig.graph.processes.values():
            process.terminate()
    elif cause in rig.graph.processes:
        rig.graph.processes[cause].send_signal(signal.SIGSTOP)
    else:
        rig.cause(cause)


def try_stop(rig: Rig, cause: str, seconds: float, speed: float = 0.2) -> Stop:
    """The cause begins at that speed, and lasts that long. The base is then watched for setting off."""
    began, rig.commands = list[float](), []

    def when_driving() -> None:
        if not began and any(ahead >= speed and (ahead or turn) for _, ahead, turn in rig.commands[-1:]):
            began.append(time.monotonic())
            _interfere(rig, cause)
        elif began and time.monotonic() > began[0] + seconds:
            rig.cause("")
            if cause in rig.graph.processes:
                rig.graph.processes[cause].send_signal(signal.SIGCONT)

    timer = rig.client.node.create_timer(0.01, when_driving)
    try:
        result = None
        with suppress(GraphError) if cause == "shutdown" else nullcontext():  # the task node goes too
            result = rig.client.do(TaskRequest(_SENTENCE))
        rig.client.pause(2 * seconds)
    finally:
        rig.client.node.destroy_timer(timer)
    if not began:
        raise GraphError(f"the robot never drove: {result and result.message}")
    last_motion = max(heard for heard, *velocity in rig.commands if any(velocity))
    stopped = min((heard for heard, *_ in rig.commands if heard > last_motion), default=float("inf"))
    return Stop(stopped - began[0], result)


def time_stops(config: RobotConfig, times: int) -> dict[str, int | None]:
    """The slowest of each, in milliseconds; None if the base was ever left moving."""
    slowest = dict.fromkeys(CAUSES, 0.0)
    for seed in range(times):
        with started(config, "living_room", seed) as rig:
            for cause in CAUSES:
                slowest[cause] = max(slowest[cause], try_stop(rig, cause, 2.5 * config.timeout).seconds)
    return {cause: round(1000 * it) if it < float("inf") else None for cause, it in slowest.items()}
