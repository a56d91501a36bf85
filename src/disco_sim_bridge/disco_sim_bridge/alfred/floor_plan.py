"""Walls and the outlines of furniture, from where ALFRED's layout says that the agent can stand.

The layout is about a cell smaller than the true floor, and a box around an L-shaped counter covers
floor too. So the layout only says what to cut away; the body then collides with what is left.
"""

import cv2
import numpy as np

from disco_core.geometry import CELL, Array
from disco_sim_bridge.embedded.carve import around, grown, merge_cells
from disco_sim_bridge.embedded.collide import between, clearances
from disco_sim_bridge.embedded.joinery import swept
from disco_sim_bridge.embedded.scene import BODY_HEIGHTS, BODY_RADIUS, CEILING
from disco_sim_bridge.embedded.thing import Thing

PIXEL = 0.025  # metres
_SURELY_FREE = BODY_RADIUS + PIXEL
_LIKELY_FREE = _SURELY_FREE + CELL


class FloorPlan:
    """Masks over the room, seen from above."""

    def __init__(self, reachable: Array, things: list[Thing]) -> None:
        self.reachable = reachable
        extent = around(np.concatenate([reachable, *(thing.box[:, :2] for thing in things)]))
        self.origin = np.floor(extent[0] - 1)
        self.shape = tuple(np.ceil((extent[1] + 1 - self.origin) / PIXEL).astype(int))
        self.sure, self.likely = (
            self.mask(np.stack([reachable - margin, reachable + margin], axis=1))
            for margin in (_SURELY_FREE, _LIKELY_FREE)
        )

    def mask(self, boxes: Array | list[Array]) -> Array:
        painted = np.zeros(self.shape, bool)
        if len(boxes):
            pixels = np.rint((np.array(boxes)[..., :2] - self.origin) / PIXEL).astype(int)
            for (i0, j0), (i1, j1) in np.maximum(pixels, 0).tolist():
                painted[i0:i1, j0:j1] = True
        return painted

    def boxes(self, mask: Array, top: float) -> list[Array]:
        xs, ys = (self.origin[axis] + PIXEL * np.arange(self.shape[axis] + 1) for axis in range(2))
        return list(merge_cells(mask[..., None].copy(), xs, ys, np.array([-1.0, top])))

    def clearance(self, prisms: Array) -> float:
        return float(clearances(between(prisms, *BODY_HEIGHTS), self.reachable).min())


def _morph(mask: Array, operation: int, metres: float) -> Array:
    side = round(metres / PIXEL) | 1
    kernel = np.ones((side, side), np.uint8)
    return cv2.morphologyEx(mask.view(np.uint8), operation, kernel, borderValue=0).view(bool)


def _doorsteps(furniture: list[Thing]) -> list[Array]:
    """The floor in front of low doors and drawers, which no counter covers."""
    steps = []
    for thing in furniture:
        if thing.encloses and thing.is_square and thing.box[0, 2] < 0.8:
            ahead = thing.rotation[:, 0]
            steps.append(swept(thing.box, ahead * 0.4) + ahead * (thing.size[0] + 0.02))
    return steps


def clear_the_floor(plan: FloorPlan, furniture: list[Thing], standing: Array) -> list[Thing]:
    """Cuts or shrinks furniture that covers known floor. `standing` is what the furniture must still hold up."""
    inserts = [t.box for t in furniture if t.encloses or t.traits & {"basin", "sits"} or t.category == "Sink"]
    held_up = plan.mask([*inserts, *(grown(box, 0.03) for box in standing)])
    held_up = _morph(held_up, cv2.MORPH_CLOSE, 0.7)
    open_floor = plan.sure | ((plan.likely | plan.mask(_doorsteps(furniture))) & ~held_up)
    generous = plan.boxes(_morph(open_floor, cv2.MORPH_CLOSE, 0.2), BODY_HEIGHTS[1] + 0.5)
    tight = plan.boxes(plan.sure, BODY_HEIGHTS[1] + 0.5)
    kept = []
    for thing in furniture:
        clearance = plan.clearance(thing.prism[None])
        if clearance < BODY_RADIUS and thing.is_square and not (thing.encloses or thing.traits & {"switch", "sits"}):
            is_irregular = clearance < 0.1 and thing.size[:2].max() > 0.9
            thing.cuts += generous if is_irregular else tight
        elif clearance < BODY_RADIUS:
            _shrink(plan, thing)
        thing.changed()
        if clearance >= BODY_RADIUS or "scenery" not in thing.traits or plan.clearance(thing.solids["prism"]) >= BODY_RADIUS:
            kept.append(thing)
    return kept


def _shrink(plan: FloorPlan, thing: Thing) -> None:
    """Moves its sides in, a little at a time, until the body can pass."""
    for _ in range(12):
        thing.changed()
        if plan.clearance(thing.solids["prism"]) >= BODY_RADIUS:
            return
        local = thing.local(np.column_stack([plan.reachable, np.zeros(len(plan.reachable))]))[:, :2]
        beyond = np.abs(local) - thing.size[:2] / 2
        nearest = np.linalg.norm(np.maximum(beyond, 0), axis=1).argmin()
        axis = beyond[nearest].argmax()
        step = thing.size[axis] * 0.06
        thing.size[axis] -= step
        thing.centre -= thing.rotation[:, axis] * np.sign(local[nearest, axis]) * step / 2


def open_space(plan: FloorPlan, things: list[Thing]) -> tuple[Array, list[Array]]:
    """The room's bounds, and boxes that cover all of it that is not wall."""
    hung = [thing for thing in things if "hung" in thing.traits and thing.is_square]
    footprints = [thing.box for thing in things if thing.category not in ("Window", "Blinds", "Curtains")]
    occupied = plan.mask(footprints) | plan.sure
    approaches = []
    for box in footprints:  # nothing is walled in
        nearest = plan.reachable[np.linalg.norm(plan.reachable - box.mean(axis=0)[:2], axis=1).argmin()]
        approaches.append(around(np.array([*box[:, :2], nearest])))
    inside = _morph(occupied | plan.likely | plan.mask(approaches), cv2.MORPH_CLOSE, 1.2)
    behind = []
    for thing in hung:
        back = -thing.rotation[:, 0]
        sideways = tuple(np.abs(thing.rotation[:, 1]) * 0.3)
        behind.append(grown(swept(thing.box, back * 0.4) + back * (thing.size[0] * 0.8), sideways))
    inside &= ~_morph(plan.mask(behind) & ~occupied, cv2.MORPH_OPEN, 0.1) | plan.likely
    boxes = plan.boxes(inside, CEILING + 1)
    room = around(np.concatenate(boxes))
    room[:, 2] = 0, CEILING
    return room, boxes
