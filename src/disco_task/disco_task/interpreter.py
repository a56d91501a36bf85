"""A typed sentence to a chain of tasks and single commands, or to the reason why it is refused."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from disco_core.errors import BadInput
from disco_core.tasks import TaskRequest, Verb
from disco_task.clauses import Clause, clauses_of
from disco_task.language import Reading, Refusal, Unclear, check_sentences, checked_parameters
from disco_task.parser import Parser
from disco_task.pronouns import referring, resolved
from disco_task.single_commands import read_command
from disco_task.tidying import Tidier
from disco_task.verbs import NEGATION
from disco_task.whole_tasks import WholeTasks, may_be_task, not_understood
from disco_task.wording import includes

Chain = tuple[Reading, ...]

_LONGEST_TASK = 10  # clauses
_AT_ONCE = 4096  # sentences
_MANY = r"\b(all(?! the way)|every\w*|each|several|three|four|five|six|seven|eight|nine|ten|[3-9]|\d\d+)\b"
_BEYOND_US = {
    rf"{NEGATION}|(?<!the )\bstop\b": "it says what not to do",
    r"\b(if|unless|when|whenever|or)\b": "it has a condition or a choice",
    r"\b(tomorrow|tonight|(?<!for )later|in \w+ (minutes?|hours?))\b": "I cannot wait",
    r"^before\b": 'I need the steps in their order, joined by "then"',
    r"\b(to|at|bring|give|hand|get|fetch|pass) (me|us)\b": "I cannot see where you are",
}


class Interpreter:
    def __init__(self, parser: Parser) -> None:
        self.parser, self._tidy = parser, Tidier(parser.tokenizer.get_vocab())
        self._tasks = WholeTasks(parser)

    def read(self, sentence: str, antecedents: Sequence[str] = ()) -> Chain:
        """`antecedents` are the classes that "it" may mean, the likeliest last."""
        if isinstance(answer := next(self.read_all([sentence], antecedents)), BadInput):
            raise answer
        return answer

    def read_all(
        self, sentences: Sequence[str], antecedents: Sequence[str] = ()
    ) -> Iterator[Chain | BadInput]:
        for batch in _batches(sentences):
            split = {it: _or_why_not(it, partial(self._split, it, antecedents)) for it in batch}
            self._tasks.expect(it for it in split.values() if not isinstance(it, BadInput))
            for sentence in batch:
                if isinstance(clauses := split[sentence], BadInput):
                    yield clauses
                else:
                    yield _or_why_not(sentence, partial(self._chain, clauses))

    def guess_all(self, sentences: Sequence[str]) -> Iterator[Chain | BadInput]:
        """As a benchmark needs them: one of ALFRED's tasks each, whatever the words."""
        for batch in _batches(sentences):
            errors = {it: _or_why_not(it, partial(check_sentences, it)) for it in batch}
            readings = iter(self.parser.guess_all([(it, ()) for it in batch if not errors[it]]))
            yield from (errors[it] or (next(readings),) for it in batch)

    def _split(self, sentence: str, antecedents: Sequence[str]) -> list[Clause]:
        check_sentences(sentence)
        text = self._tidy(sentence)
        for pattern, reason in _BEYOND_US.items():
            if re.search(pattern, text):
                raise Refusal(reason)
        clauses = resolved(clauses_of(text), antecedents)
        if not any(clause.text for clause in clauses):
            raise Refusal("it names no thing, and no task")
        if any(re.search(_MANY, clause.thing.words) for clause in clauses):
            raise Refusal("I can move only one or two of a thing")
        return clauses

    def _chain(self, clauses: list[Clause]) -> Chain:
        chain, rest = list[Reading](), clauses
        try:
            while rest:
                reading, count = self._first(rest)
                chain.append(referring(reading, rest[:count], chain))
                rest = rest[count:]
        except Unclear:
            if not (loose := self._tasks.read_loosely(clauses)):
                raise
            return (loose,)
        return tuple(chain)

    def _first(self, clauses: list[Clause]) -> tuple[Reading, int]:
        """The longest run of clauses that is one task, or else the first clause alone; and its length."""
        for count in range(min(len(clauses), _LONGEST_TASK), 1, -1):
            with suppress(Refusal):
                if may_be_task(run := clauses[:count]):
                    reading = self._tasks.read(run)
                    if all(includes(reading.parameters, clause) for clause in run):
                        return reading, count
        clause = clauses[0]
        if may_be_task([clause]):
            return self._tasks.read([clause]), 1
        deed = Verb.GO_TO if clause.verb == "look at" else clause.deed
        if not isinstance(deed, Verb):
            raise not_understood(clause)
        return read_command(deed, clause), 1


def _batches(sentences: Sequence[str]) -> Iterator[Sequence[str]]:
    return (sentences[start : start + _AT_ONCE] for start in range(0, len(sentences), _AT_ONCE))


def _or_why_not[T](sentence: str, read: Callable[[], T]) -> T | BadInput:
    try:
        return read()
    except BadInput as error:
        return error
    except Refusal as reason:
        return BadInput(f'cannot do {sentence!r}: {reason}; try one like "put a heated apple in the bin"')


def understand(
    request: TaskRequest, interpreter: Callable[[], Interpreter], antecedents: Sequence[str] = ()
) -> Chain:
    """`interpreter` is called only if there is a sentence to read, since it is slow to load."""
    chain = _chain_for(request, interpreter, antecedents)
    return tuple(replace(reading, is_present=request.best_guess) for reading in chain)


def _chain_for(
    request: TaskRequest, interpreter: Callable[[], Interpreter], antecedents: Sequence[str]
) -> Chain:
    if request.parameters:
        return (Reading(checked_parameters(request.parameters)),)
    check_sentences(request.sentence, request.step_sentences)
    if not request.best_guess:
        chain = interpreter().read(request.sentence, antecedents)
        if not request.step_sentences:
            return chain
    return tuple(interpreter().parser.guess_all([(request.sentence, request.step_sentences)]))
