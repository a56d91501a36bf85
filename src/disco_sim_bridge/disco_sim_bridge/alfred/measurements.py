"""AI2-THOR's rooms as the procthor package measured them, in our axes.

THOR is left-handed with y up. Its z is our x, its x our -y, and its yaw runs the other way.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from disco_core.cache import kept
from disco_core.errors import BadInput
from disco_core.geometry import Array

_FILE = "procthor/databases/ai2thor-object-metadata.json"
_FIRST_ROOMS = {"kitchens": 1, "living_rooms": 201, "bedrooms": 301, "bathrooms": 401}
_USED = (
    "objectId",
    "objectType",
    "assetId",
    "position",
    "rotation",
    "objectOrientedBoundingBox",
    "axisAlignedBoundingBox",
)
RENAMED = {"Bottle": "Glassbottle", "Poster": "Painting", "ShowerDoor": "ShowerGlass"}
_AXES = np.array([[0.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])


def from_thor(points: Any) -> Array:
    return np.asarray(points, float) @ _AXES.T


def rotation_from_thor(x: float, y: float, z: float) -> Array:
    """Unity's Euler angles, in degrees, which apply z, then x, then y."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians([x, y, z])), np.cos(np.radians([x, y, z]))
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return _AXES @ about_y @ about_x @ about_z @ _AXES.T


def category_of(thor_id: str) -> str:
    """`Sink|x|y|z|SinkBasin` is a SinkBasin, and `Apple|x|y|z|AppleSliced_1` an AppleSliced."""
    fields = thor_id.split("|")
    return fields[-1 if len(fields) > 4 else 0].split("_")[0]


def pivot_of(thor_id: str) -> Array:
    return from_thor([float(field) for field in thor_id.split("|")[1:4]])


@dataclass(frozen=True)
class Measured:
    id: str
    category: str
    asset: str
    pivot: Array
    rotation: Array
    corners: Array  # of its oriented box if it has one, else of the box along the room's axes
    is_oriented: bool


def _measured(entry: dict[str, Any]) -> Measured:
    oriented, position = entry["objectOrientedBoundingBox"], [entry["position"][axis] for axis in "xyz"]
    return Measured(
        entry["objectId"],
        RENAMED.get(entry["objectType"], entry["objectType"]),
        entry["assetId"],
        pivot_of(entry["objectId"]) if "Basin" in entry["objectType"] else from_thor(position),
        rotation_from_thor(**entry["rotation"]),
        from_thor((oriented or entry["axisAlignedBoundingBox"])["cornerPoints"]),
        oriented is not None,
    )


def _used_part(file: Path) -> bytes:
    database = json.loads(file.read_bytes())
    rooms = {
        first + offset: [{key: entry[key] for key in _USED} for entry in room]
        for kind, first in _FIRST_ROOMS.items()
        for offset, room in enumerate(database[kind])
    }
    return json.dumps(rooms).encode()


@cache
def _rooms() -> dict[str, list[dict[str, Any]]]:
    """The whole file takes a second to read, in each process."""
    try:
        package = metadata.distribution("procthor")
    except metadata.PackageNotFoundError as error:
        raise BadInput("ALFRED's rooms need procthor's data: pip install procthor==0.0.1.dev2") from error
    return kept(
        "rooms.json",
        lambda: _used_part(Path(str(package.locate_file(_FILE)))),
        lambda file: json.loads(file.read_bytes()),
        (package.version.encode(), Path(__file__)),
    )


@cache
def measured_room(number: int) -> tuple[Measured, ...]:
    if str(number) not in _rooms():
        raise BadInput(f"AI2-THOR has no room {number}; restore the episode file from ALFRED")
    return tuple(map(_measured, _rooms()[str(number)]))
