"""`disco bench`: timings on one core, each beside its baseline from the same run."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from disco_core.geometry import Array
from disco_core.processes import reuse_freed_memory
from disco_core.records import SemanticPoints
from disco_core.settings import Settings
from disco_core.tasks import TaskParameters, TaskType
from disco_core.vocabulary import CLASSES
from disco_lab.dense_map import DenseMap
from disco_lab.floor_bench import floor_costs
from disco_lab.loop import Loop
from disco_lab.scaling import scaling
from disco_mapping.mapper import Mapper
from disco_mapping.representation import Differentiable
from disco_perception.models import LEARNED, ORACLE, Oracle, load_model
from disco_perception.paper import Paper, paper_networks
from disco_sim_bridge.alfred.dataset import Alfred, sample
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.oracle import ground_truth
from disco_sim_bridge.simulator import Stage
from disco_sim_bridge.world import open_home, simulator_for
from disco_task.language import Reading

_HOME_TASKS = {
    "kitchen": TaskParameters(TaskType.HEAT, "Apple", "GarbageCan"),
    "living_room": TaskParameters(TaskType.STACK, "KeyChain", "Sofa", "Box"),
    "bedroom": TaskParameters(TaskType.EXAMINE, "Book"),
    "bathroom": TaskParameters(TaskType.CLEAN, "Cloth", "BathtubBasin"),
}
_FRAMES_A_TASK = 3  # for the dense map, which is slow

Case = tuple[Callable[[], Stage], TaskParameters]


def _cases(alfred: Path | None, count: int) -> Iterator[Case]:
    if alfred:
        dataset = Alfred(alfred)
        for path in sample(dataset.trajectory_paths("train"), count, seed=0):
            trajectory = dataset.trajectory(path)
            yield partial(simulator_for, dataset, trajectory), trajectory.parameters
        return
    for seed in range(count):
        home, task = list(_HOME_TASKS.items())[seed % len(_HOME_TASKS)]
        yield partial(open_home, Engine(), home, seed), task


class _Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[name].append(time.perf_counter() - started)


def _time_case(case: Case, watch: _Stopwatch) -> Array:
    """Returns the number of steps with the oracle, and with learned perception."""
    make, task = case
    with watch("oracle_task"):
        body = SimulatedBody(make())
        Loop(body, Oracle(), Settings()).do_task(Reading(task))
    learned = load_model(LEARNED, "", body.capabilities.body)
    with watch("learned_task"):
        seeing = SimulatedBody(make())
        Loop(seeing, learned, Settings()).do_task(Reading(task))
    with watch("scene_build"):
        simulator = make()
        len(simulator.floor)
    clouds: list[SemanticPoints] = []

    def time_stages(loop: Loop) -> None:
        simulator.wait()
        with watch("render"):
            len(simulator.view.color)
        with watch("perception"):
            percept = learned(loop.body.frame, None)
        with watch("fine_policy"):
            assert loop.controller.robot.policy
            mask = percept.detections.masks == 1
            loop.controller.robot.policy.logits(loop.body.frame, percept.depth, mask, CLASSES[0])
        truth = ground_truth(simulator)
        with watch("projection"):
            clouds.append(loop.perceiver.perceive(loop.body.frame, truth)[1])

    Loop(SimulatedBody(simulator), Oracle(), Settings(), on_step=time_stages).do_task(Reading(task))
    mapper = Mapper(Oracle.capabilities, body.capabilities.radius, Settings())
    assert isinstance(mapper.representation, Differentiable)
    dense = DenseMap(mapper.representation.queries, len(Oracle.capabilities.labels))
    for name, update in (
        ("map_update", mapper.update),
        ("dense_map_update", lambda cloud: dense.update(cloud.points)),
    ):
        for cloud in clouds if name == "map_update" else sample(clouds, _FRAMES_A_TASK, seed=0):
            with watch(name):
                update(cloud)
    return np.array([len(it.referee.actions) for it in (body, seeing)])


def _time_the_papers_networks(case: Case, watch: _Stopwatch) -> None:
    """With random weights, since the paper's own must be downloaded."""
    capabilities, frame = Oracle.capabilities, SimulatedBody(case[0]()).frame
    networks = Paper(paper_networks(len(capabilities.labels), len(capabilities.affordances)), capabilities)
    networks(frame)
    for _ in range(2):
        with watch("paper_networks"):
            networks(frame)


def run_benchmarks(
    alfred: Path | None, tasks: int, is_whole: bool, on_progress: Callable[[float], None]
) -> dict[str, float]:
    """Mean milliseconds. A step includes its share of building the scene."""
    watch, steps = _Stopwatch(), np.zeros(2, int)
    reuse_freed_memory()
    with threadpool_limits(1):
        for done, case in enumerate(_cases(alfred, tasks)):
            if not done:
                _time_case(case, _Stopwatch())  # loads the kernels
            steps += _time_case(case, watch)
            on_progress((done + 1) / tasks)
        if is_whole:
            _time_the_papers_networks(case, watch)
        growth = (floor_costs() | scaling(alfred)) if is_whole else {}
    ms = {
        f"{name}_ms": 1000 * float(np.mean(seconds))
        for name, seconds in watch.seconds.items()
        if not name.endswith("task")
    }
    for source, count in zip((ORACLE, LEARNED), steps.tolist(), strict=True):
        ms[f"{source}_step_ms"] = 1000 * sum(watch.seconds[f"{source}_task"]) / count
    ms["map_update_speedup"] = ms["dense_map_update_ms"] / ms["map_update_ms"]
    if is_whole:
        ms["step_speedup"] = (ms["paper_networks_ms"] + ms["dense_map_update_ms"]) / ms["learned_step_ms"]
    return {"tasks": tasks, "steps": int(steps[0])} | {
        name: round(value, 2) for name, value in (ms | growth).items()
    }
