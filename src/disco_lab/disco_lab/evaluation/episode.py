"""One ALFRED episode, run and judged."""

import time
from dataclasses import asdict, dataclass
from typing import Any

from disco_core.settings import Settings
from disco_core.tasks import Code, TaskResult
from disco_lab.loop import Loop
from disco_perception.models import load_model
from disco_sim_bridge.alfred.dataset import Alfred, EpisodeId
from disco_sim_bridge.alfred.episode import Trajectory
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.alfred.referee import Referee
from disco_sim_bridge.alfred.rules import MAX_FAILURES, Motion
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_sim_bridge.world import simulator_for
from disco_task.language import Reading

CAUSES = ("language", "not_found", "collision", "interaction", "other")


@dataclass(frozen=True)
class Job:
    alfred: Alfred
    episode: EpisodeId
    reading: Reading
    perception: str
    weights: str
    policy: str
    settings: Settings
    seed: int


def cause_of_failure(
    result: TaskResult, trajectory: Trajectory, referee: Referee, was_searching: bool
) -> str:
    """The first that applies."""
    collisions = sum(action in tuple(Motion) for action, _ in referee.failed)
    if result.parameters != trajectory.parameters:
        return "language"
    if len(referee.failed) >= MAX_FAILURES:
        return "collision" if 2 * collisions > len(referee.failed) else "interaction"
    if result.code == Code.NOT_FOUND or (result.code == Code.STOPPED and was_searching):
        return "not_found"
    return "interaction" if result.code == Code.FAILED else "other"


def run_episode(job: Job) -> tuple[dict[str, Any], float]:
    """What happened, and the seconds that it took."""
    model, started = load_model(job.perception, job.weights, EmbeddedSimulator.name), time.perf_counter()
    trajectory = job.alfred.trajectory(*job.episode)
    body = SimulatedBody(simulator_for(job.alfred, trajectory))
    loop = Loop(body, model, job.settings, job.seed, policy_file=job.policy)
    result = loop.do_task(job.reading)
    verdict = body.referee.verdict(Goal.of(trajectory))
    was_searching = loop.controller.robot.phase == "search"
    record = {
        "success": verdict.success,
        "claimed": result.claimed,
        "conditions_met": verdict.conditions_met,
        "steps": len(verdict.actions),
        "cause": "" if verdict.success else cause_of_failure(result, trajectory, body.referee, was_searching),
        "reason": result.message,
        "parameters": asdict(result.parameters) if result.parameters else None,
        "failed_actions": body.referee.failed,
        "first_attempts": loop.first_attempts,
        "misread_outcomes": body.misread_outcomes,
        "actions": " ".join(verdict.actions),
    }
    return record, time.perf_counter() - started
