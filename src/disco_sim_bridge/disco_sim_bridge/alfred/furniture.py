"""A room's fixed things: their boxes, which way they face, and how their doors hang."""

from dataclasses import replace

import numpy as np

from disco_core.geometry import Array, around
from disco_sim_bridge.alfred.dataset import Layout
from disco_sim_bridge.alfred.measurements import Measured, from_thor
from disco_sim_bridge.alfred.versions import as_in_alfred
from disco_sim_bridge.embedded.carve import grown, overlapping
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.containers import Hinge
from disco_sim_bridge.embedded.doors import room_left
from disco_sim_bridge.embedded.looks import Style
from disco_sim_bridge.embedded.solids import about_z
from disco_sim_bridge.embedded.thing import Thing

_QUARTERS = [about_z(quarter * np.pi / 2).round() for quarter in range(4)]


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
        stem = m.pivot @ rotation
        local = np.clip(local, stem - 0.35, stem + 0.45)
        if local[0, 1] < stem[1] < local[1, 1]:  # a handle on one side makes the box lopsided
            local[:, 1] = stem[1] + np.array([-1, 1]) * np.abs(local[:, 1] - stem[1]).max()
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
    """ALFRED opened it from `stance`, so its door ends up clear of there."""
    by_pivot = thing.local(pivot)[1] / thing.size[1] > 0.25
    choices = [Hinge.RIGHT, Hinge.LEFT] if by_pivot else [Hinge.LEFT, Hinge.RIGHT]
    if thing.category != "Microwave":
        choices.insert(0 if thing.category == "Cabinet" and thing.size[1] > 0.7 else 2, Hinge.BOTH)
    if stance is not None:
        choices.sort(key=lambda hinge: -min(room_left(replace(thing, hinge=hinge), stance), 0.0))
    thing.hinge = choices[0]


def _towards_basin(tap: Measured, room: list[Measured]) -> Array:
    basins = [m.corners.mean(axis=0) - tap.corners.mean(axis=0) for m in room if "Basin" in m.category]
    offset = min(basins, key=lambda offset: float(np.linalg.norm(offset)), default=np.zeros(3))
    return max(_QUARTERS, key=lambda turn: float(turn[:, 0] @ (offset + 0.08 * tap.rotation[:, 0])))


def fixed_things(room: tuple[Measured, ...], layout: Layout, reachable: Array, style: Style) -> list[Thing]:
    known = [m for m in room if m.category in catalogue() and m.category != "Floor"]
    measured = as_in_alfred([m for m in known if "portable" not in catalogue()[m.category].traits], layout)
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
        elif m.category == "Faucet":
            rotation = _towards_basin(m, measured)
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
