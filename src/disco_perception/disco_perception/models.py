"""What turns an image into depth, instances and affordances."""

from functools import cache
from pathlib import Path
from typing import Protocol

from disco_core.errors import BadInput, known_name
from disco_core.records import Frame, Percept, PerceptionCapabilities
from disco_core.vocabulary import AFFORDANCES, CLASSES
from disco_core.weights import FAMILIES, Trained, digest

ORACLE = "oracle"
LEARNED = "learned"
SOURCES = (LEARNED, ORACLE)
SHIPPED_PERCEPTION = Path(__file__).parent / "weights" / "perception.safetensors"


class Model(Protocol):
    capabilities: PerceptionCapabilities

    def __call__(self, frame: Frame, truth: Percept | None) -> Percept:
        """`truth` is given only if the capabilities name the oracle as their source."""


class Oracle:
    capabilities = PerceptionCapabilities(ORACLE, CLASSES, AFFORDANCES)

    def __call__(self, frame: Frame, truth: Percept | None) -> Percept:
        assert truth, "the oracle needs a simulator's ground truth"
        return truth


def weights_digest(source: str, weights: str) -> str | None:
    return None if source == ORACLE else digest(Path(weights or SHIPPED_PERCEPTION))


@cache
def load_model(source: str, weights: str, body: str) -> Model:
    """There is no fall-back: what was asked for loads, or the run stops."""
    if known_name(source, SOURCES, "perception") == ORACLE:
        if weights:
            raise BadInput("the oracle takes no weights; leave out --weights or --perception oracle")
        return Oracle()
    trained = Trained.load(Path(weights or SHIPPED_PERCEPTION), "perception", body)
    capabilities = PerceptionCapabilities(
        LEARNED, *(tuple(trained.card[n]) for n in ("labels", "affordances"))
    )
    if known_name(trained.card["family"], FAMILIES, "family of networks") == "paper":
        from disco_perception.paper import Paper  # torch takes seconds to import

        return Paper.load(trained, capabilities)
    from disco_perception.compact.model import Compact

    return Compact.load(trained, capabilities)
