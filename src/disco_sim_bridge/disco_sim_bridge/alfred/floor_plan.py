"""Walls and the outlines of furniture, from where ALFRED's layout says that the agent can stand.

The layout is about a cell smaller than the true floor, and a box around an L-shaped counter covers
floor too. So the layout only says what to cut away; the body then collides with what is left.
"""

import cv2
import numpy as np

from disco_core.geometry import CELL, Array, around
from disco_sim_bridge.alfred.rules import BODY_RADIUS
from disco_sim_bridge.embedded.carve import grown, merge_cells
from disco_sim_bridge.embedded.collide import between, clearances
from disco_sim_bridge.embedded.joinery import swept
from disco_sim_bridge.embedded.scene import BODY_HEIGHTS, CEILING
from disco_sim_bridge.embedded.thing import Thing

PIXEL = 0.025  # metres
_SURELY_FREE = BODY_RADIUS + PIXEL
_LIKELY_FREE = _SURELY_FREE + CELL
_LOOSE = ("Chair", "Faucet", "Stool", "ShowerGlass", "ShowerCurtain")  # often moved, or loosely measured


class FloorPlan:
    """Masks over the room, seen from above."""

    def __init__(self, reachable: Array, things: list[Thing]) -> None:
        self.reachable = reachable
        extent = around(np.concatenate([reachable, *(thing.box[:, :2] for thing in things)]))
        self.origin = np.floor(extent[0] - 1)
        self.shape = tuple(np.ceil((extent[1] + 1 - self.origin) / PIXEL).astype(int))
        self.sure = self.mask(_squares(reachable, _SURELY_FREE))
        self.likely = self.mask(_squares(reachable, _LIKELY_FREE))
        halves = np.mgrid[-2:3, -2:3].reshape(2, -1).T  # a move passes through the point between two cells
        steps = CELL / 2 * halves[(halves % 2 == 0).any(axis=1)]
        self.beside = np.unique((reachable[:, None] + steps).reshape(-1, 2), axis=0)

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

    def must_clear(self, thing: Thing) -> Array:
        """The layout's places, and those beside them that it only just blocks: boxes are generous."""
        gaps = clearances(between(thing.solids["prism"], *BODY_HEIGHTS), self.beside)
        if thing.category in _LOOSE:
            doubt = 0.15
        elif thing.cuts or thing.category == "Fridge":  # a guessed outline, or a box around long handles
            doubt = 0.11
        else:
            doubt = 0.02 if thing.encloses or thing.category in ("Sink", "SinkBasin") else 0.06
        return np.concatenate(
            [self.reachable, self.beside[(gaps > BODY_RADIUS - doubt) & (gaps < BODY_RADIUS)]]
        )


def _clearance(prisms: Array, places: Array) -> float:
    return float(clearances(between(prisms, *BODY_HEIGHTS), places).min())


def _squares(places: Array, half: float) -> Array:
    return np.stack([places - half, places + half], axis=1)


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
    """Cuts or shrinks furniture that covers known floor. It must still hold up the `standing` boxes."""
    inserts = [t.box for t in furniture if t.encloses or t.traits & {"basin", "sits"} or t.category == "Sink"]
    held_up = plan.mask([*inserts, *(grown(box, 0.03) for box in standing)])
    held_up = _morph(held_up, cv2.MORPH_CLOSE, 0.7)
    open_floor = plan.sure | ((plan.likely | plan.mask(_doorsteps(furniture))) & ~held_up)
    generous = plan.boxes(_morph(open_floor, cv2.MORPH_CLOSE, 0.2), BODY_HEIGHTS[1] + 0.5)
    kept = []
    for thing in furniture:
        if _clearance(thing.prism[None], plan.beside) < BODY_RADIUS:
            is_carved = thing.is_square and not thing.encloses
            is_carved &= "portable" not in thing.traits
            is_carved &= thing.size[:2].max() > 0.9 or thing.category.startswith("Counter")
            if is_carved and _clearance(thing.prism[None], plan.reachable) < 0.1:  # it is no box
                thing.cuts += generous
                thing.changed()
            places = plan.must_clear(thing)
            if is_carved:
                thing.cuts += plan.boxes(plan.mask(_squares(places, _SURELY_FREE)), BODY_HEIGHTS[1] + 0.5)
                thing.changed()
            elif not _give_way(thing, places) and "scenery" in thing.traits:
                continue
        kept.append(thing)
    return kept


def _give_way(thing: Thing, places: Array) -> bool:
    """Moves its nearest side in, a centimetre at a time; says whether a body then fits at every place."""
    for _ in range(20):
        gaps = clearances(between(thing.solids["prism"], *BODY_HEIGHTS), places)
        if gaps.min() >= BODY_RADIUS:
            return True
        nearest = thing.local(np.append(places[gaps.argmin()], thing.centre[2]))
        axis = np.where(np.abs(thing.rotation[2]) < 0.7, np.abs(nearest) - thing.size / 2, -9).argmax()
        narrowing = 0.01 * (thing.size[axis] > 0.3 and thing.category not in _LOOSE)
        thing.size[axis] -= narrowing
        thing.centre[:2] -= thing.rotation[:2, axis] * np.sign(nearest[axis]) * (0.01 - narrowing / 2)
        thing.changed()
    return False


def open_space(plan: FloorPlan, things: list[Thing], floor: Array) -> tuple[Array, list[Array]]:
    """The room's bounds, and boxes that cover all of it that is not wall."""
    footprints = [thing.box for thing in things if thing.category not in ("Window", "Blinds", "Curtains")]
    occupied = plan.mask(footprints) | plan.sure
    approaches = []
    for box in footprints:  # nothing is walled in
        nearest = plan.reachable[np.linalg.norm(plan.reachable - box.mean(axis=0)[:2], axis=1).argmin()]
        approaches.append(around(np.array([*box, (*nearest, 0.0)])))
    behind = []
    for thing in things:
        if thing.is_square and ("hung" in thing.traits or thing.category == "Shelf"):
            ahead, sideways = thing.rotation[:, 0], np.abs(thing.rotation[:, 1])
            approaches.append(grown(swept(thing.box, ahead * 0.5), tuple(sideways * 0.4)))
            if "hung" in thing.traits:
                behind.append(
                    grown(swept(thing.box, -ahead * 0.4) - ahead * thing.size[0] * 0.8, tuple(sideways * 0.4))
                )
    # The layout leaves out narrow passages, such as the one behind a row of chairs.
    passages = plan.mask(
        [grown(thing.box, 0.65) for thing in things if thing.category == "Chair"]
    ) & plan.mask([floor])
    inside = _morph(occupied | plan.likely | passages | plan.mask(approaches), cv2.MORPH_CLOSE, 1.2)
    inside &= ~_morph(plan.mask(behind) & ~occupied, cv2.MORPH_OPEN, 0.1) | plan.likely
    boxes = plan.boxes(inside, CEILING + 1)
    room = around(np.concatenate(boxes))
    room[:, 2] = 0, CEILING
    return room, boxes
