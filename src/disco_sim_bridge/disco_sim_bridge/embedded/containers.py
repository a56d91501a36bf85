"""The parts of things that open: doors that swing and drawers that slide. The front is +x."""

from collections.abc import Iterator
from enum import Enum

import numpy as np

from disco_core.geometry import Array, Vector
from disco_sim_bridge.embedded.solids import WALL, Form, Part, tray

_GAP = 0.004  # around a door, so that neighbours look separate
_DOOR = 0.02
RACK_GAP = 0.034

Patch = tuple[str, tuple[float, float, float, float, float]]


class Hinge(Enum):
    """The sides in y on which the leaves hang."""

    RIGHT = (1,)  # as seen from the front
    LEFT = (-1,)
    BOTH = (-1, 1)


def slide(size: Array) -> float:
    """How far a drawer comes out."""
    return min(0.35, 0.7 * float(size[0]))


def leaf_width(category: str, size: Array, hinge: Hinge) -> float:
    return float(size[1]) * (0.75 if category == "Microwave" else 1.0) / len(hinge.value)


def drawer(size: Array, variant: int, is_open: bool) -> Iterator[Part]:
    x, y, z = (size / 2).tolist()
    front = x + (slide(size) if is_open else 0.0)
    yield from tray((front - 2 * x, _GAP - y, -z), (front - _DOOR, y - _GAP, z - WALL), "cream", True)
    yield Part((front - 1.5 * _DOOR, _GAP - y, _GAP - z), (front - WALL, y - _GAP, z - _GAP))
    if not is_open:
        yield Part((-x, -y, z - WALL), (x - 1.5 * _DOOR, y, z))
    grip, form = ((0.06, Form.BOX), (0.016, Form.BALL), (0.6 * y, Form.BOX))[variant]
    yield Part((front - WALL, -grip, -0.012), (front + 0.005, grip, 0.012), "metal", form=form)


def _facing(category: str, variant: int, width: float, z: float, is_on: bool) -> Iterator[Patch]:
    """What is on a leaf: a material, then its span from the hinge, its span in height, and its relief."""
    edge = width - 0.035
    match category:
        case "Microwave":
            yield "lit" if is_on else "dark", (0.1 * width, 0.85 * width, -0.7 * z, 0.7 * z, 0.003)
            if variant:
                yield "metal", (edge, edge + 0.015, -0.7 * z, 0.7 * z, WALL)
        case "Fridge":
            split = (0.35, -0.3, 0.5)[variant] * z
            yield "dark", (_GAP, width - _GAP, split - 0.008, split + 0.008, 0.002)
            yield "metal", (edge - 0.03, edge, split - 0.4, split - 0.05, WALL)
            yield "metal", (edge - 0.03, edge, split + 0.05, split + 0.3, WALL)
        case "Safe":
            yield "metal", (0.4 * width, 0.6 * width, -0.1 * width, 0.1 * width, WALL)
            yield "white" if variant else "metal", (edge - 0.02, edge, -0.3 * z, 0.3 * z, WALL)
        case _:
            grip = (0.06, 0.014, 0.12)[variant]
            yield "metal", (edge - 0.02, edge, -grip, grip, WALL)
            if variant:
                yield "main", (0.06, max(width - 0.08, 0.07), 0.06 - z, z - 0.06, 0.005)


def _shelf(low: Vector, high: Vector, material: str, category: str) -> Iterator[Part]:
    if category != "Fridge":
        yield Part(low, high, material, True)
        return
    # A rack: ALFRED's masks show things through the shelf above them.
    for y in np.arange(low[1] + 0.01, high[1] - 0.01, RACK_GAP + 0.008).tolist():
        yield Part((low[0], y, low[2]), (high[0], y + 0.008, high[2]), "metal", True)
    yield Part((high[0] - 0.015, low[1], low[2]), high, material)


def cupboard(
    category: str,
    size: Array,
    variant: int,
    hinge: Hinge,
    levels: tuple[float, ...],
    is_open: bool,
    is_on: bool,
) -> Iterator[Part]:
    """Anything with a door. `levels` are the heights of its inner shelves."""
    x, y, z = (size / 2).tolist()
    face = x - WALL - _DOOR  # the front of the carcass
    width = leaf_width(category, size, hinge)
    lining = "white" if category in ("Fridge", "Microwave") else "main"
    if is_open:
        yield Part((-x, -y, -z), (WALL - x, y, z), lining)
        yield Part((-x, -y, -z), (face, WALL - y, z))
        yield Part((-x, y - WALL, -z), (face, y, z))
        yield Part((-x, -y, z - WALL), (face, y, z))
        yield Part((-x, -y, -z), (face, y, WALL - z), lining, True)
        for level in levels:
            yield from _shelf(
                (-x, WALL - y, level - 0.008), (face - 0.2 * x, y - WALL, level), lining, category
            )
    else:
        yield Part((-x, -y, -z), (face, y, z))
    if category == "Microwave":
        yield Part((face, width - y, -z), (x - WALL, y, z))
        yield Part(
            (face, width - y + 0.02, 0.4 * z), (x - 0.008, y - 0.02, 0.7 * z), "lit" if is_on else "dark"
        )
        yield Part((face, width - y + 0.02, -0.7 * z), (x - 0.008, y - 0.02, 0.2 * z), "trim")
    for side in hinge.value:
        leaf = ("main", (_GAP, width - _GAP, _GAP - z, z - _GAP, 0.0))
        for material, (near, far, bottom, top, relief) in (
            leaf,
            *_facing(category, variant, width, z, is_on),
        ):
            inner, outer = (_DOOR, _DOOR + relief) if relief else (0.0, _DOOR)
            if is_open:
                xs, ys = (face + near, face + far), (side * (y + inner), side * (y + outer))
            else:
                xs, ys = (face + inner, face + outer), (side * (y - near), side * (y - far))
            yield Part((xs[0], min(ys), bottom), (xs[1], max(ys), top), material)
