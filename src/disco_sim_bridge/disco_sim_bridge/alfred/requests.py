"""What the agent is told about an episode."""

from disco_core.errors import known_name
from disco_core.tasks import TaskRequest
from disco_sim_bridge.alfred.episode import Trajectory

LANGUAGES = ("goal", "steps", "oracle")


def request_for(trajectory: Trajectory, repeat: int, language: str) -> TaskRequest:
    language, annotation = known_name(language, LANGUAGES, "language"), trajectory.annotations[repeat]
    return TaskRequest(
        annotation.task_desc,
        tuple(annotation.high_descs) if language == "steps" else (),
        trajectory.parameters if language == "oracle" else None,
        best_guess=True,
    )
