"""Where a thing comes to rest when it is put in or on a receptacle."""

from collections.abc import Callable, Iterator

import numpy as np

from disco_core.geometry import Array
from disco_sim_bridge.embedded.collide import between, clearances, collisions
from disco_sim_bridge.embedded.containers import RACK_GAP
from disco_sim_bridge.embedded.scene import Scene
from disco_sim_bridge.embedded.solids import (
    BOTTOM,
    HALF_U,
    HALF_V,
    TOP,
    UX,
    UY,
    Form,
    X,
    Y,
    about_z,
    prism_around,
)
from disco_sim_bridge.embedded.thing import Thing

SPACING = 0.04  # metres between the spots that are tried
SNUGNESS = 0.75  # of a box that must be free: few things fill their corners
# These hold one thing, in their middle, and only of these classes.
MADE_FOR = {
    "CoffeeMachine": ("Mug", "Cup"),
    "StoveBurner": ("Kettle", "Pan", "Pot"),
    "ToiletPaperHanger": ("ToiletPaper",),
}
_ON_END = np.array([[0.0, 0.0, -1.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]])  # x points up

Placement = tuple[Array, Array]  # centre, rotation
Preference = Callable[[Array], Array]  # the cost of each of [n, 3] centres; infinite where one will not do


def _rotations(thing: Thing, yaw: float) -> Iterator[Array]:
    for tilt in (_ON_END, np.eye(3)) if "lies" in thing.traits else (np.eye(3), _ON_END):
        if tilt is _ON_END and thing.size[0] > thing.size[2] and "lies" not in thing.traits:
            continue
        for turn in (np.pi / 2, 0.0, np.pi / 4):
            yield about_z(yaw + turn) @ tilt


def _spots(surfaces: Array) -> Array:
    found = [np.empty((0, 3))]
    for prism in surfaces:
        us, vs = (
            np.linspace(-half, half, 2 * int(half / SPACING) + 3)[1:-1] for half in prism[[HALF_U, HALF_V]]
        )
        u, v = (grid.ravel() for grid in np.meshgrid(us, vs))
        x, y = prism[X] + u * prism[UX] - v * prism[UY], prism[Y] + u * prism[UY] + v * prism[UX]
        found.append(np.column_stack([x, y, np.full(len(u), prism[TOP])]))
    return np.concatenate(found)


def _on_surface(
    scene: Scene, thing: Thing, receptacle: Thing, yaw: float, cost: Preference
) -> Placement | None:
    surfaces = np.ascontiguousarray(receptacle.solids["prism"][receptacle.solids["surface"] == 1])
    spots = _spots(surfaces)
    if not len(spots):
        return None
    ignored = scene.with_contents(thing)
    others = [other for other in scene.things if not other.is_gone and other not in ignored]
    fixed = scene.solids_of(
        [receptacle] if receptacle.encloses else [other for other in others if "portable" not in other.traits]
    )
    loose = [other.prism for other in others if "portable" in other.traits]
    prisms = np.vstack([fixed["prism"][fixed["form"] < Form.CUP], *loose])  # a round bin is hollow
    if "basin" in receptacle.traits:  # a long thing leans on the rim, and a tap swings aside
        prisms = between(prisms, -1.0, receptacle.box[1, 2] - 0.02)
    for rotation in _rotations(thing, yaw):
        half_height = np.abs(rotation[2]) @ thing.size / 2
        shape = prism_around(np.zeros(3), rotation * thing.size / 2 * SNUGNESS, False)
        probes = np.tile(shape, (len(spots), 1))
        probes[:, [X, Y]] = spots[:, :2]
        probes[:, BOTTOM] = spots[:, 2] + 0.012
        probes[:, TOP] = spots[:, 2] + max(2 * half_height * SNUGNESS, 0.02)
        free = collisions(probes, between(prisms, spots[:, 2].min(), probes[:, TOP].max())) < 0
        # Its middle must be well on the surface, though its ends may stick out.
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            free &= (
                clearances(surfaces, spots[:, :2] + min(shape[HALF_V], 0.05) * np.array([dx, dy]))
                <= RACK_GAP / 2
            )
        centres = spots[free] + (0, 0, half_height + 0.001)
        costs = cost(centres)
        if np.isfinite(costs).any():
            return centres[costs.argmin()], rotation
    return None


def _in_middle(scene: Scene, thing: Thing, receptacle: Thing) -> Placement | None:
    """For a receptacle with room for one thing."""
    contents = [other for other in scene.things if other.parent is receptacle and not other.is_gone]
    if len(contents) >= (2 if receptacle.size[:2].min() > 0.15 and "carrier" in receptacle.traits else 1):
        return None
    rotation, base = receptacle.rotation, receptacle.centre.copy()
    if receptacle.category in MADE_FOR:
        if thing.category not in MADE_FOR[receptacle.category]:
            return None
        surface = receptacle.solids["prism"][receptacle.solids["surface"] == 1][0]
        base[2] = surface[TOP] - (thing.size[2] / 2 if "hung" in receptacle.traits else 0)
        if receptacle.category != "StoveBurner":
            base += rotation[:, 0] * receptacle.size[0] * 0.22
        return base + np.array([0, 0, thing.size[2] / 2]), rotation
    opening = receptacle.size[:2].min()
    if np.sort(thing.size)[1] > opening * 1.1:
        return None
    base[2] = receptacle.box[0, 2] + min(0.012, receptacle.size[2] * 0.4)
    base += (
        rotation[:, 0]
        * (receptacle.size[0] - opening)
        / 2
        * {"Pan": 1, "Mug": -1}.get(receptacle.category, 0)
    )
    base += rotation[:, 1] * opening * 0.25 * len(contents)
    if thing.size[0] > opening and receptacle.size[2] > 0.4 * opening:
        rotation = rotation @ _ON_END  # a spoon stands in a cup
    elif thing.size[0] > 0.7 * opening:
        base[2] = receptacle.box[1, 2] - 0.004  # and lies across a plate
    return base + np.array([0, 0, np.abs(rotation[2]) @ thing.size / 2]), rotation


def find_place(
    scene: Scene, thing: Thing, receptacle: Thing, yaw: float, cost: Preference
) -> Placement | None:
    """None if there is no room. The thing lies across `yaw` if it can."""
    if "carrier" in receptacle.traits or receptacle.category in MADE_FOR:
        return _in_middle(scene, thing, receptacle)
    return _on_surface(scene, thing, receptacle, yaw, cost)
