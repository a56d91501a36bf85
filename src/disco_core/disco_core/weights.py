"""Weight files: safetensors with a JSON card that says what they are for."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from disco_core.errors import BadInput
from disco_core.files import write_atomically
from disco_core.geometry import Array

if TYPE_CHECKING:
    from torch import Tensor, nn

FORMAT = 1
FAMILIES = ("compact", "paper")


class WrongBody(BadInput):
    """The weights are sound, but were trained for another simulator or robot."""


def save_weights(path: Path, part: str, tensors: dict[str, Array], card: dict[str, Any]) -> None:
    card = {"format": FORMAT, "part": part, **card}
    write_atomically(path, save(tensors, metadata={"card": json.dumps(card)}))
    write_atomically(path.with_suffix(".json"), json.dumps(card, indent=1) + "\n")


def digest(*parts: Path | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part.read_bytes() if isinstance(part, Path) else part)
    return hashed.hexdigest()[:16]


def load_weights(path: Path, part: str) -> tuple[dict[str, Array], dict[str, Any]]:
    cure = f"restore it, or make one with `disco train {part}`"
    try:
        with safe_open(path, framework="numpy") as file:
            card = json.loads((file.metadata() or {}).get("card", "{}"))
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, TypeError, ValueError) as error:
        raise BadInput(f"weights {path} are missing or damaged ({error}); {cure}") from error
    if not isinstance(card, dict) or card.get("part") != part or not isinstance(card.get("format"), int):
        raise BadInput(f"{path} does not hold DISCO's {part} weights; {cure}")
    if card["format"] > FORMAT:
        raise BadInput(f"weights {path} have format {card['format']}; upgrade DISCO to read them")
    return tensors, card


@dataclass(frozen=True)
class Trained:
    """A file of networks that were trained for one body. Each network's tensors begin with its name."""

    file: Path
    tensors: dict[str, Array]
    card: dict[str, Any]

    @staticmethod
    def load(file: Path, part: str, body: str) -> "Trained":
        tensors, card = load_weights(file, part)
        if missing := {"body", "family", "labels"} - card.keys():
            raise BadInput(f"the card in {file} names no {min(missing)}; run `disco train {part}`")
        if card["body"] != body:
            raise WrongBody(f"weights {file} were trained for {card['body']}, and will not work on {body}")
        return Trained(file, tensors, card)

    @staticmethod
    def save(
        file: Path, part: str, networks: "Mapping[str, Mapping[str, Tensor]]", card: dict[str, Any]
    ) -> None:
        """Matrices go in half precision, which halves the file."""
        tensors = {
            f"{name}.{key}": (values.half() if values.ndim > 1 else values).cpu().contiguous().numpy()
            for name, network in networks.items()
            for key, values in network.items()
        }
        save_weights(file, part, tensors, card)

    @property
    def content(self) -> bytes:
        """Without the card, whose scores are written after the networks have been compiled."""
        return save(self.tensors)

    def under(self, name: str) -> dict[str, Array]:
        """The tensors whose names begin with it, by the rest of their names."""
        return {key.partition(".")[2]: it for key, it in self.tensors.items() if key.startswith(f"{name}.")}

    def fill(self, name: str, network: "nn.Module") -> "nn.Module":
        import torch

        try:
            network.load_state_dict({key: torch.tensor(it) for key, it in self.under(name).items()})
        except RuntimeError as error:
            cure = f"run `disco train {self.card['part']}`"
            raise BadInput(f"weights {self.file} do not fit the {name} network; {cure}") from error
        return network
