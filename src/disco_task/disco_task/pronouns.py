"""What "it", "there", "the mug" and "another mug" refer to."""

import re
from collections.abc import Sequence
from dataclasses import replace

from disco_core.names import names_of
from disco_core.tasks import Verb
from disco_core.vocabulary import CARRIERS, PARENTS, SLICED
from disco_task.clauses import Clause
from disco_task.language import Reading, Refusal, objects_of
from disco_task.phrases import Phrase

_SAME_KIND = re.compile(r"(another|the (other|opposite|middle|center))( one| side| end| corner)?( of it)?")


def _phrase_for(label: str) -> Phrase:
    return Phrase("", f"the {names_of(label.removesuffix(SLICED))[0]}" + " slice" * label.endswith(SLICED))


def _latest(said: Sequence[Phrase], labels: Sequence[str], pronoun: str) -> Phrase:
    for phrase in reversed(said):
        if (head := phrase.head) and set(head.labels) & set(labels):
            return Phrase("", f"the {head.name}" + " slice" * phrase.is_sliced)
    if said and not said[-1].head and not said[-1].refers_back:
        return said[-1]  # the unknown thing is the better reason to give
    raise Refusal(f'I do not know what "{pronoun}" means here')


def _with_place(clause: Clause, before: Clause | None, said: Sequence[Phrase]) -> Clause:
    """In "a bowl with a pen in it", the pronoun is not the destination."""
    last = clause.parts[-1]
    is_there = re.search(r"\bthere$", last.words) or (
        last.is_destination and (last.is_pronoun or last.is_empty)
    )
    sources = [it for it in said if it.is_source]
    if clause.goes_back:
        thing = clause.thing if "back" in clause.thing.words else Phrase("", clause.thing.words + " back")
        return replace(
            clause, thing=thing, phrases=tuple(it._replace(preposition="in") for it in sources[-1:])
        )
    own_source = next((it for it in clause.phrases if set(it.labels) & set(PARENTS)), None)
    if own_source and last.is_destination and _SAME_KIND.fullmatch(last.words):  # "from one table to another"
        return replace(clause, phrases=(*clause.phrases[:-1], last._replace(words=own_source.words)))
    has_arrived = before and before.deed == Verb.GO_TO and set(before.thing.labels) & set(PARENTS)
    if not all(phrase.is_destination and not phrase.head for phrase in clause.phrases):
        return clause
    if not (is_there or (has_arrived and not clause.phrases)):
        return clause
    others = [phrase for phrase in said if phrase.labels != clause.thing.labels]
    place = _latest(others, PARENTS + CARRIERS, "there")._replace(preposition="in")
    thing = Phrase("", re.sub(r" (down|over|there)\b", "", clause.thing.words))
    return replace(clause, thing=thing, phrases=(place,), same_place=True)


def _names_nothing(clause: Clause) -> bool:
    """An "it" is left out of "then put in the sink", but not of "move around the table"."""
    is_motion = clause.deed == Verb.GO_TO or (clause.verb == "move" and not clause.destinations)
    return is_motion and clause.thing.is_empty and "there" not in clause.thing.words


def resolved(clauses: Sequence[Clause], antecedents: Sequence[str]) -> list[Clause]:
    """`antecedents` are the classes that an earlier sentence spoke of, the likeliest last."""
    said, done = list(map(_phrase_for, antecedents)), list[Clause]()
    for clause in clauses:
        if clause.deed and clause.thing.refers_back and not _names_nothing(clause):
            fitting = objects_of(clause.deed if isinstance(clause.deed, Verb) else Verb.PICK_UP)
            particles = re.findall(r" (?:down|there|away|back)\b", " " + clause.thing.words)
            thing = _latest(said, fitting, "it")
            clause = replace(clause, thing=Phrase("", thing.words + "".join(particles)))
        if clause.deed == Verb.PUT:
            clause = _with_place(clause, done[-1] if done else None, said)
        thing = clause.thing
        said += [*reversed(clause.phrases), Phrase("", "sliced " * (clause.deed == Verb.SLICE) + thing.words)]
        done.insert(len(done) - (clause.join in ("after", "after you")), clause)
    return done


def referring(reading: Reading, clauses: Sequence[Clause], earlier: Sequence[Reading]) -> Reading:
    """The mug is the one just used. A mug is another, if an earlier task of the chain has placed one."""
    target = reading.parameters.object_target
    words = next((it.thing.words for it in clauses if target in it.thing.labels), "")
    is_placed = any(it.parameters.object_target == target and it.parameters.parent_target for it in earlier)
    is_other = bool(
        re.search(r"\b(another|other|second)\b", words) or (is_placed and re.match("an? ", words))
    )
    as_before = ["object_target"] * bool(re.match("(the|that|this|my) ", words) and not is_other)
    as_before += ["parent_target"] * clauses[-1].same_place
    return replace(
        reading, as_before=tuple(as_before), wants_another=is_other, goes_back=clauses[-1].goes_back
    )
