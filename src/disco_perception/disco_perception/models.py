"""What turns an image into depth, instances and affordances."""

from pathlib import Path
from typing import Protocol

from disco_core.errors import BadInput, known_name
from disco_core.records import Frame, Percept, PerceptionCapabilities
from disco_core.vocabulary import AFFORDANCES, CLASSES

ORACLE = "oracle"
SOURCES = (ORACLE, "learned")


class Model(Protocol):
    capabilities: PerceptionCapabilities

    def __call__(self, frame: Frame, truth: Percept | None) -> Percept:
        """`truth` is given only if the capabilities name the oracle as their source."""


class Oracle:
    capabilities = PerceptionCapabilities(ORACLE, CLASSES, AFFORDANCES)

    def __call__(self, frame: Frame, truth: Percept | None) -> Percept:
        assert truth, "the oracle needs a simulator's ground truth"
        return truth


def load_model(source: str, weights: str, body: str) -> Model:
    """There is no fall-back: what was asked for loads, or the run stops."""
    if known_name(source, SOURCES, "perception") == ORACLE:
        if weights:
            raise BadInput("the oracle takes no weights; add --perception learned, or leave them out")
        return Oracle()
    if not weights:
        raise BadInput("learned perception needs --weights; make them with `disco train perception`")
    from disco_perception.learned import Learned  # torch takes seconds to import

    return Learned.load(Path(weights), body)
