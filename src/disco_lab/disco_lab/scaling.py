"""`disco bench`: how many times as long it takes with ten times the objects, floor, pixels or episodes."""

import math
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from disco_core.settings import Settings
from disco_core.tasks import Candidate, Subgoal, Verb
from disco_lab.evaluation.agent import Agent
from disco_lab.evaluation.evaluate import evaluate
from disco_lab.evaluation.selection import Selection
from disco_lab.loop import Loop
from disco_lab.workers import Workers
from disco_mapping.mapper import Mapper
from disco_perception.models import ORACLE, Oracle
from disco_perception.perceiver import Perceiver
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.embedded.home import build_home
from disco_sim_bridge.embedded.home_file import Home
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.oracle import ground_truth

_SMALL_THINGS = "Apple", "Mug", "Pen", "Fork", "CreditCard"
_SEARCH = Subgoal(Verb.GO_TO, (Candidate("Plunger"),), max_steps=60)  # there is none
_FRAMES, _EPISODES = 8, 3


def _home(objects: int = 1, floor: int = 1) -> EmbeddedSimulator:
    """Eight tables and 25 things in 8 m x 8 m, or so many times the things or the area."""
    side = 8 * math.sqrt(floor)
    places = [(x * side / 6, y * side / 6) for x in (1, 3, 5) for y in (1, 3, 5) if (x, y) != (3, 3)]
    home = {
        "size": (side, side),
        "start": {"at": (side / 2, side / 2)},
        "furniture": [{"class": "DiningTable", "at": it} for it in places],
        "objects": [{"class": it, "on": "DiningTable", "count": 5 * objects} for it in _SMALL_THINGS],
    }
    return EmbeddedSimulator(build_home(Home.model_validate(home), seed=0))


def _search(objects: int = 1, floor: int = 1) -> int:
    return Loop(SimulatedBody(_home(objects, floor)), Oracle(), Settings()).do_subgoal(_SEARCH).steps


def _looking(pixels: int) -> Callable[[], int]:
    """Draws, projects and maps."""
    simulator = _home()
    body = SimulatedBody(simulator)
    side = round(simulator.intrinsics.width * math.sqrt(pixels))
    simulator.intrinsics = simulator.intrinsics.resized(side, side)
    perceiver, mapper = Perceiver(Oracle()), Mapper(Oracle.capabilities, body.capabilities.radius, Settings())

    def look() -> int:
        for _ in range(_FRAMES):
            simulator.wait()
            frame = replace(body.frame, color=simulator.view.color, intrinsics=simulator.intrinsics)
            mapper.update(perceiver.perceive(frame, ground_truth(simulator))[1])
        return _FRAMES

    return look


def _evaluation(alfred: Path, episodes: int) -> int:
    agent, selection = Agent.of(ORACLE, ORACLE, "best", "", "", "", "", ""), Selection("train", episodes)
    with tempfile.TemporaryDirectory() as out:
        return evaluate(Engine(), alfred, selection, agent, Path(out), Workers(1), lambda _: None)["steps"]


def _growth(small: Callable[[], int], large: Callable[[], int], turns: int = 3) -> float:
    """Each gives its steps, and the times are for one. They take turns, so that a busy machine slows both."""

    def seconds_a_step(job: Callable[[], int]) -> float:
        began = time.perf_counter()
        steps = job()
        return (time.perf_counter() - began) / steps

    return float(np.median([seconds_a_step(large) / seconds_a_step(small) for _ in range(turns)]))


def scaling(alfred: Path | None) -> dict[str, float]:
    figures = {
        "objects_10x": _growth(_search, lambda: _search(objects=10)),
        "floor_10x": _growth(_search, lambda: _search(floor=10)),
        "pixels_10x": _growth(_looking(1), _looking(10)),
    }
    if alfred:
        few, many = (partial(_evaluation, alfred, it) for it in (_EPISODES, 10 * _EPISODES))
        figures["episodes_10x"] = 10 * _growth(few, many, turns=1)
    return figures
