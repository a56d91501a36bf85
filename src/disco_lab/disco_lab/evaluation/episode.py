"""One ALFRED episode, run and judged."""

import time
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from disco_core.tasks import Code, TaskResult
from disco_lab.evaluation.agent import Agent
from disco_lab.loop import Loop
from disco_perception.models import load_model
from disco_sim_bridge.alfred.dataset import Alfred, EpisodeId
from disco_sim_bridge.alfred.episode import Trajectory
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.alfred.referee import Referee
from disco_sim_bridge.alfred.rules import MAX_FAILURES, Motion
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.world import open_episode, outlasting_deaths
from disco_task.language import Reading

CAUSES = ("language", "not_found", "collision", "interaction", "other")


@dataclass(frozen=True)
class Job:
    engine: Engine
    alfred: Alfred
    episode: EpisodeId
    reading: Reading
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


def _run_once(job: Job) -> tuple[dict[str, Any], float]:
    agent, trajectory = job.agent, job.alfred.trajectory(*job.episode, needs_goal=False)
    model, started = load_model(agent.perception, agent.weights, job.engine.name), time.perf_counter()
    body = SimulatedBody(open_episode(job.engine, job.alfred, trajectory))
    loop, referee = Loop(body, model, agent.settings, job.seed, policy_file=agent.policy), body.referee
    result = loop.do_task(job.reading)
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


def run_episode(job: Job) -> tuple[dict[str, Any], float]:
    """What happened, and the seconds that it took."""
    return outlasting_deaths(partial(_run_once, job))
