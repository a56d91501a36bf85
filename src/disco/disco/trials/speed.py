"""`disco bench`'s timings of what users call: the command, and the graph beside the single loop."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from disco.client import Client
from disco.graph import Options, nodes, private_environment, private_namespace
from disco.supervisor import Supervisor
from disco_core.errors import GraphError
from disco_core.settings import Settings
from disco_core.tasks import TaskParameters, TaskProgress, TaskRequest, TaskType
from disco_lab.loop import Loop
from disco_perception.models import load_model
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.world import open_home
from disco_task.language import Reading

_TASK = TaskParameters(TaskType.HEAT, "Tomato", "GarbageCan", object_sliced=True)
_COMMANDS = {
    "parse_s": ("parse", "put a cold potato in the sink"),
    "help_s": ("--help",),
    "first_action_s": ("run", "--explore", "1", "--json"),
}


def _seconds_to_answer(arguments: tuple[str, ...]) -> float:
    began, command = time.perf_counter(), [sys.executable, "-P", "-m", "disco", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout
        process.stdout.readline()
        seconds, (_, errors) = time.perf_counter() - began, process.communicate()
    if process.returncode:
        raise GraphError(f"`disco {arguments[0]}` failed: {errors}")
    return seconds


def _megabytes(process: int) -> float:
    """With its share of the pages that others use too."""
    return int(re.findall(r"Pss: +(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text())[0]) / 1024


def _ms_a_step(times: list[float]) -> float:
    return 1000 * (times[-1] - times[0]) / (len(times) - 1)


def _graph_beside_loop(options: Options) -> dict[str, float]:
    """They take the same actions. Both are timed from the end of the first to the end of the last."""
    in_graph, in_loop, namespace = dict[int, float](), list[float](), private_namespace()
    os.environ.update(private_environment())
    with Supervisor(nodes(options), namespace) as graph, Client(namespace, graph.check) as client:

        def note(progress: TaskProgress) -> None:
            in_graph.setdefault(progress.steps, time.perf_counter())

        client.do(TaskRequest(parameters=_TASK), note)
        memory = sum(_megabytes(it.pid) for it in graph.processes.values())
    body, model = (
        SimulatedBody(open_home(options.engine, options.home, options.seed)),
        load_model(options.perception, "", options.sim),
    )
    with threadpool_limits(1):
        Loop(body, model, Settings(), on_step=lambda _: in_loop.append(time.perf_counter())).do_task(
            Reading(_TASK)
        )
    graph_ms, loop_ms = _ms_a_step([in_graph[it] for it in sorted(in_graph) if it]), _ms_a_step(in_loop[1:])
    return {"graph_step_ms": graph_ms, "graph_overhead_ms": graph_ms - loop_ms, "graph_memory_mb": memory}


def time_interfaces() -> dict[str, float]:
    """The graph goes first, and so leaves the caches warm."""
    figures = _graph_beside_loop(Options()) | {name: _seconds_to_answer(it) for name, it in _COMMANDS.items()}
    return {name: round(value, 2) for name, value in figures.items()}
