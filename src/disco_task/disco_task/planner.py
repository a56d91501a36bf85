"""Carries a request through its subgoals. It does no I/O: a node or a plain loop drives it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from disco_core.errors import BadInput
from disco_core.records import BodyCapabilities, PerceptionCapabilities
from disco_core.settings import Settings
from disco_core.tasks import (
    Candidate,
    Code,
    Subgoal,
    SubgoalResult,
    TaskProgress,
    TaskRequest,
    TaskResult,
    Verb,
)
from disco_core.vocabulary import in_words
from disco_task.language import Kind, Reading, check_sentences, checked_parameters, refusal
from disco_task.templates import Step, steps_for

Reader = Callable[[str, Sequence[str], bool], Reading]

# How likely a class that has not been seen is to be in the room, given that a rival has turned up.
STILL_THERE = 0.5
_WORDS = {
    Verb.GO_TO: "go to the {}",
    Verb.PICK_UP: "pick up the {}",
    Verb.PUT: "put it in or on the {}",
    Verb.SLICE: "slice the {}",
    Verb.TOGGLE_ON: "switch on the {}",
    Verb.HEAT: "heat it in the {}",
    Verb.COOL: "cool it in the {}",
    Verb.CLEAN: "rinse it in the {}",
}


def understand(request: TaskRequest, read: Reader) -> Reading:
    if request.parameters:
        return Reading(checked_parameters(request.parameters))
    check_sentences(request.sentence, request.step_sentences)
    reading = read(request.sentence, request.step_sentences, request.best_guess)
    if reading.kind != Kind.TASK and not request.best_guess:
        raise BadInput(refusal(request.sentence, reading.kind))
    return reading


class Plan:
    """Raises BadInput for a task that this robot cannot do."""

    def __init__(
        self, reading: Reading, body: BodyCapabilities, perception: PerceptionCapabilities, settings: Settings
    ) -> None:
        self.parameters = reading.parameters
        self.rivals = dict(reading.alternatives) if settings.rival_readings else {}
        self.steps = steps_for(reading.parameters, locate_second=settings.targets == "map")
        self.current = self.steps_taken = 0
        self._instances: dict[str, int] = {}
        self._failure: SubgoalResult | None = None
        if not body.reach:
            raise BadInput("this task needs an arm, and the robot has none")
        for step in self.steps:
            labels = [candidate.label for candidate in self._candidates(step)]
            if not set(labels) & set(perception.labels):
                raise BadInput(f"perception cannot see a {in_words(labels[0])}")

    @property
    def subgoals(self) -> tuple[str, ...]:
        return tuple(_WORDS[step.verb].format(self._noun(step)) for step in self.steps)

    def progress(self, phase: str = "", steps: int = 0) -> TaskProgress:
        return TaskProgress(self.subgoals, self.current, phase, self.steps_taken + steps)

    def next(self) -> Subgoal | TaskResult:
        """After a subgoal, `report` how it ended before asking again."""
        if self._failure:
            code, message = (
                self._failure.code,
                f"could not {self.subgoals[self.current]}: {self._failure.message}",
            )
        elif self.current == len(self.steps):
            code, message = Code.NONE, ""
        else:
            return self._subgoal(self.steps[self.current])
        return TaskResult(code, message, self.parameters, self.subgoals, self.steps_taken)

    def report(self, outcome: SubgoalResult) -> None:
        step = self.steps[self.current]
        self.steps_taken += outcome.steps
        if outcome.code == Code.NONE:
            self._settle(step, outcome)
            self.current += 1
        elif not self._rerank(step, outcome):
            self._failure = outcome

    def _candidates(self, step: Step) -> tuple[Candidate, ...]:
        if not step.parameter:
            return tuple(map(Candidate, step.classes))
        readings = self.rivals.get(step.parameter) or (Candidate(getattr(self.parameters, step.parameter)),)
        return tuple(replace(candidate, label=candidate.label + step.suffix) for candidate in readings)

    def _noun(self, step: Step) -> str:
        labels = [candidate.label for candidate in self._candidates(step)]
        if step.parameter or len(labels) == 1:
            return ("other " if step.avoid else "") + in_words(labels[0])
        return {Verb.PICK_UP: "knife", Verb.TOGGLE_ON: "lamp", Verb.PUT: "nearest surface"}[step.verb]

    def _subgoal(self, step: Step) -> Subgoal:
        later = [
            candidate.label
            for after in self.steps[self.current + 1 :]
            for candidate in self._candidates(after)
        ]
        return Subgoal(
            step.verb,
            self._candidates(step),
            use_instances=(self._instances[step.use],) if step.use else (),
            avoid_instances=(self._instances[step.avoid],) if step.avoid else (),
            needed_later=tuple(dict.fromkeys(later)),
        )

    def _settle(self, step: Step, outcome: SubgoalResult) -> None:
        """Once a word has been acted on, it keeps its meaning."""
        self._instances[step.keep_as] = outcome.instance
        if step.parameter:
            self.rivals.pop(step.parameter, None)
            label = outcome.label.removesuffix(step.suffix)
            self.parameters = replace(self.parameters, **{step.parameter: label})  # type: ignore[arg-type]

    def _rerank(self, step: Step, outcome: SubgoalResult) -> bool:
        """Weighs the word's readings anew; says whether one is left to try."""
        readings = list(self.rivals.get(step.parameter, ()))
        if outcome.code == Code.NEW_EVIDENCE:
            readings = [
                replace(reading, known=True, weight=reading.weight / STILL_THERE)
                if reading.label + step.suffix == outcome.label
                else reading
                for reading in readings
            ]
        elif outcome.code == Code.NOT_FOUND:
            readings = [reading for reading in readings[1:] if reading.known]
        else:
            return False
        if readings:
            self.rivals[step.parameter] = tuple(sorted(readings, key=lambda reading: -reading.weight))
        return bool(readings)
