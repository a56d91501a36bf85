"""A task whose step sentences say where to search first."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from disco_core.records import BodyCapabilities, PerceptionCapabilities
from disco_core.settings import Settings
from disco_core.tasks import Chore, Code, Subgoal, SubgoalResult, TaskResult, Verb
from disco_task.goals.following import View, load_predictor
from disco_task.goals.panorama import Panorama, headings
from disco_task.language import Reading
from disco_task.memory import Memory
from disco_task.planner import Plan

_LEAST = 0.02  # of the best place's odds, for a hint

Given = tuple[Sequence[Reading], BodyCapabilities, PerceptionCapabilities, Settings, Memory]  # to a Plan


class PrimedPlan(Plan):
    """Its panorama is the look around with which the task would begin anyway."""

    def __init__(self, given: Given, latest: Callable[[], View], predictor_file: str) -> None:
        super().__init__(*given)
        chain, body, *_ = given
        self._sentence, self._has_legs, self._latest = chain[0].first_step, body.legs, latest
        self._predictor, self._is_looking = load_predictor(predictor_file), False
        self._panorama: Panorama | None = None
        self._headings: list[float] = []

    def next(self) -> Subgoal | TaskResult:
        step = super().next()
        if self.current or not isinstance(step, Subgoal):
            return step
        if not self._panorama:
            pose = self._latest()[0].base.pose
            self._panorama, self._headings = (
                Panorama(pose),
                [pose.yaw, *headings(pose.yaw, self._has_legs)[:-1]],
            )
        self._panorama.add(*self._latest())
        self._is_looking = bool(self._headings)
        if self._is_looking:
            needed = *(it.label for it in step.candidates), *step.needed_later
            return Subgoal(
                Chore.LOOK, needed_later=needed, begins_task=step.begins_task, facing=self._headings.pop(0)
            )
        prediction = self._predictor.predict(self._panorama, self._sentence, Verb.GO_TO)
        hints = self._panorama.pooled(prediction.faced, prediction.odds, _LEAST).tolist()
        return replace(step, hints=tuple(map(tuple, hints)))

    def report(self, outcome: SubgoalResult) -> None:
        if not (self._is_looking and outcome.code in (Code.NONE, Code.FAILED)):
            super().report(outcome)
            return
        self.steps_taken, self._has_begun = self.steps_taken + outcome.steps, True
        if outcome.code:
            self._headings.clear()


def plan_for(given: Given, latest: Callable[[], View], predictor_file: str = "") -> Plan:
    chain, _, _, settings, _ = given
    is_primed = settings.goal_prior and chain[0].first_step
    return PrimedPlan(given, latest, predictor_file) if is_primed else Plan(*given)
