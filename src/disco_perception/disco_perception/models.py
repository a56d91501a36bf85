"""What turns an image into depth, instances and affordances."""

from functools import cache
from pathlib import Path
from typing import Protocol

from disco_core.errors import BadInput, known_name
from disco_core.published import BODY, PERCEPTION_FILES, is_published, published_files
from disco_core.records import Frame, Percept, PerceptionCapabilities
from disco_core.vocabulary import AFFORDANCES, CLASSES
from disco_core.weights import FAMILIES, Trained, WrongBody

ORACLE = "oracle"
LEARNED = "learned"
SOURCES = (LEARNED, ORACLE)
SHIPPED_PERCEPTION = Path(__file__).parent / "weights" / "perception.safetensors"
_WAYS_ON = (
    "for AI2-THOR, give the folder of the paper's checkpoints (github.com/AllenXuuu/DISCO) as --weights, "
    "or make weights with `disco collect --sim ai2thor` and `disco train perception`, "
    "or use --perception oracle"
)


class Model(Protocol):
    capabilities: PerceptionCapabilities

    def __call__(self, frame: Frame, truth: Percept | None) -> Percept:
        """`truth` is given only if the capabilities name the oracle as their source."""


class Oracle:
    capabilities = PerceptionCapabilities(ORACLE, CLASSES, AFFORDANCES)

    def __call__(self, frame: Frame, truth: Percept | None) -> Percept:
        assert truth, "the oracle needs a simulator's ground truth"
        return truth


def weight_files(source: str, weights: str, body: str) -> list[Path]:
    """Raises if they are missing or for another body. There is no fall-back."""
    if known_name(source, SOURCES, "perception") == ORACLE:
        if weights:
            raise BadInput("the oracle takes no weights; leave out --weights or --perception oracle")
        return []
    try:
        if is_published(weights):
            return published_files(weights, PERCEPTION_FILES, body)
        return [Trained.load(Path(weights or SHIPPED_PERCEPTION), "perception", body).file]
    except WrongBody as error:
        raise BadInput(f"{error}; {_WAYS_ON}" if body == BODY else str(error)) from error


@cache
def load_model(source: str, weights: str, body: str) -> Model:
    if not (files := weight_files(source, weights, body)):
        return Oracle()
    if is_published(weights):
        from disco_perception.published import Published

        return Published(LEARNED, *files)
    trained = Trained.load(files[0], "perception", body)
    capabilities = PerceptionCapabilities(
        LEARNED, *(tuple(trained.card[n]) for n in ("labels", "affordances"))
    )
    if known_name(trained.card["family"], FAMILIES, "family of networks") == "paper":
        from disco_perception.paper import Paper  # torch takes seconds to import

        return Paper.load(trained, capabilities)
    from disco_perception.compact.model import Compact

    return Compact.load(trained, capabilities)
