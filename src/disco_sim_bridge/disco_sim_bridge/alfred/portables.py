"""An episode's movable things: their boxes, and what each of them rests on or in."""

from collections import defaultdict

import numpy as np

from disco_core.errors import BadInput
from disco_core.geometry import Array
from disco_sim_bridge.alfred.episode import ObjectPose
from disco_sim_bridge.alfred.measurements import Measured, from_thor, rotation_from_thor
from disco_sim_bridge.embedded.carve import around, grown
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.collide import collisions, distances
from disco_sim_bridge.embedded.looks import Style
from disco_sim_bridge.embedded.solids import BOTTOM, HALF_U, HALF_V, TOP, about_z
from disco_sim_bridge.embedded.thing import Thing

# These models were turned between ALFRED's THOR and procthor's: THOR's Euler angles from new to old.
_TURNED = {
    **dict.fromkeys(("Fork", "Ladle", "Pen", "Pencil", "Spoon", "SprayBottle"), (0, 90, 0)),
    "ButterKnife": (0, 90, 90),
    "Knife": (0, 270, 90),
    "Spatula": (0, 270, 0),
}
_LEVEL = 0.03  # metres within which two things rest on the same level


def _shape(category: str, model: Measured | None) -> tuple[Array, Array, Array]:
    """Its centre and axes in the frame of ALFRED's model, and its size."""
    entry = catalogue()[category]
    if model is None:
        return np.array([0, 0, entry.size[2] / 2]), np.eye(3), np.array(entry.size)
    corners = (model.corners - model.pivot) @ model.rotation
    corners = corners @ rotation_from_thor(*_TURNED.get(category, (0, 0, 0))).T
    axes, extent = np.eye(3), np.ptp(corners, axis=0)
    if "long" in entry.traits:
        axes = about_z(np.pi / 2 * (extent[1] > extent[0])).round()
        # A pan's and a mug's pivots are in their bodies, so the box leans towards the handle.
        handle = {"Pan": -1, "Mug": 1}.get(category, 0)
        if handle * (corners.mean(axis=0) @ axes[:, 0]) < 0 or (
            not handle and category in ("Knife", "Spatula")
        ):
            axes = axes @ about_z(np.pi).round()
    return corners.mean(axis=0), axes, np.ptp(corners @ axes, axis=0)


def portable_things(poses: list[ObjectPose], room: tuple[Measured, ...], style: Style) -> list[Thing]:
    """Names differ between THOR's versions, so each takes the model whose usual place is nearest to it."""
    places = defaultdict(list)
    for pose in poses:
        places[pose.name].append(from_thor([pose.position.x, pose.position.y, pose.position.z]))
    shapes = {}
    for name, pivots in places.items():
        category = name.split("_")[0]
        if category not in catalogue():
            raise BadInput(f"the episode has an object {name!r} of no known class; restore it from ALFRED")
        models = [m for m in room if m.category == category]
        gaps = [np.linalg.norm(np.array(pivots) - m.pivot, axis=1).min() for m in models]
        shapes[name] = _shape(category, models[np.argmin(gaps)] if models else None)
    things = []
    for pose in poses:
        category, at = pose.name.split("_")[0], pose.position
        centre, axes, size = shapes[pose.name]
        rotation = rotation_from_thor(pose.rotation.x, pose.rotation.y, pose.rotation.z)
        centre = from_thor([at.x, at.y, at.z]) + rotation @ centre
        thor_id = f"{category}|{at.x:+06.2f}|{at.y:+06.2f}|{at.z:+06.2f}"
        things.append(Thing.make(thor_id, category, centre, rotation @ axes, size, style, pose.name))
    return things


def _holders(boxes: Array, furniture: list[Thing]) -> list[Thing | None]:
    """For each box, the receptacle that it is most plainly in or on."""
    centres, bottoms = boxes.mean(axis=1), boxes[:, 0, 2]
    receptacles = [thing for thing in furniture if "receptacle" in thing.traits]
    costs = np.full((len(receptacles) + 1, len(boxes)), 0.5)
    for cost, thing in zip(costs, receptacles, strict=False):
        low, high = thing.box[:, 2]
        outside = np.maximum(np.abs(thing.local(centres)[:, :2]) - thing.size[:2] / 2, 0).max(axis=1)
        if thing.encloses:
            fits, rank = (
                (bottoms > low - 0.04) & (bottoms < high - 0.03) & (outside < 0.02),
                np.abs(bottoms - low) / 100,
            )
        elif "basin" in thing.traits:
            fits, rank = (bottoms > low - 0.1) & (bottoms < high) & (outside < 0.02), -0.01
        elif thing.category in ("CounterTop", "Shelf", "StoveBurner", "ToiletPaperHanger"):
            fits, rank = (np.abs(bottoms - high) < 0.12) & (outside < 0.08), 0.03 + np.abs(bottoms - high)
            rank -= 0.02 * (thing.category == "StoveBurner")
        else:
            fits = (bottoms > low + 0.02) & (bottoms < high + 0.08) & (outside < 0.03)
            rank = 0.03 + np.minimum(np.abs(bottoms - high), 0.1)
        cost[:] = np.where(fits, rank + outside, 1.0)
    return [[*receptacles, None][index] for index in costs.argmin(axis=0)]


def _levels(heights: Array) -> list[tuple[float, int]]:
    """Groups of like heights, lowest first: each group's height and size."""
    ordered = np.sort(heights)
    groups = np.split(ordered, np.flatnonzero(np.diff(ordered) > _LEVEL) + 1)
    return [(float(np.quantile(group, 0.3)), len(group)) for group in groups if len(group)]


def find_levels(furniture: list[Thing], portables: list[Thing], room: tuple[Measured, ...]) -> Array:
    """Gives each portable its parent, and furniture the heights at which things are known to rest on it.

    Returns the boxes of everything known to stand on furniture.
    """
    usual = [
        m for m in room if m.category in catalogue() and catalogue()[m.category].traits & {"portable", "sits"}
    ]
    boxes = np.array([*(thing.box for thing in portables), *(around(m.corners) for m in usual)]).reshape(
        -1, 2, 3
    )
    holders = _holders(boxes, furniture)
    for thing, holder in zip(portables, holders, strict=False):
        thing.parent = holder
    for thing in furniture:
        mine = [index for index, holder in enumerate(holders) if holder is thing]
        present = [index for index in mine if index < len(portables)]
        levels = _levels(boxes[present or mine, 0, 2] - thing.centre[2])
        half = thing.size[2] / 2
        if "door" in thing.traits:
            thing.levels = tuple(level for level, _ in levels if level > 0.02 - half)
            if thing.category == "Fridge":
                spare = [level * half for level in (-0.45, -0.1, 0.25, 0.55)]
                thing.levels += tuple(
                    s for s in spare if not any(-0.3 < s - level < 0.6 for level, _ in levels)
                )
        elif "Basin" in thing.category and present:  # it is measured smaller than it is
            rim = around(
                thing.local(np.array([thing.box, *(grown(boxes[i], 0.02) for i in present)]).reshape(-1, 3))
            )
            thing.centre += thing.rotation @ (rim.mean(axis=0) * (1, 1, 0))
            thing.size[:2] = np.ptp(rim, axis=0)[:2]
        elif levels and not (thing.encloses or thing.traits & {"basin", "hung", "sits"}):
            level = max(levels, key=lambda group: (group[1], group[0]))[0]
            if thing.category in ("CounterTop", "Shelf"):
                thing.centre[2] += level - half
            elif level > (0.0 if thing.category == "Toilet" else 0.2 - half):
                thing.levels = (level,)
        thing.changed()
    return boxes[[holder is not None for holder in holders]]


def _load_carriers(portables: list[Thing]) -> None:
    centres = np.array([thing.centre for thing in portables])
    for carrier in portables:
        if "carrier" in carrier.traits:
            inside = (np.abs(carrier.local(centres)) < carrier.size * (0.35, 0.35, 0.5) + (0, 0, 0.03)).all(
                axis=1
            )
            for index in np.flatnonzero(inside):
                if "carrier" not in portables[index].traits:
                    portables[index].parent = carrier


def settle(portables: list[Thing], furniture: list[Thing]) -> None:
    """Stands each thing on its parent's surface, and digs it out of any furniture that would bury it."""
    for thing in portables:
        if thing.parent:
            tops = np.ascontiguousarray(thing.parent.solids["prism"][thing.parent.solids["surface"] == 1])
            lifts = tops[distances(tops, *thing.centre[:2]) <= 0.02, TOP] - thing.box[0, 2]
            if len(lifts) and abs(lift := lifts[np.abs(lifts).argmin()]) < 0.1:
                thing.centre[2] += lift + 0.001
        elif thing.box[0, 2] < 0:
            thing.centre[2] -= thing.box[0, 2]
    _load_carriers(portables)
    probes = np.array([thing.prism for thing in portables]).reshape(-1, 9)
    probes[:, [HALF_U, HALF_V]] *= 0.5
    probes[:, BOTTOM] += (probes[:, TOP] - probes[:, BOTTOM]) * 0.6
    for host in furniture:
        if host.encloses or host.traits & {"switch", "hung", "basin"} or not len(host.solids):
            continue
        for index in np.flatnonzero(collisions(probes, np.ascontiguousarray(host.solids["prism"])) >= 0):
            thing = portables[index]
            if not (thing.parent and thing.parent.encloses):
                column = grown(thing.box, (0.04, 0.04, 0.0))
                column[1, 2] += 0.3
                host.cuts.append(column)
                host.changed()
