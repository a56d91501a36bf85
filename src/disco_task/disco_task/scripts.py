"""Plans that are not one of ALFRED's tasks. They are driven as a `Plan` is."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import replace

from disco_core.geometry import Pose
from disco_core.tasks import Chore, Code, Subgoal, SubgoalResult, TaskProgress, TaskResult, Verb

Running = Generator[Subgoal, SubgoalResult, SubgoalResult]


class Script(ABC):
    def __init__(self, subgoals: Sequence[str]) -> None:
        self.subgoals, self.current, self.steps_taken = tuple(subgoals), 0, 0
        self._outcome: SubgoalResult | None = None
        self._running = self._run()

    @abstractmethod
    def _run(self) -> Running:
        """It is sent each subgoal's outcome, and gives the task's."""

    def progress(self, phase: str = "", steps: int = 0) -> TaskProgress:
        return TaskProgress(self.subgoals, self.current, phase, self.steps_taken + steps)

    def next(self) -> Subgoal | TaskResult:
        try:
            return (
                self._running.send(self._outcome)
                if self._outcome
                else replace(next(self._running), begins_task=True)
            )
        except StopIteration as stop:
            self.current = self.current if stop.value.code else len(self.subgoals)
            return TaskResult(stop.value.code, stop.value.message, (), self.subgoals, self.steps_taken)

    def report(self, outcome: SubgoalResult) -> None:
        self._outcome, self.steps_taken = outcome, self.steps_taken + outcome.steps


class GoingTo(Script):
    def __init__(self, place: Pose) -> None:
        super().__init__([f"go to ({place.x:.2f}, {place.y:.2f})"])
        self._place = place

    def _run(self) -> Running:
        return (yield Subgoal(Verb.GO_TO, point=(*self._place[:2], 0.0), facing=self._place.yaw))


class Exploring(Script):
    """Its subgoals are what it has discovered. Each try counts as a task, so that failures do not end it."""

    def __init__(self, steps: int) -> None:
        super().__init__([])
        self._steps = steps

    def _run(self) -> Running:
        while left := self._steps - self.steps_taken:
            outcome = yield Subgoal(Chore.EXPLORE, begins_task=True, max_steps=left)
            self.subgoals += outcome.discoveries
            self.current = len(self.subgoals)
            if outcome.code == Code.NOT_FOUND:
                break
            if outcome.code not in (Code.NONE, Code.FAILED) and outcome.steps < left:
                return outcome
        return SubgoalResult(Code.NONE)
