"""Weight files: safetensors with a JSON card that says what they are for."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from disco_core.errors import BadInput
from disco_core.files import write_atomically
from disco_core.geometry import Array

FORMAT = 1


def save_weights(path: Path, part: str, tensors: dict[str, Array], card: dict[str, Any]) -> None:
    card = {"format": FORMAT, "part": part, **card}
    write_atomically(path, save(tensors, metadata={"card": json.dumps(card)}))
    write_atomically(path.with_suffix(".json"), json.dumps(card, indent=1) + "\n")


def load_weights(path: Path, part: str) -> tuple[dict[str, Array], dict[str, Any]]:
    cure = f"restore it, or make one with `disco train {part}`"
    try:
        with safe_open(path, framework="numpy") as file:
            card = json.loads((file.metadata() or {}).get("card", "{}"))
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, json.JSONDecodeError) as error:
        raise BadInput(f"weights {path} are missing or damaged ({error}); {cure}") from error
    if card.get("part") != part:
        raise BadInput(f"{path} does not hold DISCO's {part} weights; {cure}")
    if card["format"] > FORMAT:
        raise BadInput(f"weights {path} have format {card['format']}; upgrade DISCO to read them")
    return tensors, card
