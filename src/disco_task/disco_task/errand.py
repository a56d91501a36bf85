"""The plan for a goal that is a place, not a sentence."""

from disco_core.geometry import Pose
from disco_core.tasks import Subgoal, SubgoalResult, TaskProgress, TaskResult, Verb


class Errand:
    """It is driven as a `Plan` is."""

    def __init__(self, place: Pose) -> None:
        self._place, self.subgoals = place, (f"go to ({place.x:.2f}, {place.y:.2f})",)
        self._outcome: SubgoalResult | None = None
        self.current = 0

    def progress(self, phase: str = "", steps: int = 0) -> TaskProgress:
        return TaskProgress(self.subgoals, 0, phase, steps)

    def next(self) -> Subgoal | TaskResult:
        if outcome := self._outcome:
            return TaskResult(outcome.code, outcome.message, (), self.subgoals, outcome.steps)
        return Subgoal(Verb.GO_TO, point=(*self._place[:2], 0.0), begins_task=True, facing=self._place.yaw)

    def report(self, outcome: SubgoalResult) -> None:
        self._outcome, self.current = outcome, int(not outcome.code)
