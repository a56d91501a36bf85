"""Clauses that together ask for one of ALFRED's seven tasks, read by the parser and held to their words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from disco_core.geometry import Array
from disco_core.names import LANDMARKS, classes_named, with_alike
from disco_core.tasks import TREATMENTS, TaskType, Verb
from disco_core.vocabulary import CARRIERS
from disco_task.clauses import Clause
from disco_task.decoding import TYPED_RIVAL, decode
from disco_task.language import OBJECTS, Kind, Reading, Refusal, Unclear
from disco_task.parser import Parser
from disco_task.phrases import Phrase
from disco_task.single_commands import classes_for
from disco_task.verbs import OtherDeed
from disco_task.wording import as_worded, does_deed, opened_up, places_in

_PREPARING = [Verb.SLICE, *(verb for verb, _ in TREATMENTS.values())]
_HOLDING = {Verb.PICK_UP, Verb.PUT, OtherDeed.EXAMINE}


def _is_away(clause: Clause) -> bool:
    return bool(re.search(r"\baway\b|\bbelongs?$", clause.text))


def _delivers(clause: Clause) -> bool:
    if clause.deed in (Verb.PUT, None):
        return bool(clause.phrases) or _is_away(clause)
    # "Chill a mug for the coffee machine" and "heat the egg in the microwave" both end there.
    return clause.deed in _PREPARING and bool(places_in([clause]))


def may_be_task(clauses: Sequence[Clause]) -> bool:
    """Each of the seven ends with something put somewhere, or held to a lamp."""
    text, deeds = " ".join(clause.text for clause in clauses), {clause.deed for clause in clauses}
    is_held = deeds & _HOLDING or re.search(r"\b(hold|carry|with\b)", text)
    is_shown = deeds & {Verb.TOGGLE_ON, OtherDeed.EXAMINE} or re.search(r"\bturn|lamp on|\b(to|under) ", text)
    is_examined = (
        is_held
        and is_shown
        and re.search("lamp|light|^examine|^inspect", text)
        and classes_named(text) & set(OBJECTS)
    )
    return bool(is_examined or any(map(_delivers, clauses))) and clauses[-1].deed != Verb.GO_TO


def not_understood(clause: Clause) -> Refusal:
    has_other_verb = re.match(
        r"(?!use|with|while|prepar|make|\w+ed )\w+ (the|an?|my|it|some|me)\b", clause.text
    )
    is_statement = re.search(r"\b(is|are|was|were)\b", clause.thing.words)
    return (Refusal if has_other_verb or is_statement or not classes_named(clause.text) else Unclear)(
        f'I do not recognise a household task in "{clause.text}"'
    )


def _carrier_as_destination(clauses: Sequence[Clause]) -> str:
    """ALFRED has no task that ends in a bowl, so the parser cannot say that one does."""
    last = clauses[-1]
    if last.deed == Verb.PUT and len(last.destinations) == len(last.phrases) == 1:
        return next((label for label in last.phrases[0].labels[:1] if label in CARRIERS), "")
    return ""


def _for_the_parser(clauses: Sequence[Clause]) -> Sequence[Clause]:
    if not _carrier_as_destination(clauses):
        return clauses
    last = replace(clauses[-1], phrases=(Phrase("on", "the table"),))
    return [*clauses[:-1], replace(last, as_said=last.text)]


def _text(clauses: Sequence[Clause]) -> str:
    return " ".join([clauses[0].text, *(f"{clause.join} {clause.as_said}" for clause in clauses[1:])])


def _has_landmark(clause: Clause) -> bool:
    return any(it.head or LANDMARKS & set(it.words.split()) for it in clause.phrases if it.is_landmark)


def _check_destination(clause: Clause) -> None:
    """With no receptacle named, "away" or a thing nearby leaves the place to the parser."""
    for phrase in clause.destinations:
        if not (phrase.head or phrase.is_pronoun or phrase.is_empty):
            raise phrase.as_unknown()
    if not (_is_away(clause) or _has_landmark(clause)):
        raise Unclear("it names nothing that I can put things in or on")


class WholeTasks:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._beliefs: dict[str, dict[str, Array]] = {}

    def expect(self, sentences: Iterable[Sequence[Clause]]) -> None:
        """The parser reads many at once far sooner than one by one."""
        self._beliefs = self._parser.beliefs(
            [_text(_for_the_parser(it)) for it in sentences if may_be_task(it)]
        )

    def read(self, clauses: Sequence[Clause]) -> Reading:
        reading, first = self._decoded(clauses), clauses[0]
        if not first.deed and (type(reason := not_understood(first)) is Refusal or reading.kind != Kind.TASK):
            raise reason
        if reading.parameters.mrecep_target and reading.parameters.mrecep_target == _carrier_as_destination(
            clauses
        ):
            raise Refusal("a thing cannot go into itself")
        if reading.parameters.task_type == TaskType.EXAMINE:
            if first.deed in _HOLDING:
                classes_for(Verb.PICK_UP, first.thing)
            return reading
        for clause in clauses:
            if clause.deed in (Verb.PUT, None):
                classes_for(Verb.PUT, clause.thing)
        if not (places_in(clauses) or _carrier_as_destination(clauses)):
            _check_destination(clauses[-1])
        return reading

    def read_loosely(self, clauses: Sequence[Clause]) -> Reading | None:
        """For wording that the grammar cannot follow. The task must still do each deed, to things named."""
        reading = self._decoded(clauses)
        task, phrases = reading.parameters, [it for clause in clauses for it in clause.parts]
        places = classes_named(" , ".join(it.words for it in phrases if not it.is_source))
        is_sound = (
            reading.kind == Kind.TASK
            and task.object_target in with_alike(classes_named(_text(clauses)))
            and (task.parent_target in {*places, ""} or _has_landmark(clauses[-1]))
            and all(does_deed(task, clause.deed) for clause in clauses)
        )
        return reading if is_sound else None

    def _decoded(self, clauses: Sequence[Clause]) -> Reading:
        text = _text(worded := _for_the_parser(clauses))
        beliefs = self._beliefs.get(text) or self._parser.beliefs([text])[text]
        reading = opened_up(decode(as_worded(worded, beliefs), self._parser.known, TYPED_RIVAL), worded)
        if (carrier := _carrier_as_destination(clauses)) and reading.parameters.parent_target:
            del reading.alternatives["parent_target"]
            return replace(reading, parameters=replace(reading.parameters, parent_target=carrier))
        return reading
