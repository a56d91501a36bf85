"""`disco explore --alfred`: how much of what can be done in a kitchen the agent finds, beside chance."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from disco_core.commands import Touch
from disco_core.errors import BadInput
from disco_lab.evaluation.agent import Agent
from disco_lab.evaluation.metrics import central, percent, resampled
from disco_lab.evaluation.results import ResultFolder
from disco_lab.loop import Loop
from disco_lab.workers import Workers
from disco_perception.models import load_model
from disco_sim_bridge.alfred.dataset import TEST_SPLITS, Alfred, EpisodeId, sample
from disco_sim_bridge.alfred.referee import Referee, select
from disco_sim_bridge.alfred.rules import IMAGE_SIZE, Motion
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator, possible_touches
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.world import simulator_for
from disco_task.scripts import Exploring

UNSEEN_KITCHENS = (9, 10, 29)
_CENTRE = np.pad(np.ones((IMAGE_SIZE // 3,) * 2, bool), IMAGE_SIZE // 3)


@dataclass(frozen=True)
class Job:
    alfred: Alfred
    path: str
    agent: Agent
    steps: int
    seed: int


def at_random(simulator: EmbeddedSimulator, steps: int, seed: int) -> Referee:
    """Any of the twelve actions, aimed at the middle of the image."""
    referee, rng, actions = Referee(simulator), np.random.default_rng(seed), (*Motion, *Touch)
    for _ in range(steps):
        if isinstance(action := actions[rng.integers(len(actions))], Touch):
            referee.touch(action, select(simulator, _CENTRE))
        else:
            referee.move(action)
    return referee


def _explore(job: Job) -> dict[str, Any]:
    trajectory, agent = job.alfred.trajectory(job.path, needs_goal=False), job.agent
    body = SimulatedBody(simulator_for(job.alfred, trajectory))
    possible = possible_touches(body.simulator.objects)  # before any slices
    model = load_model(agent.perception, agent.weights, body.simulator.name)
    result = Loop(body, model, agent.settings, job.seed, policy_file=agent.policy).carry_out(
        Exploring(job.steps)
    )
    chance, found = (
        at_random(simulator_for(job.alfred, trajectory), job.steps, job.seed),
        body.referee.done & possible,
    )
    return {
        "room": trajectory.scene.scene_num,
        "steps": result.steps,
        "possible": len(possible),
        "found": len(found),
        "attempts": body.referee.touches,
        "random_found": len(chance.done & possible),
        "random_attempts": chance.touches,
        "discovered": sorted(f"{verb} {body.simulator.objects[index].category}" for verb, index in found),
        "missed": sorted(
            f"{verb} {body.simulator.objects[index].category}" for verb, index in possible - found
        ),
    }


def _starts(alfred: Alfred, rooms: Sequence[int], each: int, seed: int) -> list[EpisodeId]:
    paths: dict[str, int] = {}
    for split in ("train", "tune", "valid_unseen", "tests_unseen"):
        for path in alfred.trajectory_paths(split) if set(rooms) - set(paths.values()) else ():
            is_named = split not in TEST_SPLITS  # by its path, which is quicker to read
            paths[path] = (
                EpisodeId(path, 0).room
                if is_named
                else alfred.trajectory(path, needs_goal=False).scene.scene_num
            )
    if absent := set(rooms) - set(paths.values()):
        raise BadInput(f"{alfred.root} has no episode in room {min(absent)}; give another --room")
    return [
        EpisodeId(path, 0)
        for room in rooms
        for path in sample([it for it in paths if paths[it] == room], each, seed)
    ]


def evaluate_exploration(
    root: Path,
    rooms: Sequence[int],
    starts: int,
    steps: int,
    seed: int,
    agent: Agent,
    out: Path,
    workers: Workers,
    on_progress: Callable[[float], None],
) -> dict[str, Any]:
    alfred, engine = Alfred(root.resolve()), Engine()
    agent.load(engine.name)
    episodes = _starts(alfred, sorted(set(rooms)) or UNSEEN_KITCHENS, starts, seed)
    settings = {"steps": steps, "seed": seed, **agent.describe(engine.name), "language": None, "parser": None}
    with ResultFolder(out, "explore", engine, settings, episodes) as folder:
        for job, record in workers.map_or_raise(
            _explore, [Job(alfred, it.path, agent, steps, seed) for it in folder.pending], lambda it: it.path
        ):
            on_progress(folder.add(EpisodeId(job.path, 0), record))
        parts = {
            f"{who}{name}": np.array([(it[f"{who}found"], it[whole]) for it in folder.records])
            for who in ("", "random_")
            for name, whole in (("coverage", "possible"), ("precision", f"{who}attempts"))
        }
        return folder.finish(
            {
                "episodes": len(folder.records),
                **{name: percent(pairs) for name, pairs in parts.items()},
                "intervals": {name: central(resampled(pairs)) for name, pairs in parts.items()},
                "discovered": dict(
                    sorted(Counter(deed for it in folder.records for deed in it["discovered"]).items())
                ),
            }
        )
