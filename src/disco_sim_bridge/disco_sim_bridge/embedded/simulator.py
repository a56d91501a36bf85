"""ALFRED's twelve actions on a scene."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import ndimage

from disco_core.commands import Touch
from disco_core.geometry import CELL, Array, Pose
from disco_core.vocabulary import SLICED
from disco_sim_bridge.alfred.rules import (
    BODY_RADIUS,
    INTRINSICS,
    PITCHES,
    REACH,
    Motion,
    camera_at,
    destination,
)
from disco_sim_bridge.embedded.camera import nearest_points, render
from disco_sim_bridge.embedded.collide import clearances
from disco_sim_bridge.embedded.containers import slide
from disco_sim_bridge.embedded.doors import would_hit
from disco_sim_bridge.embedded.hand import grip, held_collides
from disco_sim_bridge.embedded.placement import Placement, find_place
from disco_sim_bridge.embedded.scene import Scene
from disco_sim_bridge.embedded.thing import Thing
from disco_sim_bridge.embedded.variety import distort
from disco_sim_bridge.engines import EMBEDDED, EMBEDDED_VERSION
from disco_sim_bridge.simulator import Object, View

SLICES = 6
_NEEDS = {
    Touch.PICK_UP: ({"portable"}, "picked up"),
    Touch.PUT: ({"receptacle"}, "given things to hold"),
    Touch.OPEN: ({"door", "slides", "lid"}, "opened"),
    Touch.CLOSE: ({"door", "slides", "lid"}, "closed"),
    Touch.TOGGLE_ON: ({"switch"}, "switched"),
    Touch.TOGGLE_OFF: ({"switch"}, "switched"),
    Touch.SLICE: ({"sliceable"}, "sliced"),
}


def possible_touches(things: Sequence[Object]) -> set[tuple[Touch, int]]:
    """By their traits alone, whether or not they can be found or reached."""
    return {
        (verb, n) for n, it in enumerate(things) for verb, (traits, _) in _NEEDS.items() if traits & it.traits
    }


class EmbeddedSimulator:
    name = EMBEDDED
    version: int | str = EMBEDDED_VERSION
    intrinsics = INTRINSICS

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.pose, self.pitch = scene.start, scene.start_pitch
        self._frames = 0

    @property
    def objects(self) -> Sequence[Thing]:
        return self.scene.things

    @property
    def held(self) -> Thing | None:
        return self.scene.held

    @cached_property
    def view(self) -> View:
        if self.held:
            self.scene.move(self.held, *self._grip(self.held))
        noise = np.random.default_rng([self.scene.seed, self._frames])
        return render(self.scene, self._camera(), self.intrinsics, noise)

    def _camera(self) -> Array:
        return camera_at(self.pose, self.pitch)

    def _grip(self, held: Thing) -> Placement:
        return grip(held, self.pose, self.pitch)

    def wait(self) -> None:
        self._frames += 1
        for name in ("view", "_distances"):
            self.__dict__.pop(name, None)

    def rinse(self, basin: int) -> None:
        """Dirt is not drawn."""

    def teleport(self, pose: Pose, pitch: int) -> None:
        self.pose, self.pitch = pose, pitch
        self.wait()

    def vary(self, rng: np.random.Generator) -> None:
        self.scene.changed()
        len(self.floor)  # from the true shapes
        distort(self.scene, rng)

    def has_room(self, pose: Pose, pitch: int) -> bool:
        return not held_collides(self.scene, pose, pitch)

    def is_shut_away(self, index: int) -> bool:
        return self.scene.is_shut_away(self.objects[index])

    def is_visible(self, index: int) -> bool:
        return bool(self._distances[index + 1] <= REACH)

    @cached_property
    def _distances(self) -> Array:
        return nearest_points(self.view, self.intrinsics, len(self.objects))

    def contents(self, index: int) -> list[int]:
        """What lies on a plate is also in the fridge around the plate, but not on the table under it."""
        holder = self.objects[index]
        deep = holder.encloses or "basin" in holder.traits
        return [
            number
            for number, thing in enumerate(self.objects)
            if not thing.is_gone and (thing.parent is holder or (deep and holder in thing.ancestors()))
        ]

    @cached_property
    def floor(self) -> tuple[Array, Array]:
        start = np.array(self.scene.start[:2])
        first, last = np.rint((self.scene.room[:, :2] - start) / CELL).astype(int)
        places = start + CELL * np.moveaxis(np.mgrid[first[0] : last[0] + 1, first[1] : last[1] + 1], 0, -1)
        free = (
            clearances(self.scene.obstacles, places.reshape(-1, 2)).reshape(places.shape[:2]) >= BODY_RADIUS
        )
        here = tuple(np.rint((self.pose[:2] - start) / CELL).astype(int) - first)
        free[here] = True
        regions, _ = ndimage.label(free)
        return places, regions == regions[here]

    def move(self, motion: Motion) -> str:
        pose, pitch = destination(self.pose, self.pitch, motion)
        problem = self._motion_problem(motion)
        self.teleport(*((self.pose, self.pitch) if problem else (pose, round(pitch))))
        return problem

    def _motion_problem(self, motion: Motion) -> str:
        path = [destination(self.pose, self.pitch, motion, share) for share in (0.5, 1.0)]
        if path[-1][1] not in PITCHES:
            return "the camera tilts no further"
        if motion == Motion.AHEAD:
            places = np.array([pose[:2] for pose, _ in path])
            if clearances(self.scene.obstacles, places).min() < BODY_RADIUS:
                return "the body would collide"
        # A thing that was picked up in a tight place may be drawn out of it.
        if held_collides(self.scene, *path[-1]) and not held_collides(self.scene, self.pose, self.pitch):
            return "the held object would collide"
        return ""

    def touch(self, verb: Touch, index: int) -> str:
        problem = self.touch_problem(verb, index)
        if not problem:
            self.apply(verb, index)
        self.wait()
        return problem

    def touch_problem(self, verb: Touch, index: int) -> str:
        thing = self.objects[index]
        traits, deed = _NEEDS[verb]
        if not traits & thing.traits or thing is self.held:
            return f"a {thing.category} cannot be {deed}"
        if not self.is_visible(index):
            return "it is out of sight or reach"
        match verb:
            case Touch.PICK_UP if self.held:
                return "the hand is full"
            case Touch.PUT if not self.held:
                return "the hand is empty"
            case Touch.PUT if (thing.encloses or "lid" in thing.traits) and not thing.is_open:
                return "it is closed"
            case Touch.PUT if self._place_for_held(thing) is None:
                return "there is no room"
            case Touch.OPEN | Touch.CLOSE if thing.is_open == (verb == Touch.OPEN):
                return "it already is"
            case Touch.OPEN if thing.is_on:
                return "it is running"
            case Touch.OPEN if would_hit(thing, np.array(self.pose[:2])):
                return "the door would hit the body"
            case Touch.TOGGLE_ON | Touch.TOGGLE_OFF if thing.is_on == (verb == Touch.TOGGLE_ON):
                return "it already is"
            case Touch.TOGGLE_ON if thing.is_open:
                return "it is open"
        return ""

    def apply(self, verb: Touch, index: int) -> None:
        """A thing for which there is no room lands in the middle."""
        thing = self.objects[index]
        match verb:
            case Touch.PICK_UP:
                thing.parent, self.scene.held = None, thing
            case Touch.PUT if self.held:
                self.scene.move(self.held, *(self._place_for_held(thing) or (thing.centre, np.eye(3))))
                self.held.parent, self.scene.held = thing, None
            case Touch.OPEN | Touch.CLOSE:
                self._set_open(thing, verb == Touch.OPEN)
            case Touch.TOGGLE_ON | Touch.TOGGLE_OFF:
                thing.is_on = verb == Touch.TOGGLE_ON
            case Touch.SLICE:
                self._slice(thing)
        thing.changed()
        self.scene.changed()
        self.__dict__.pop("floor", None)

    def _distance(self, points: Array) -> Array:
        return np.hypot(points[:, 0] - self.pose.x, points[:, 1] - self.pose.y)

    def _place_for_held(self, receptacle: Thing) -> Placement | None:
        held, view, k = self.held, self.view, self.intrinsics
        assert held

        def cost(centres: Array) -> Array:
            """The nearest spot, and one in plain view before any other."""
            rows, columns, depth = self.intrinsics.project(centres, view.camera)
            clear = view.depth[rows, columns] > depth - 0.02
            margin = np.minimum(np.minimum(rows, columns), np.minimum(k.height - rows, k.width - columns))
            return self._distance(centres) + 10.0 * ~clear + 1.0 * (margin < 15)

        return find_place(self.scene, held, receptacle, self.pose.yaw, cost)

    def _set_open(self, thing: Thing, is_open: bool) -> None:
        if "slides" in thing.traits and is_open != thing.is_open:
            shift = thing.rotation[:, 0] * slide(thing.size) * (1 if is_open else -1)
            for inside in self.objects:
                if inside.parent is thing:
                    self.scene.move(inside, inside.centre + shift, inside.rotation)
        thing.is_open = is_open

    def _slice(self, whole: Thing) -> None:
        """The slices stand side by side where it was."""
        along = int(np.argmax(whole.size * (np.abs(whole.rotation[2]) < 0.7)))
        axes = [(along + 1) % 3, (along + 2) % 3, along]
        whole.is_gone = True
        for number in range(SLICES):
            offset = (number + 0.5) / SLICES - 0.5
            girth = np.sqrt(1 - 2.5 * offset**2)
            self.scene.things.append(
                Thing(
                    f"{whole.id}|{whole.category}{SLICED}_{number + 1}",
                    whole.category + SLICED,
                    whole.centre + whole.rotation[:, along] * whole.size[along] * offset,
                    whole.rotation[:, axes],
                    whole.size[axes] * (girth, girth, 0.75 / SLICES),
                    whole.look,
                    parent=whole.parent,
                )
            )
