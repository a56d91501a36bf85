"""A room's fixed things, from procthor's newer measurements reconciled with ALFRED's layout files."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from disco_core.geometry import Array
from disco_sim_bridge.alfred.dataset import Layout
from disco_sim_bridge.alfred.measurements import Measured, category_of, from_thor, pivot_of
from disco_sim_bridge.embedded.carve import around, grown, overlapping
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.containers import Hinge
from disco_sim_bridge.embedded.doors import would_hit
from disco_sim_bridge.embedded.looks import Style
from disco_sim_bridge.embedded.solids import about_z
from disco_sim_bridge.embedded.thing import Thing

SAME_PLACE = 0.3  # metres
_TABLES = {"SideTable", "CoffeeTable", "DiningTable", "Desk", "Dresser", "TVStand", "ShelvingUnit", "Cart"}
_QUARTERS = [about_z(quarter * np.pi / 2).round() for quarter in range(4)]


def _gap(box: Array, points: Array) -> Array:
    """From a box to each point, seen from above."""
    return np.linalg.norm(
        np.maximum(np.maximum(box[0, :2] - points[..., :2], points[..., :2] - box[1, :2]), 0), axis=-1
    )


def _as_in_alfred(measured: list[Measured], layout: Layout) -> list[Measured]:
    """Gives each receptacle that ALFRED lists its id, and its class and place where those have changed."""
    spare, matched = dict(enumerate(measured)), []
    wanted = [thor_id for thor_id in layout.stances if category_of(thor_id) in catalogue()]

    def nearest_first(cost_of: Callable[[str, Measured], float], limit: float) -> list[tuple[str, Measured]]:
        pairs = sorted((cost_of(i, m), i, n) for i in wanted for n, m in spare.items())
        taken = []
        for cost, thor_id, number in pairs:
            if cost < limit and thor_id in wanted and number in spare:
                wanted.remove(thor_id)
                taken.append((thor_id, spare.pop(number)))
        return taken

    pivots = {thor_id: pivot_of(thor_id) for thor_id in wanted}
    categories = {thor_id: category_of(thor_id) for thor_id in wanted}

    def same_class(thor_id: str, m: Measured) -> float:
        return (
            float(np.linalg.norm(m.pivot - pivots[thor_id])) if m.category == categories[thor_id] else np.inf
        )

    def under_pivot(thor_id: str, m: Measured) -> float:
        alike = {m.category, categories[thor_id]} <= _TABLES or m.category == categories[
            thor_id
        ] == "CounterTop"
        return float(_gap(around(m.corners), pivots[thor_id])) if alike else np.inf

    def other_front(thor_id: str, m: Measured) -> float:
        alike = {m.category, categories[thor_id]} == {"Cabinet", "Drawer"}
        return float(np.linalg.norm(m.pivot - pivots[thor_id])) if alike else np.inf

    for cost_of in (same_class, under_pivot, other_front):
        matched += [replace(m, id=i, category=categories[i]) for i, m in nearest_first(cost_of, SAME_PLACE)]
    for thor_id, m in nearest_first(same_class, np.inf):
        moved = pivots[thor_id] - m.pivot
        matched.append(replace(m, id=thor_id, pivot=m.pivot + moved, corners=m.corners + moved))
    for thor_id in wanted:  # the newer room has nothing like it
        size = np.array(catalogue()[categories[thor_id]].size)
        yaw = about_z(np.pi - np.radians(layout.stances[thor_id][2])).round()
        box = pivots[thor_id] + np.array([[-0.5, -0.5, 0.0], [0.5, 0.5, 1.0]]) * np.abs(yaw @ size)
        matched.append(Measured(thor_id, categories[thor_id], "", pivots[thor_id], yaw, box, False))
    added_later = [m for m in spare.values() if m.category not in layout.categories]
    kept = [m for m in added_later if m.category in ("Stool", "ShelvingUnit", "Sink", "Bathtub")]
    return [*matched, *(m for m in spare.values() if m.category in layout.categories), *kept]


def _front(m: Measured, others: Array, reachable: Array, stance: Array | None) -> Array:
    """Which of the room's four directions it faces: its own rotation is often wrong."""
    box = around(m.corners)
    traits, size = catalogue()[m.category].traits, box[1] - box[0]

    def score(rotation: Array) -> float:
        ahead, depth, width = rotation[:, 0], abs(rotation[:, 0] @ size), abs(rotation[:, 1] @ size)
        face = box.mean(axis=0) + ahead * depth / 2
        total = 0.3 * float(ahead @ m.rotation[:, 0])
        total -= float(np.linalg.norm(reachable - (face + ahead * 0.6)[:2], axis=1).min()) * 1.5
        if m.category == "Bed":
            return total + 9.0 * (depth > width)
        if "hung" in traits or m.category == "Shelf":
            return total + (3.0 if "hung" in traits else 1.0) * (depth < width)
        doorstep = grown(
            around(np.array([face + ahead * 0.06, face + ahead * 0.2])), tuple(size * 0.25 * (1 - abs(ahead)))
        )
        total -= 1.5 * overlapping(doorstep, others).any()
        if m.category == "Cabinet":  # its pivot is its hinge
            total += 1.5 * (abs((m.pivot - face) @ ahead) < 0.06)
        if stance is not None:
            total += 0.7 * float(np.tanh(3 * (stance - face[:2]) @ ahead[:2]))
        return total

    return max(_QUARTERS, key=score)


def _thing(m: Measured, rotation: Array, style: Style) -> Thing:
    local = around(m.corners @ rotation)
    if m.category == "Shelf":  # measured as the space above its board
        board = m.pivot[2] if abs(m.pivot[2] - local[0, 2]) < 0.05 else local[0, 2]
        local[:, 2] = board - 0.02, board
        local = grown(local, tuple(np.maximum(0.22 - np.ptp(local, axis=0), 0) * (0.5, 0.5, 0)))
    elif m.category == "CounterTop":
        local[0, 2] = local[1, 2] - 0.04
    elif m.category == "Desk":  # some are measured by their top alone
        local[0, 2] = min(local[0, 2], local[1, 2] - 0.75)
    elif m.category == "Faucet":  # and some taps with their pipes
        local = np.clip(local, m.pivot @ rotation - 0.35, m.pivot @ rotation + 0.45)
    elif m.category == "BathtubBasin":
        local = grown(local, (0.06, 0.06, 0.0))
    elif m.category == "SinkBasin":
        local = grown(local, (0.035, 0.035, 0.0))
    elif m.category == "Cabinet":
        local[0, 0] = min(local[0, 0], local[1, 0] - 0.25)  # some are measured by their door alone
    return Thing.make(
        m.id, m.category, rotation @ local.mean(axis=0), rotation, local[1] - local[0], style, m.asset
    )


def _hang_door(thing: Thing, pivot: Array, stance: Array | None) -> None:
    """ALFRED opened it from `stance`, so its door swings clear of there."""
    side = thing.local(pivot)[1] / thing.size[1]
    choices = [Hinge.RIGHT, Hinge.LEFT] if side > 0.25 else [Hinge.LEFT, Hinge.RIGHT]
    if thing.category == "Microwave":
        choices = [Hinge.LEFT]
    elif thing.category == "Cabinet":
        choices[1:] = [Hinge.BOTH, choices[1]] if abs(side) > 0.25 else [choices[1], Hinge.BOTH]
    else:
        choices.append(Hinge.BOTH)
    for thing.hinge in choices:
        if stance is None or not would_hit(thing, stance):
            return


def fixed_things(room: tuple[Measured, ...], layout: Layout, reachable: Array, style: Style) -> list[Thing]:
    known = [m for m in room if m.category in catalogue() and m.category != "Floor"]
    measured = _as_in_alfred([m for m in known if "portable" not in catalogue()[m.category].traits], layout)
    cases = np.array([around(m.corners) for m in measured])
    is_case = np.array([bool(catalogue()[m.category].traits & {"door", "slides"}) for m in measured])
    things = []
    for index, m in enumerate(measured):
        stance = (
            from_thor([layout.stances[m.id][0], 0, layout.stances[m.id][1]])[:2]
            if m.id in layout.stances
            else None
        )
        traits = catalogue()[m.category].traits
        yaw = np.arctan2(m.rotation[1, 0], m.rotation[0, 0])
        nearest_quarter = round(yaw / (np.pi / 2))
        if m.is_oriented and m.rotation[2, 2] > 0.95 and abs(yaw - nearest_quarter * np.pi / 2) > 0.06:
            rotation = about_z(yaw)
        elif "hung" in traits or m.category in ("Bed", "Cabinet", "Drawer", "Shelf"):
            rotation = _front(m, cases[is_case & (np.arange(len(measured)) != index)], reachable, stance)
        else:
            rotation = _QUARTERS[nearest_quarter % 4]
        thing = _thing(m, rotation, style)
        if {"hung", "scenery"} <= traits and thing.size[:2].min() > 0.45:
            continue  # it hangs on a slanting wall, so its box is mostly air
        if "door" in traits:
            _hang_door(thing, m.pivot, stance)
        things.append(thing)
    return things
