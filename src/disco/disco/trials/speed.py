"""`disco bench`'s timings of what users call: the command, and the graph beside the single loop."""

import itertools
import os
import re
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from disco.client import Client
from disco.graph import Options, nodes
from disco.isolation import private_environment, private_namespace
from disco.supervisor import Supervisor
from disco_core.errors import GraphError
from disco_core.settings import Settings
from disco_core.tasks import TaskParameters, TaskProgress, TaskRequest, TaskType
from disco_core.vocabulary import PARENTS, in_words
from disco_lab.loop import Loop
from disco_perception.models import load_model
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.world import open_home
from disco_task.language import OBJECTS, Reading

_TASKS = [
    TaskParameters(TaskType.PLACE, thing, place)
    for place in ("SinkBasin", "DiningTable", "CounterTop")
    for thing in ("Apple", "Mug", "Bread", "Tomato")
]
_LINES = 1000


def _seconds_to_answer(*arguments: str) -> float:
    """The middle of three runs of Python with those arguments, each to its first line."""

    def once() -> float:
        began, command = time.perf_counter(), [sys.executable, "-P", *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            assert process.stdout
            process.stdout.readline()
            seconds, (_, errors) = time.perf_counter() - began, process.communicate()
        if process.returncode:
            raise GraphError(f"`python {' '.join(arguments)}` failed: {errors}")
        return seconds

    return float(np.median([once() for _ in range(3)]))


def _commands() -> dict[str, float]:
    pairs = itertools.islice(itertools.product(map(in_words, OBJECTS), map(in_words, PARENTS)), _LINES)
    with tempfile.NamedTemporaryFile("w") as file:
        print(*(f"put the {thing} on the {place}" for thing, place in pairs), sep="\n", file=file, flush=True)
        commands = {
            "help_s": ("--help",),
            "parse_s": ("parse", "put a cold potato in the sink"),
            "parse_file_s": ("parse", "--file", file.name),
            "first_action_s": ("run", "--explore", "1", "--json"),
        }
        figures = {name: _seconds_to_answer("-m", "disco", *it) for name, it in commands.items()}
    return {"bare_python_s": _seconds_to_answer("-c", "print()"), **figures}


def _megabytes(graph: Supervisor) -> float:
    """Of its nodes, each with its share of the pages that others use too."""
    rollups = (Path(f"/proc/{it.pid}/smaps_rollup").read_text() for it in graph.processes.values())
    return sum(int(re.findall(r"Pss: +(\d+)", it)[0]) for it in rollups) / 1024


@contextmanager
def _graph(options: Options) -> Iterator[tuple[Supervisor, Client]]:
    os.environ.update(private_environment())
    namespace = private_namespace()
    with Supervisor(nodes(options), namespace) as graph, Client(namespace, graph.check) as client:
        yield graph, client


def _median_ms(call: Callable[[], object]) -> float:
    return 1000 * float(np.median(timeit.repeat(call, number=1, repeat=20)))


def _graph_beside_loop(options: Options) -> dict[str, float]:
    """They take turns at each task, and take the same actions. The first task loads the kernels."""
    in_graph, in_loop, gaps = dict[int, float](), list[float](), list[tuple[float, float]]()

    def note(progress: TaskProgress) -> None:
        in_graph.setdefault(progress.steps, time.perf_counter())

    body = SimulatedBody(open_home(options.engine, options.home, options.seed))
    model = load_model(options.perception, "", options.sim)
    loop = Loop(body, model, Settings(), on_step=lambda _: in_loop.append(time.perf_counter()))
    with _graph(options) as (graph, client), threadpool_limits(1):
        for task in _TASKS:
            in_graph.clear()
            in_loop.clear()
            client.do(TaskRequest(parameters=task), note)
            loop.do_task(Reading(task))
            ends = [in_graph[step] for step in sorted(in_graph) if step], in_loop
            gaps += zip(*map(np.diff, ends), strict=False) if task != _TASKS[0] else ()
        graph_ms, loop_ms = 1000 * np.mean(gaps, axis=0)
        return {
            "graph_step_ms": graph_ms,
            "graph_overhead_ms": graph_ms - loop_ms,
            "graph_memory_mb": _megabytes(graph),
            "query_service_ms": _median_ms(lambda: client.places("mug")),
            "query_in_process_ms": _median_ms(lambda: loop.mapper.places("mug")),
        }


def time_interfaces() -> dict[str, float]:
    figures = _commands() | _graph_beside_loop(Options())  # the commands leave the caches warm
    return {name: round(float(value), 2) for name, value in figures.items()}


def memory_over(steps: int, on_progress: Callable[[float], None]) -> dict[str, float]:
    """The graph's megabytes after each tenth of so many steps, of one task after another."""
    figures, done, tasks = dict[str, float](), 0, itertools.cycle(_TASKS)
    with _graph(Options()) as (graph, client):
        for tenth in range(1, 11):
            idle = 0
            while done < steps * tenth / 10:
                taken = client.do(TaskRequest(parameters=next(tasks))).steps
                done, idle = done + taken, 0 if taken else idle + 1
                if idle > len(_TASKS):
                    raise GraphError(f"after {done} steps the robot takes up none of the tasks")
                on_progress(done / steps)
            figures[f"mb_after_{done}_steps"] = round(_megabytes(graph))
    return figures
