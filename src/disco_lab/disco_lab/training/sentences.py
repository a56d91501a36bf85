"""The parser's training examples: ALFRED's sentences, changed copies of them, and things to refuse."""

import random
import re
import string
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from disco_core.names import names_of
from disco_core.tasks import TaskParameters, TaskType
from disco_core.vocabulary import CARRIERS, LAMPS, PARENTS
from disco_lab.training import phrases
from disco_sim_bridge.alfred.dataset import Alfred, sample
from disco_task.language import OBJECTS, SLICEABLE, Kind
from disco_task.parser import as_text

_NOT_A_TASK = ("GotoLocation", "PickupObject", "ToggleObject")  # other steps read like whole tasks


class Sentence(NamedTuple):
    goal: str
    steps: tuple[str, ...]
    step_actions: tuple[str, ...]
    parameters: TaskParameters


class Example(NamedTuple):
    text: str
    labels: dict[str, Any]  # by head; a head without a label learns nothing from it


def load_sentences(alfred: Alfred, split: str, limit: int | None = None, seed: int = 0) -> list[Sentence]:
    sentences = []
    for path in sample(alfred.trajectory_paths(split), limit, seed):
        trajectory = alfred.trajectory(path)
        actions = tuple(subgoal.action for subgoal in trajectory.subgoals)
        for annotation in trajectory.annotations:
            steps = tuple(annotation.high_descs)
            sentences.append(Sentence(annotation.task_desc, steps, actions, trajectory.parameters))
    return sample(sentences, limit, seed)


def _task(text: str, parameters: TaskParameters) -> Example:
    labels = {name: value for name, value in asdict(parameters).items() if value != ""}
    return Example(text, {**labels, "kind": Kind.TASK})


class ExampleMaker:
    """Draws a fresh set of examples for each epoch."""

    def __init__(self, sentences: Sequence[Sentence], vocabulary: Sequence[str], seed: int) -> None:
        self.sentences = sentences
        self.random = random.Random(seed)
        used = {word for s in sentences for word in re.findall("[a-z]+", as_text(s.goal, s.steps).lower())}
        self.used_words = sorted(used)
        self.strange_words = sorted(word for word in vocabulary if word.isalpha() and word not in used)
        self.single_steps = [
            step
            for sentence in sentences
            for step, action in zip(sentence.steps, sentence.step_actions, strict=False)
            if action in _NOT_A_TASK and not re.search("carry|take|bring|put|place| and ", step.lower())
        ]

    def epoch(self) -> list[Example]:
        examples = []
        for sentence in self.sentences:
            examples.append(_task(self._as_typed(sentence.goal), sentence.parameters))
            if self.random.random() < 0.25:
                examples.append(_task(as_text(sentence.goal, sentence.steps), sentence.parameters))
        for _ in range(len(self.sentences) // 8):
            text, parameters = self._invented()
            examples.append(_task(self._as_typed(text), parameters))
        for _ in range(len(self.sentences) // 5):
            kind = self.random.choice([kind for kind in Kind if kind != Kind.TASK])
            examples.append(Example(self._as_typed(self._refusable(kind)), {"kind": kind}))
        return examples

    def _as_typed(self, text: str) -> str:
        """Sometimes with a typo, without its full stop, or asked politely."""
        if self.random.random() < 0.15 and len(text) > 4:
            at = self.random.randrange(1, len(text) - 2)
            pair = text[at : at + 2]
            text = text[:at] + self.random.choice([pair[::-1], pair[1], pair[0] + pair]) + text[at + 2 :]
        if self.random.random() < 0.5:
            text = text.rstrip(". ")
        if self.random.random() < 0.1:
            text = self.random.choice(phrases.POLITE).format(text.rstrip(". "))
        return as_text(text)

    def _name(self, label: str) -> str:
        return self.random.choice(names_of(label))

    def _invented(self, thing: str = "", place: str = "") -> tuple[str, TaskParameters]:
        """Any object with any destination, so that the parser reads the words and not ALFRED's habits."""
        choose = self.random.choice
        task_type, sliced = choose(list(TaskType)), self.random.random() < 0.1
        if place:
            task_type = choose([TaskType.PLACE, TaskType.HEAT, TaskType.CLEAN])
        target, parent, carrier = choose(SLICEABLE if sliced else OBJECTS), choose(PARENTS), choose(CARRIERS)
        thing = thing or self._name(target)
        text = choose(phrases.TASKS[task_type]).format(
            o=choose(phrases.SLICES).format(thing) if sliced else thing,
            p=f"{choose(['in', 'on', 'into', 'onto'])} the {place or self._name(parent)}",
            m=self._name(carrier),
        )
        parameters = TaskParameters(task_type, target, parent, "", sliced)
        if task_type == TaskType.STACK:
            parameters = replace(parameters, mrecep_target=carrier)
        if task_type == TaskType.EXAMINE:
            parameters = replace(parameters, parent_target="")
        return text, parameters

    def _any_task(self) -> str:
        real = self.random.choice(self.sentences).goal.rstrip(". ")
        return real if self.random.random() < 0.6 else self._invented()[0]

    def _refusable(self, kind: Kind) -> str:
        choose = self.random.choice
        known = self._name(choose(OBJECTS + PARENTS + LAMPS))
        single_step = choose(phrases.SINGLE_STEPS).format(known)
        match kind:
            case Kind.SINGLE_STEP:
                return choose([single_step, choose(self.single_steps)])
            case Kind.NEGATED:
                return choose(phrases.NEGATIONS).format(
                    choose([self._any_task(), self._any_task(), single_step])
                )
            case Kind.SEVERAL:
                return choose(phrases.JOINS).format(self._any_task(), self._any_task())
            case Kind.UNKNOWN_THING if self.random.random() < 0.3:
                return self._invented(
                    place=choose([choose(phrases.UNKNOWN_PLACES), choose(self.strange_words)])
                )[0]
            case Kind.UNKNOWN_THING:
                return self._invented(
                    thing=choose([choose(phrases.UNKNOWN_THINGS), choose(self.strange_words)])
                )[0]
        count = self.random.randint(1, 8)
        keys = choose([string.ascii_lowercase, string.ascii_lowercase, string.printable[:94]])
        return choose(
            [
                choose(phrases.OTHER_REQUESTS),
                choose(phrases.OTHER_DEEDS).format(known),
                " ".join(
                    "".join(self.random.choices(keys, k=self.random.randint(1, 9))) for _ in range(count)
                ),
                " ".join(self.random.choices(self.strange_words, k=count)),
                " ".join(choose(choose([self.strange_words, self.used_words])) for _ in range(count)),
            ]
        )
