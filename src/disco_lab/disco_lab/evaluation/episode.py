"""The episodes of one ALFRED trajectory, run and judged."""

import hashlib
import time
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from disco_core.records import Frame, Percept
from disco_core.tasks import Code, TaskResult
from disco_lab.evaluation.agent import Agent
from disco_lab.loop import Loop
from disco_lab.workers import Crash, or_crash
from disco_perception.models import LEARNED, Model, load_model
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.alfred.episode import Trajectory
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.alfred.referee import Referee
from disco_sim_bridge.alfred.rules import MAX_FAILURES, Motion
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.world import open_episode, outlasting_deaths
from disco_task.language import Reading

CAUSES = ("language", "not_found", "collision", "interaction", "other")
_REMEMBERED = 400  # frames, of 0.7 MB each


@dataclass(frozen=True)
class Job:
    engine: Engine
    alfred: Alfred
    path: str  # of the trajectory
    readings: tuple[Reading, ...]
    agent: Agent
    seed: int


def cause_of_failure(
    result: TaskResult, trajectory: Trajectory, referee: Referee, was_searching: bool
) -> str:
    """The first that applies."""
    collisions = sum(action in tuple(Motion) for action, _ in referee.failed)
    if result.tasks != (trajectory.parameters,):
        return "language"
    if len(referee.failed) >= MAX_FAILURES:
        return "collision" if 2 * collisions > len(referee.failed) else "interaction"
    if result.code == Code.NOT_FOUND or (result.code == Code.STOPPED and was_searching):
        return "not_found"
    return "interaction" if result.code == Code.FAILED else "other"


class _Remembering:
    """The runs of one trajectory see the same frames until they part, and each is looked at once."""

    def __init__(self, model: Model) -> None:
        self._model, self.capabilities = model, model.capabilities
        self._percepts: dict[tuple[bytes, float], Percept] = {}

    def __call__(self, frame: Frame, truth: Percept | None) -> Percept:
        key = hashlib.sha256(frame.color.tobytes()).digest(), frame.body.pitch
        percept = self._percepts.get(key) or self._model(frame, truth)
        if len(self._percepts) < _REMEMBERED:
            self._percepts[key] = percept
        return percept


def _run_once(job: Job, model: Model, reading: Reading) -> tuple[dict[str, Any], float]:
    agent, started = job.agent, time.perf_counter()
    trajectory = job.alfred.trajectory(job.path, needs_goal=False)
    body = SimulatedBody(open_episode(job.engine, job.alfred, trajectory))
    loop, referee = Loop(body, model, agent.settings, job.seed, policy_file=agent.policy), body.referee
    result = loop.do_task(reading)
    record = {
        "claimed": result.claimed,
        "steps": len(referee.actions),
        "reason": result.message,
        "parameters": asdict(result.tasks[0]),
        "failed_actions": referee.failed,
        "first_attempts": loop.first_attempts,
        "misread_outcomes": body.misread_outcomes,
        "actions": " ".join(referee.actions),
    }
    if job.engine.is_thor:
        record["calls"] = referee.calls
    if trajectory.targets:
        verdict, was_searching = referee.verdict(Goal.of(trajectory)), loop.controller.robot.phase == "search"
        cause = "" if verdict.success else cause_of_failure(result, trajectory, referee, was_searching)
        record = {
            "success": verdict.success,
            "conditions_met": verdict.conditions_met,
            "cause": cause,
            **record,
        }
    return record, time.perf_counter() - started


def run_episodes(job: Job) -> list[tuple[dict[str, Any], float] | Crash]:
    """For each reading, what happened and the seconds that it took."""
    model = load_model(job.agent.perception, job.agent.weights, job.engine.name)
    if job.agent.perception == LEARNED and len(job.readings) > 1 and not job.engine.is_thor:
        model = _Remembering(model)
    return [or_crash(outlasting_deaths, partial(_run_once, job, model, it)) for it in job.readings]
