"""Makes furniture into a fitted room: bodies under counters, and holes for what is set into them."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from disco_core.geometry import Array, around
from disco_sim_bridge.embedded.carve import grown, overlapping
from disco_sim_bridge.embedded.looks import Style
from disco_sim_bridge.embedded.scene import CEILING
from disco_sim_bridge.embedded.thing import Thing

_COUNTERS = ("CounterTop", "CounterBody")


def shell(room: Array, open_space: list[Array], style: Style) -> list[Thing]:
    """Floor, ceiling, and wall wherever there is no open space."""
    outer = grown(room, (0.3, 0.3, 0.0))
    floor, ceiling = outer.copy(), outer.copy()
    floor[:, 2], ceiling[:, 2] = (-0.1, 0.0), (CEILING, CEILING + 0.1)
    wall = Thing.filling(outer, "Wall", style)
    wall.cuts = open_space
    return [Thing.filling(floor, "Floor", style), Thing.filling(ceiling, "Ceiling", style), wall]


def down_to_floor(box: Array) -> Array:
    return np.array([[*box[0, :2], 0.0], [*box[1, :2], box[0, 2]]])


def swept(box: Array, offset: Array) -> Array:
    return around(np.concatenate([box, box + offset]))


def _stoves(furniture: list[Thing], style: Style) -> list[Thing]:
    burners = np.array([thing.box for thing in furniture if thing.category == "StoveBurner"]).reshape(
        -1, 2, 3
    )
    if not len(burners):
        return []
    count, group = connected_components(np.array([overlapping(grown(box, 0.3), burners) for box in burners]))
    hobs = [around(burners[group == number].reshape(-1, 3)) for number in range(count)]
    return [Thing.filling(down_to_floor(grown(hob, (0.07, 0.07, -0.002))), "Stove", style) for hob in hobs]


def add_bodies(furniture: list[Thing], style: Style) -> list[Thing]:
    """The furniture, and whatever must stand under it."""
    counters = [thing for thing in furniture if thing.category == "CounterTop"]
    bodies = [
        Thing.filling(grown(down_to_floor(top.box), (-0.02, -0.02, 0)), "CounterBody", style)
        for top in counters
    ]
    tops = np.array([top.box for top in counters]).reshape(-1, 2, 3)
    for sink in furniture:
        if (
            sink.category == "Sink"
            and sink.box[0, 2] > 0.2
            and not overlapping(grown(sink.box, 0.1), tops).any()
        ):
            narrower = -np.append(np.ptp(sink.box, axis=0)[:2] * 0.3, 0)
            bodies.append(Thing.filling(grown(down_to_floor(sink.box), tuple(narrower)), "Sink", style))
    return [*furniture, *bodies, *_stoves(furniture, style)]


def _hole(insert: Thing, host: Thing) -> Array | None:
    """What `host` must leave empty for `insert`."""
    box, up = insert.box, np.array([0.0, 0.0, 0.45])
    is_case = not (
        host.encloses or host.traits & {"basin", "switch", "hung", "sits"} or host.category == "Shelf"
    )
    if "basin" in insert.traits and insert.category != "GarbageCan":
        return swept(box, up) if is_case or host.encloses else None
    if host.category == "Cabinet" and insert.category in ("Drawer", "Microwave"):
        is_case = bool(overlapping(box, host.box[None], 0.05)[0])
    if not is_case or insert.category in _COUNTERS:
        return None
    if insert.category == "Sink":
        sunken = host.category == "CounterTop" and box[1, 2] < host.box[1, 2] - 0.04
        return swept(box, up) if host.category in _COUNTERS and not sunken else None
    if insert.encloses or insert.category == "Shelf":
        if insert.category == "Shelf":
            box = swept(box, np.array([0.0, 0.0, 0.22]))
        hole = swept(box, insert.rotation[:, 0] * 0.5)
        top = host.centre[2] + host.levels[0] if host.levels else host.box[1, 2]
        if (
            "receptacle" in host.traits
            and not host.encloses
            and insert.category != "Fridge"
            and box[0, 2] < top
        ):
            hole[1, 2] = min(hole[1, 2], top - 0.02)  # it is under the host's top, not through it
        elif host.category == "Sink":
            hole[1, 2] = min(hole[1, 2], top - 0.2)
        return hole if hole[1, 2] > hole[0, 2] + 0.01 else None
    if host.category == "Bed" and insert.category in ("Desk", "Dresser") and host.size[2] > 1.5:  # a loft bed
        return swept(grown(box, (0.3, 0.3, 0.0)), up * 1.3)
    if host.category in _COUNTERS and box[0, 2] < 0.1:
        if insert.category == "Stove":
            return swept(box, up / 9)
        return swept(grown(box, (0.04, 0.04, 0.0)), up * 2 * ("receptacle" in insert.traits))
    return None


def fit_together(furniture: list[Thing]) -> None:
    boxes = np.array([thing.box for thing in furniture]).reshape(-1, 2, 3)
    for insert, box in zip(furniture, boxes, strict=True):
        for index in np.flatnonzero(overlapping(grown(box, 0.45), boxes)):
            host = furniture[index]
            if host is not insert and (hole := _hole(insert, host)) is not None:
                host.cuts.append(hole)
    for thing in furniture:
        thing.changed()
