"""What each movable thing rests on or in, and what that shows about the furniture."""

from dataclasses import replace

import numpy as np

from disco_core.geometry import Array, around
from disco_sim_bridge.embedded.carve import grown
from disco_sim_bridge.embedded.collide import collisions, distances
from disco_sim_bridge.embedded.solids import BOTTOM, HALF_U, HALF_V, TOP
from disco_sim_bridge.embedded.thing import Thing

_LEVEL = 0.03  # metres within which two things rest on the same level
_BOARDS = ("CounterTop", "Shelf")
_TABLES = ("CoffeeTable", "Desk", "DiningTable", "SideTable")
_FRIDGE_RACKS = (-0.45, -0.1, 0.25, 0.55)  # of its half height


def _misfit(holder: Thing, boxes: Array) -> Array:
    """How badly each box fits in or on the holder; 1 if not at all."""
    bottoms, (low, high) = boxes[:, 0, 2], holder.box[:, 2]
    outside = np.maximum(np.abs(holder.local(boxes.mean(axis=1))[:, :2]) - holder.size[:2] / 2, 0).max(axis=1)
    off_top = np.abs(bottoms - high)
    if holder.encloses:
        fits = (bottoms > low - 0.04) & (bottoms < high - 0.03) & (outside < 0.02)
        return np.where(fits, 0.04 + np.abs(bottoms - low) / 1000 + outside, 1.0)
    if "basin" in holder.traits:
        return np.where((bottoms > low - 0.1) & (bottoms < high) & (outside < 0.02), outside, 1.0)
    if holder.category in (*_BOARDS, "StoveBurner", "ToiletPaperHanger"):
        fits = (off_top < 0.12) & (outside < 0.08)
    else:
        fits = (bottoms > low + 0.02) & (bottoms < high + 0.08) & (outside < 0.03)
        fits |= (holder.category in _TABLES) & (off_top < 0.04) & (outside < 0.4)  # it was once larger
    preference = 0.01 if holder.category == "StoveBurner" else 0.03
    return np.where(fits, preference + np.minimum(off_top, 0.1) + outside, 1.0)


def _levels(heights: Array) -> list[tuple[int, float]]:
    """Groups of like heights: each group's size and height."""
    ordered = np.sort(heights)
    groups = np.split(ordered, np.flatnonzero(np.diff(ordered) > _LEVEL) + 1)
    return [(len(group), float(np.quantile(group, 0.3))) for group in groups if len(group)]


def _widen(thing: Thing, points: Array) -> None:
    """Until it lies under all of the points."""
    outline = around(np.array([-thing.size / 2, thing.size / 2, *thing.local(points)]))
    thing.centre += thing.rotation @ (outline.mean(axis=0) * (1, 1, 0))
    thing.size[:2] = np.ptp(outline, axis=0)[:2]


def _fit(holder: Thing, present: Array, usual: Array) -> None:
    """Shapes it to the boxes that rest on it in this episode or, failing those, in the room as measured."""
    levels = _levels((present if len(present) else usual)[:, 0, 2] - holder.centre[2])
    half = holder.size[2] / 2
    if "door" in holder.traits:
        racks = [share * half for share in _FRIDGE_RACKS if holder.category == "Fridge"]
        spare = [rack for rack in racks if not any(-0.3 < rack - level < 0.6 for _, level in levels)]
        holder.levels = (*(level for _, level in levels if level > 0.02 - half), *spare)
    elif "Basin" in holder.category:  # it is measured smaller than it is
        _widen(holder, grown(present, 0.02).reshape(-1, 3))
    elif levels and not (holder.encloses or holder.traits & {"basin", "hung", "sits"}):
        _, level = max(levels)
        if holder.category in _BOARDS:
            holder.centre[2] += level - half
        elif level > (0.0 if holder.category == "Toilet" else 0.2 - half):
            holder.levels = (level,)
        if holder.category in _TABLES:
            _widen(holder, present.mean(axis=1))
    holder.changed()


def find_holders(furniture: list[Thing], portables: list[Thing], usual: Array) -> Array:
    """Gives each portable its parent. `usual` holds the boxes of small things where they were measured.

    Returns the boxes of everything known to stand on furniture.
    """
    boxes = np.array([*(thing.box for thing in portables), *usual]).reshape(-1, 2, 3)
    receptacles = [thing for thing in furniture if "receptacle" in thing.traits]
    chosen = np.argmin(
        [*(_misfit(holder, boxes) for holder in receptacles), np.full(len(boxes), 0.5)], axis=0
    )
    for thing, index in zip(portables, chosen, strict=False):
        thing.parent = receptacles[index] if index < len(receptacles) else None
    is_present = np.arange(len(boxes)) < len(portables)
    for index, holder in enumerate(receptacles):
        _fit(holder, boxes[(chosen == index) & is_present], boxes[(chosen == index) & ~is_present])
    return boxes[chosen < len(receptacles)]


def _stand(thing: Thing, holder: Thing) -> None:
    solids = (replace(holder, is_open=True) if "door" in holder.traits else holder).solids
    tops = np.ascontiguousarray(solids["prism"][solids["surface"] == 1])
    lifts = tops[distances(tops, *thing.centre[:2]) <= 0.03, TOP] - thing.box[0, 2]
    if len(lifts) and abs(lift := lifts[np.abs(lifts).argmin()]) < 0.1:
        thing.centre[2] += lift + 0.001
    elif not (holder.encloses or "basin" in holder.traits):
        thing.parent = None  # it is only near it, and must not meet a goal before anything is done


def _load_carriers(portables: list[Thing]) -> None:
    centres = np.array([thing.centre for thing in portables])
    for carrier in portables:
        if "carrier" in carrier.traits:
            hollow = carrier.size * (0.35, 0.35, 0.5) + (0, 0, 0.03)
            for index in np.flatnonzero((np.abs(carrier.local(centres)) < hollow).all(axis=1)):
                if "carrier" not in portables[index].traits:
                    portables[index].parent = carrier


def _dig_out(buried: list[Thing], furniture: list[Thing]) -> None:
    probes = np.array([thing.prism for thing in buried]).reshape(-1, 9)
    probes[:, [HALF_U, HALF_V]] *= 0.5
    probes[:, BOTTOM] += (probes[:, TOP] - probes[:, BOTTOM]) * 0.6
    for host in furniture:
        if not (host.encloses or host.traits & {"switch", "hung", "basin"}):
            for index in np.flatnonzero(collisions(probes, np.ascontiguousarray(host.solids["prism"])) >= 0):
                column = grown(buried[index].box, (0.04, 0.04, 0.0))
                column[1, 2] += 0.3
                host.cuts.append(column)
                host.changed()


def settle(portables: list[Thing], furniture: list[Thing]) -> None:
    """Stands each thing on its parent's surface, and digs it out of any furniture that would bury it."""
    for thing in portables:
        if thing.parent:
            _stand(thing, thing.parent)
        thing.centre[2] -= min(thing.box[0, 2], 0.0)
        thing.changed()
    _dig_out([thing for thing in portables if not (thing.parent and thing.parent.encloses)], furniture)
    _load_carriers(portables)
