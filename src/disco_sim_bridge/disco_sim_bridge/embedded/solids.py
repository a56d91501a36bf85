"""The primitives that everything is made of: what the camera draws is also what collides."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numba import njit

from disco_core.geometry import Array, Vector

WALL = 0.012  # metres; the thickness of trays, shells and doors


class Form(IntEnum):
    BOX = 0
    BALL = 1
    CYLINDER = 2
    CUP = 3  # no top
    RING = 4  # no ends


class Part(NamedTuple):
    """A primitive that fills a box in its thing's own frame."""

    low: Vector
    high: Vector
    material: str = "main"
    surface: bool = False  # things can be put on it
    form: Form = Form.BOX
    axis: int = 2
    radii: tuple[float, float] = (1.0, 1.0)


# An upright box: centre x and y, its own x axis, half sides, bottom, top, and the radius of its corners.
X, Y, UX, UY, HALF_U, HALF_V, BOTTOM, TOP, ROUNDING = range(9)

SOLID = np.dtype(
    [
        ("form", "i4"),
        ("owner", "i4"),  # index into the scene's things
        ("surface", "i4"),
        ("radii", "f4", 2),
        ("centre", "f4", 3),
        ("axes", "f4", (3, 3)),  # columns: the images of the unit solid's half axes
        ("prism", "f4", 9),
        ("anchor", "f4", 3),  # where its texture starts
        ("material", "f4", 10),  # see looks.py
    ]
)


def tray(low: Vector, high: Vector, material: str, surface: bool) -> Iterator[Part]:
    (x0, y0, z0), (x1, y1, z1) = low, high
    yield Part((x0, y0, z0), (x1, y1, z0 + WALL / 2), material, surface)
    yield Part((x0, y0, z0), (x0 + WALL, y1, z1), material)
    yield Part((x1 - WALL, y0, z0), (x1, y1, z1), material)
    yield Part((x0, y0, z0), (x1, y0 + WALL, z1), material)
    yield Part((x0, y1 - WALL, z0), (x1, y1, z1), material)


def legs(low: Vector, high: Vector, material: str) -> Iterator[Part]:
    side = 0.04
    for x in (low[0], high[0] - side):
        for y in (low[1], high[1] - side):
            yield Part((x, y, low[2]), (x + side, y + side, high[2]), material)


def about_z(yaw: float) -> Array:
    sine, cosine = np.sin(yaw), np.cos(yaw)
    return np.array([[cosine, -sine, 0.0], [sine, cosine, 0.0], [0.0, 0.0, 1.0]])


@njit(cache=True)
def prism_around(centre: Array, axes: Array, rounded: bool) -> Array:
    """The upright box around a box with these half axes, turned to lie along the longest of them."""
    longest = np.argmax(axes[0] ** 2 + axes[1] ** 2)
    length = max(np.hypot(axes[0, longest], axes[1, longest]), 1e-9)
    ux, uy = axes[0, longest] / length, axes[1, longest] / length
    half_u = np.abs(ux * axes[0] + uy * axes[1]).sum()
    half_v = np.abs(ux * axes[1] - uy * axes[0]).sum()
    half_z = np.abs(axes[2]).sum()
    rounding = min(half_u, half_v) if rounded else 0.0
    x, y, z = centre[0], centre[1], centre[2]
    return np.array([x, y, ux, uy, half_u, half_v, z - half_z, z + half_z, rounding], np.float32)


@njit(cache=True)
def _pose(solids: Array, rows: Array, centre: Array, rotation: Array) -> None:
    axes, middle = np.empty((3, 3)), np.empty(3)
    for index in range(len(rows)):
        row, solid = rows[index], solids[index]
        solid.surface, solid.form = row[6], row[7]
        solid.radii[0], solid.radii[1] = row[9], row[10]
        middle[:] = centre
        for column in range(3):
            local = (int(row[8]) + 1 + column) % 3  # the part's own axis becomes the unit solid's z
            for world in range(3):
                axes[world, column] = rotation[world, local] * max((row[3 + local] - row[local]) / 2, 1e-4)
                middle[world] += rotation[world, local] * (row[3 + local] + row[local]) / 2
        rounded = solid.form == Form.BALL or (solid.form != Form.BOX and abs(rotation[2, int(row[8])]) > 0.9)
        solid.centre[:], solid.axes[:, :], solid.anchor[:] = middle, axes, centre
        solid.prism[:] = prism_around(middle, axes, rounded)


def posed(parts: Sequence[Part], materials: dict[str, Array], centre: Array, rotation: Array) -> Array:
    """Parts as solids in the world."""
    solids = np.zeros(len(parts), SOLID)
    if parts:
        rows = np.array([(*p.low, *p.high, p.surface, p.form, p.axis, *p.radii) for p in parts], float)
        _pose(solids, rows, centre, np.ascontiguousarray(rotation))
        solids["material"] = [materials[part.material] for part in parts]
    return solids
