"""One task of a chain: which classes and instances its words stand for, as far as is known."""

from dataclasses import replace

from disco_core.tasks import Candidate, Subgoal, SubgoalResult, Verb
from disco_core.vocabulary import SLICED, in_words
from disco_task.language import Reading
from disco_task.memory import Memory
from disco_task.templates import PUT_BACK, Step

_ALSO = {"Knife": "ButterKnife"}  # taking the second satisfies a reading of either
_WORDS = {
    Verb.GO_TO: "go to the {}",
    Verb.PICK_UP: "pick up the {}",
    Verb.PUT: "put it in or on the {}",
    Verb.SLICE: "slice the {}",
    Verb.OPEN: "open the {}",
    Verb.CLOSE: "close the {}",
    Verb.TOGGLE_ON: "switch on the {}",
    Verb.TOGGLE_OFF: "switch off the {}",
    Verb.HEAT: "heat it in the {}",
    Verb.COOL: "cool it in the {}",
    Verb.CLEAN: "rinse it in the {}",
}
_ANY = {Verb.PICK_UP: "knife", Verb.TOGGLE_ON: "lamp", Verb.PUT: "nearest surface"}


def _heaviest(candidates: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
    return tuple(candidate for candidate in candidates if candidate.weight == candidates[0].weight)


class Link:
    def __init__(self, reading: Reading, keeps_rivals: bool, memory: Memory) -> None:
        self.parameters, self.wants_another = reading.parameters, reading.wants_another
        self.goes_back, self._is_present = reading.goes_back, reading.is_present
        self._rivals = {
            name: candidates if keeps_rivals else _heaviest(candidates)
            for name, candidates in reading.alternatives.items()
        }
        self._as_before, self._keeps_rivals, self._memory = reading.as_before, keeps_rivals, memory
        self._instances: dict[str, int] = {}

    def labels(self, step: Step) -> list[str]:
        return [candidate.label for candidate in self._candidates(step)]

    def meant(self, step: Step) -> list[str]:
        """Of those, the likeliest."""
        return [candidate.label for candidate in _heaviest(self._candidates(step))]

    def in_words(self, step: Step) -> str:
        if step == PUT_BACK:
            return "put it back"
        names = list(map(in_words, self.meant(step)))
        noun = " or ".join(names) if step.parameter or len(names) == 1 else _ANY[step.verb]
        is_other = step.avoid or (self.wants_another and step.parameter == "object_target")
        return _WORDS[step.verb].format("other " * bool(is_other) + noun)

    def subgoal(self, step: Step) -> Subgoal:
        candidates, memory = self._candidates(step), self._memory
        labels = self.labels(step)
        before = [label for label in memory.instances if label in labels][-1:]
        use = [self._instances[step.use]] if step.use else []
        avoid = [self._instances[step.avoid]] if step.avoid else []
        if before and step.parameter and not (use or avoid):
            if self.wants_another and step.parameter == "object_target":
                avoid = [memory.instances[before[0]]]
            elif step.parameter in self._as_before or (
                step.verb == Verb.PUT and before[0] in memory.left_open
            ):
                candidates, use = (Candidate(before[0]),), [memory.instances[before[0]]]
        return Subgoal(
            step.verb,
            candidates,
            use_instances=tuple(use),
            avoid_instances=tuple(avoid),
            is_present=self._is_present,
        )

    def settle(self, step: Step, outcome: SubgoalResult) -> None:
        """Once a word has been acted on, it keeps its meaning."""
        self._instances[step.keep_as] = outcome.instance
        if step.parameter:
            self._rivals.pop(step.parameter, None)
            label = outcome.label.removesuffix(step.suffix)
            if label != _ALSO.get(getattr(self.parameters, step.parameter)):
                self.parameters = replace(self.parameters, **{step.parameter: label})  # type: ignore[arg-type]
            self._remember(step.verb, outcome)

    def _candidates(self, step: Step) -> tuple[Candidate, ...]:
        if not step.parameter:
            return tuple(map(Candidate, step.classes))
        readings = self._rivals.get(step.parameter) or (Candidate(getattr(self.parameters, step.parameter)),)
        also = [
            replace(it, label=_ALSO[it.label]) for it in readings if it.label in _ALSO and self._keeps_rivals
        ]
        return tuple(replace(it, label=it.label + step.suffix) for it in dict.fromkeys([*readings, *also]))

    def _remember(self, verb: Verb, outcome: SubgoalResult) -> None:
        memory, task = self._memory, self.parameters
        is_sliced = task.object_sliced or verb == Verb.SLICE
        named = task.parent_target, task.object_target + SLICED * is_sliced, task.mrecep_target
        memory.topics = list(filter(None, named))
        if verb == Verb.GO_TO:
            return  # a thing that was only seen may yet prove to be something else
        memory.instances.pop(outcome.label, None)  # so that the latest is last
        if verb == Verb.SLICE:
            memory.sliced.add(outcome.label)
        else:
            memory.instances[outcome.label] = outcome.instance
        if verb == Verb.OPEN:
            memory.left_open.add(outcome.label)
        elif verb == Verb.CLOSE:
            memory.left_open.discard(outcome.label)
