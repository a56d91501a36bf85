"""The parts of a clause after its verb: a thing, and prepositions with their nouns."""

import re
from typing import NamedTuple

from disco_core.names import Mention, mentions
from disco_core.tasks import Verb
from disco_task.language import Refusal, Unclear
from disco_task.verbs import VERB

_INTO = "in to|on to|on top of|inside of|inside|into|onto|within|upon|atop|in|on|to|towards?|at|for"
_BESIDE = (
    "next to|close to|in front of|(?:to|on) the (?:left|right) of"
    "|(?<!front )(?<!back )(?<!top )(?<!bottom )(?<!lower )(?<!upper )(?:left|right) of"
    "|nearer(?: to)?|across from|beside|near"
    "|by|(?:closest|nearest|farthest|furthest)(?: to| from)?|(?:in)?between|behind|under|underneath|beneath"
    "|below|above|(?:over|across)(?= the| an?\\b)|opposite|against|around"
)
_ABOUT = (
    "out of|off of|from|(?<!ed )off|(?:along |together )?with|using|containing|holding"
    "|that(?= is| has| are| was| you)|thats|which|where|while|so|as|until"
)
# Not in "the nearest table".
PREPOSITION = re.compile(rf"(?<!\bthe )(?<!\ban )\b({_BESIDE}|{_ABOUT}|{_INTO})\b")
DETERMINER = "the|an?|my|your|our|some|another|two|both"
PRONOUN = "it|both|them|that|this|those|these"
_PARTICLES = (
    "up|down|back|over|away|out|again|together|there|here|open|shut|closed|too|also|first|both|afterwards?"
    "|upright|all the way|left|right|ahead|straight|slightly|directly|and|ready"
)
_ONLY_PARTICLES = re.compile(rf"(\b({_PARTICLES})\b|[ ,])*")
# What may follow a name without making it the name of something else, as "pie" does in "apple pie".
_TRAILING = re.compile(
    rf"(\b({_PARTICLES}|half|full|goes|go|belongs?|should|needs?|is|are|\w{{3,}}ed|\w{{2,}}[^d]ing"
    r"|(slice|piece|section|wedge|chunk|roll|tube|head|set|door|top|lid|shelf|edge|corner|side|unit|area"
    r"|base|receptacle|ledge|wand|plant|leaf|mill|supply|spout|pump|tank|cover"
    r"|container|device|surface|bar)s?)\b| )*"
)
_STATES = {
    Verb.HEAT: "hot|warm|warmed|heated|cooked",
    Verb.COOL: "cold|cool|cooled|chilled",
    Verb.CLEAN: "clean|cleaned|washed|rinsed|wet",
}
_HOLDERS = ("roll", "rolls", "seat", "rack")  # "the seat of the couch" is the couch
_RUN_ON = re.compile(
    rf"\b(it|be|you|one|other|another|front|back|bottom|left|right|side|space|spot|area)\b| {VERB}"
)


class Phrase(NamedTuple):
    preposition: str
    words: str

    @property
    def head(self) -> Mention | None:
        """The thing that it names: the bread in "a slice of bread", and the bowl in "a bowl of water"."""
        found = mentions(self.words)
        for mention, following in zip(found, [*found[1:], None], strict=False):
            rest = re.split(r"\b(?:of|and)\b|,", self.words[mention.end :])[0]
            is_inside = following and mention.labels == ("Shelf",) and following.labels == ("Fridge",)
            if not (is_inside or (following and mention.name in _HOLDERS)) and _TRAILING.fullmatch(rest):
                return mention
        return None

    @property
    def labels(self) -> tuple[str, ...]:
        return head.labels if (head := self.head) else ()

    @property
    def is_pronoun(self) -> bool:
        first, _, rest = self.words.partition(" ")
        return bool(re.fullmatch(PRONOUN, first) and _ONLY_PARTICLES.fullmatch(rest))

    @property
    def is_part(self) -> bool:
        return bool(
            re.fullmatch(
                r"(up )?(the|an?|one) (\w+ed )?(slice|piece|section|door)( of it)?|slice", self.words
            )
        )

    @property
    def is_empty(self) -> bool:
        return bool(_ONLY_PARTICLES.fullmatch(self.words))

    @property
    def refers_back(self) -> bool:
        return self.is_pronoun or self.is_part or self.is_empty

    @property
    def is_destination(self) -> bool:
        return bool(re.fullmatch(_INTO, self.preposition))

    @property
    def is_landmark(self) -> bool:
        return bool(re.fullmatch(_BESIDE, self.preposition))

    @property
    def is_source(self) -> bool:
        return self.preposition in ("from", "out of", "off", "off of")

    @property
    def is_sliced(self) -> bool:
        return bool(re.search(r"\b(slice[sd]?|pieces?|cut)\b", self.words))

    @property
    def treatment(self) -> Verb | None:
        """The one that "a cold apple" asks for. "The cold apple" may be so already."""
        return next(
            (verb for verb, state in _STATES.items() if re.match(rf"an? ({state})\b", self.words)), None
        )

    def as_unknown(self) -> Refusal:
        """With a verb or a word of position in it, it is likelier to be badly worded than unknown."""
        if not self.words:
            return Unclear("it names no thing")
        return (Unclear if _RUN_ON.search(self.words) else Refusal)(f'I do not know "{self.words}"')


def phrases_of(words: str) -> list[Phrase]:
    parts = ["", *map(str.strip, PREPOSITION.split(words))]
    return list(map(Phrase, parts[::2], parts[1::2]))
