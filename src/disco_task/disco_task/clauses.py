"""A tidied sentence to its clauses: each with a verb, a thing, and the phrases that follow."""

import re
from dataclasses import dataclass, replace

from disco_core.names import mentions
from disco_core.tasks import Verb
from disco_task.language import OBJECTS
from disco_task.phrases import DETERMINER, PREPOSITION, PRONOUN, Phrase, phrases_of
from disco_task.verbs import VERB, Deed, OtherDeed, leading_verb

_SEQUENCE = "then|after that|afterwards?|next(?! to)|finally|lastly|(?:before|after)(?: you)?"
_JOIN = re.compile(
    rf" (?:(?:,|and|but|also|plus|as well as|followed by|{_SEQUENCE}) )+"
    rf"| (?:in order )?to (?={VERB} (?:{DETERMINER}|{PRONOUN}|away|in|on|up)\b)"
    r"|(?<!to)(?<!you) (?=(?:put|place|heat|wash|rinse|chill|cool) (?:it|them)\b)"
)
_OPENING = re.compile(rf"^((to|first|firstly|and|also|,|{_SEQUENCE}) )+")
_WAY = r"(?:(?:back|over|up|forward|ahead|straight|left|right|around|across(?: the room)?|on|down) )*"
_TOWARDS = re.compile(rf"{_WAY}(?:to face|to|towards?|for|by|near|next to|in front of) (.*)")
_NEEDLESS = re.compile(rf"\b(go|come) (and )?(?={VERB})|^use (the|an?) (\w+ )?knife to ")
# The robot finds its own way, so "turn left and take two steps" tells it nothing.
_ROUTE = re.compile(
    r"\b(turn(?= and| ,)|(turn|turning|veer|go|walk|move|step|head|look|continue|cross|take|make|hang)"
    r"( (to|the|your|an?|few|one|two|three|\d+|degrees|slight|slightly|small|little|bit|again|twice|back|up"
    r"|down|left|right|around|forward|ahead|straight|across|room|steps?|turn))+(?<! the)(?<! to)(?<! a))"
    rf"(?= ,| and\b| then\b| (to )?{VERB} |$)( ,| and| then| to)*"
)
_BACK = re.compile(r"(?<!the )\bback\b|^(replac|return)|\boriginal\b|\b(it|they) (was|were|came)\b")
_THROWN_INTO = re.compile(r"\b((away|out) (in|on)|into|onto)\b")
_ADJECTIVE = re.compile(r"(clean|cool|warm|wet|slice|cut) (?!(the|an?|it|them|up|off|down|in)\b)")


@dataclass(frozen=True)
class Clause:
    deed: Deed | None
    verb: str  # as it was worded
    thing: Phrase
    phrases: tuple[Phrase, ...]
    join: str = ""  # the words before it
    as_said: str = ""  # before any word was filled in
    same_place: bool = False  # its destination was "it" or "there"

    @property
    def parts(self) -> tuple[Phrase, ...]:
        return self.thing, *self.phrases

    @property
    def text(self) -> str:
        words = self.verb, *(word for phrase in self.parts for word in phrase)
        return " ".join(filter(None, words))

    @property
    def goes_back(self) -> bool:
        """To where it was found, which is not named."""
        is_named = any(it.head for it in self.phrases)
        return self.deed == Verb.PUT and not is_named and bool(_BACK.search(self.text))

    @property
    def destinations(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.is_destination]


def _clause(text: str, join: str) -> Clause:
    deed, verb, rest = leading_verb(text)
    # "Wash the knife and return to the shelf" only leaves out an "it".
    is_going = verb in ("get", "look") or (verb in ("move", "return") and join != "and")
    if (is_going or deed == Verb.GO_TO) and (towards := _TOWARDS.fullmatch(rest)):
        deed, verb, rest = Verb.GO_TO, "go to", towards[1]
    elif deed in (Verb.TOGGLE_ON, Verb.TOGGLE_OFF):
        rest = re.sub(r"^the water\b", "the tap", rest)
    thing, *phrases = phrases_of(rest)
    is_carried = any(phrase.preposition in ("to", "into", "onto") for phrase in phrases)
    if (deed == Verb.PICK_UP and is_carried) or (
        verb == "stand" and phrases and set(thing.labels) & set(OBJECTS)
    ):
        deed = Verb.PUT
    if deed == OtherDeed.DISCARD:
        places = [it.labels for it in phrases if it.is_destination and it.labels]
        # "Throw away the can on the table" only says where it is now.
        has_place = ("GarbageCan",) in places or bool(places and _THROWN_INTO.search(text))
        phrases = [
            it._replace(preposition="from") if it.is_destination and not has_place else it for it in phrases
        ]
        deed, verb, phrases = Verb.PUT, "put", phrases + [Phrase("in", "the garbage can")] * (not has_place)
    return Clause(deed, verb, thing, tuple(phrases), join, text)


def _starts_clause(before: Clause, join: str, text: str) -> bool:
    """Not in "a warm, clean plate" or "between the sofa and the lamp"."""
    if re.search(_SEQUENCE, join):
        return True
    is_whole = before.thing.head or before.thing.refers_back or before.phrases
    if _ADJECTIVE.match(text) and before.deed == Verb.PUT and not before.phrases:
        return False
    if re.match(VERB, text) and not re.match(r"\w+ of\b", text):
        return bool(is_whole or re.match(rf"\w+ ({DETERMINER})\b", text))
    is_listing = any(not phrase.is_destination for phrase in before.phrases)
    goes_on = before.deed and before.parts[-1].head and "and" in join and not is_listing
    if re.match(rf"({DETERMINER})\b", text):
        return bool(goes_on)
    if goes_on and not mentions(text) and not PREPOSITION.search(text):  # "and sing"
        return True
    is_order = re.match(rf"(\w+) ({DETERMINER}|{PRONOUN}|me)\b", text)
    return bool(is_order and not PREPOSITION.match(text) and not is_order[1].endswith(("ed", "ing")))


def _completed(clauses: list[Clause]) -> list[Clause]:
    """Fills in what "wash and slice the apple" or "put a pen and a book on the desk" say only once."""
    for index in range(1, len(clauses)):
        before, clause = clauses[index - 1 : index + 1]
        if not clause.deed and clause.thing.is_empty and clause.destinations:  # "then onto the counter"
            clauses[index] = replace(clause, deed=before.deed, verb=before.verb)
        elif not clause.deed and re.match(rf"({DETERMINER})\b", clause.thing.words):
            phrases = clause.phrases or before.phrases
            clauses[index] = replace(clause, deed=before.deed, verb=before.verb, phrases=phrases)
    for index in reversed(range(len(clauses) - 1)):
        clause, after = clauses[index : index + 2]
        if clause.phrases:
            continue
        if not clause.thing.words and after.thing.head and after.deed != Verb.GO_TO:
            clauses[index] = replace(clause, thing=after.thing)
            clauses[index + 1] = replace(after, thing=Phrase("", "it"))
        elif clause.deed == after.deed == Verb.PUT and set(clause.thing.labels) & set(OBJECTS):
            clauses[index] = replace(clause, phrases=after.phrases * (after.thing.head is not None))
    return clauses


def clauses_of(text: str) -> list[Clause]:
    text = _OPENING.sub("", " ".join(_ROUTE.sub("", _NEEDLESS.sub("", text)).split()))
    text = re.sub(r"( ,| and| then)+$", "", text)
    pieces, joins = _JOIN.split(text), ["", *(match.strip() for match in _JOIN.findall(text))]
    clauses, latest = list[Clause](), ""
    for join, piece in zip(joins, pieces, strict=True):
        if clauses and not _starts_clause(clauses[-1], join, piece):
            latest = " ".join(filter(None, (latest, join, piece)))
            clauses[-1] = _clause(latest, clauses[-1].join)
        else:
            clauses.append(_clause(latest := piece, join))
    return _completed(clauses)
