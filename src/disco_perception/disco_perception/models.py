"""What turns an image into depth, instances and affordances."""

from typing import Protocol

from disco_core.errors import known_name
from disco_core.records import Frame, Percept, PerceptionCapabilities
from disco_core.vocabulary import AFFORDANCES, CLASSES

ORACLE = "oracle"
SOURCES = (ORACLE,)


class Model(Protocol):
    capabilities: PerceptionCapabilities

    def __call__(self, frame: Frame, truth: Percept | None) -> Percept:
        """`truth` is given only if the capabilities name the oracle as their source."""


class Oracle:
    capabilities = PerceptionCapabilities(ORACLE, CLASSES, AFFORDANCES)

    def __call__(self, frame: Frame, truth: Percept | None) -> Percept:
        assert truth, "the oracle needs a simulator's ground truth"
        return truth


def load_model(source: str) -> Model:
    known_name(source, SOURCES, "perception")
    return Oracle()
