"""Carries a chain of tasks through its subgoals. It does no I/O: a node or a plain loop drives it."""

from collections.abc import Sequence
from dataclasses import replace

from disco_core.errors import BadInput
from disco_core.names import with_alike
from disco_core.records import BodyCapabilities, PerceptionCapabilities
from disco_core.settings import Settings
from disco_core.tasks import Code, Subgoal, SubgoalResult, TaskProgress, TaskResult, Verb
from disco_core.vocabulary import in_words, with_article
from disco_task.language import Reading
from disco_task.link import Link
from disco_task.memory import Memory
from disco_task.templates import PUT_BACK, PUT_DOWN, SLICING, Step, steps_for


class Plan:
    """Raises BadInput for a task that this robot cannot do."""

    def __init__(
        self,
        chain: Sequence[Reading],
        body: BodyCapabilities,
        perception: PerceptionCapabilities,
        settings: Settings,
        memory: Memory,
    ) -> None:
        self.links = [Link(reading, settings.rival_readings, memory) for reading in chain]
        self.steps = self._steps(memory, locate_second=settings.targets == "map")
        self.current = self.steps_taken = 0
        self._has_begun = False
        self._failure: SubgoalResult | None = None
        for link, step in self.steps:
            if not body.has_arm and step.verb != Verb.GO_TO:
                raise BadInput("this task needs an arm, and nothing serves the `manipulate` action")
            if (meant := link.meant(step)) and not set(meant) & set(perception.labels):
                alike = sorted(with_alike(set(meant)) & set(perception.labels))
                hint = f"; it can see {with_article(in_words(alike[0]))}" if alike else ""
                raise BadInput(f"perception cannot see {with_article(in_words(meant[0]))}{hint}")

    def _steps(self, memory: Memory, locate_second: bool) -> list[tuple[Link, Step]]:
        """Nothing is sliced twice unless it is asked for, and a full hand is emptied before it picks up."""
        steps, held, sliced = [], [memory.held] * bool(memory.held), set(memory.sliced)
        for link in self.links:
            task = link.parameters
            needs_slicing = task.object_sliced and (task.object_target not in sliced or link.wants_another)
            for step in [*SLICING * needs_slicing, *steps_for(task, locate_second)]:
                if step.verb == Verb.PICK_UP:
                    is_held = bool(set(held) & set(link.labels(step))) and not link.wants_another
                    steps += [(link, PUT_DOWN)] * (bool(held) and not is_held)
                steps.append((link, PUT_BACK if link.goes_back and step == PUT_DOWN else step))
                held = {Verb.PICK_UP: link.labels(step), Verb.PUT: []}.get(step.verb, held)
                sliced |= {task.object_target} if step.verb == Verb.SLICE else set()
        return steps

    @property
    def subgoals(self) -> tuple[str, ...]:
        return tuple(link.in_words(step) for link, step in self.steps)

    def progress(self, phase: str = "", steps: int = 0) -> TaskProgress:
        return TaskProgress(self.subgoals, self.current, phase, self.steps_taken + steps)

    def next(self) -> Subgoal | TaskResult:
        """After a subgoal, `report` how it ended before asking again."""
        if self._failure:
            code = self._failure.code
            message = f"could not {self.subgoals[self.current]}: {self._failure.message}"
        elif self.current == len(self.steps):
            code, message = Code.NONE, ""
        else:
            (link, step), *later = self.steps[self.current :]
            needed = dict.fromkeys(label for owner, after in later for label in owner.labels(after))
            return replace(link.subgoal(step), needed_later=tuple(needed), begins_task=not self._has_begun)
        tasks = tuple(link.parameters for link in self.links)
        return TaskResult(code, message, tasks, self.subgoals, self.steps_taken)

    def report(self, outcome: SubgoalResult) -> None:
        link, step = self.steps[self.current]
        self.steps_taken, self._has_begun = self.steps_taken + outcome.steps, True
        if outcome.code == Code.NONE:
            link.settle(step, outcome)
            self.current += 1
        else:
            self._failure = outcome
