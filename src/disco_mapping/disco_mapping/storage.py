"""Maps on disk: whole, as safetensors, or the obstacles alone for Nav2."""

import json
from pathlib import Path
from typing import Annotated, Literal

import cv2
import numpy as np
import yaml
from pydantic import BaseModel, Field, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from disco_core.errors import BadInput
from disco_core.files import write_atomically
from disco_core.geometry import Array
from disco_core.grid import FREE, OCCUPIED
from disco_core.records import PerceptionCapabilities
from disco_core.settings import Settings
from disco_mapping.mapper import Mapper
from disco_mapping.obstacles import FINE, Obstacles

FORMAT = 1
Name = Annotated[str, Field(pattern=r"^\w")]


class Card(BaseModel):
    format: int = FORMAT
    frame: str
    source: str
    labels: tuple[Name, ...] = Field(max_length=10_000)
    affordances: tuple[Name, ...] = Field(max_length=16)
    radius: float = Field(gt=0, le=2)
    height: float = Field(ge=0, le=3)  # 0 for a map with no obstacles from a sensor
    map_model: Literal["differentiable", "cell"]
    gradient_steps: int


def save_map(path: Path, mapper: Mapper, frame: str) -> None:
    perception = mapper.perception
    card = Card(
        frame=frame,
        source=perception.source,
        labels=perception.labels,
        affordances=perception.affordances,
        radius=mapper.body_radius,
        height=mapper.obstacles.height if mapper.obstacles else 0,
        map_model=mapper.settings.map_model,
        gradient_steps=mapper.settings.gradient_steps,
    )
    tensors: dict[str, Array] = {"queries": mapper.representation.queries}
    for name, (grid, extent) in mapper.grids.items():
        first, shape = extent.padded(0)
        tensors |= {name: np.ascontiguousarray(grid.window(first, shape)), f"{name}.first": np.array(first)}
    write_atomically(path, save(tensors, metadata={"map": card.model_dump_json()}))


def load_map(path: Path) -> tuple[Mapper, str]:
    """And its frame."""
    try:
        with safe_open(path, framework="numpy") as file:
            fields = json.loads((file.metadata() or {})["map"])
            if fields["format"] > FORMAT:
                raise BadInput(f"the map {path} has format {fields['format']}; upgrade DISCO to read it")
            card = Card(**fields)
            perception = PerceptionCapabilities(card.source, card.labels, card.affordances)
            settings = Settings(map_model=card.map_model, gradient_steps=card.gradient_steps)
            obstacles = Obstacles(card.radius, card.height) if card.height else None
            mapper = Mapper(perception, card.radius, settings, obstacles)
            mapper.representation.queries[:] = file.get_tensor("queries")
            for name, (grid, extent) in mapper.grids.items():
                first, values = file.get_tensor(f"{name}.first"), file.get_tensor(name)
                grid.window(first, values.shape)[:] = values
                extent.include(first, values.shape)
            mapper.refresh(mapper.extent)
    except FileNotFoundError as error:
        raise BadInput(f"there is no map at {path}; make one with `disco map`") from error
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, ValidationError) as error:
        raise BadInput(f"{path} is cut short or is no DISCO map; make it again with `disco map`") from error
    return mapper, card.frame


def export_for_nav2(path: Path, obstacles: Obstacles) -> None:
    """Writes the YAML at `path`, and its PGM beside it."""
    first, shape = obstacles.extent.padded(1)
    cells, image = obstacles.occupancy(first, shape), path.with_suffix(".pgm")
    greys = np.select([cells == OCCUPIED, cells == FREE], [0, 254], 205).astype(np.uint8)
    description = {
        "image": image.name,
        "mode": "trinary",
        "resolution": FINE,
        "origin": [*(round((index - 0.5) * FINE, 6) for index in first), 0.0],
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,  # at the more usual 0.25, the grey of unknown space would read as free
    }
    write_atomically(image, cv2.imencode(".pgm", np.ascontiguousarray(greys.T[::-1]))[1].tobytes())
    write_atomically(path, yaml.safe_dump(description, sort_keys=False, default_flow_style=None))
