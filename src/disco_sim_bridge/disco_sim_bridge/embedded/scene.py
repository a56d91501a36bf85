"""A room and everything in it, in metres with z up and the floor at 0."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from disco_core.geometry import Array, Pose
from disco_sim_bridge.embedded.collide import between
from disco_sim_bridge.embedded.looks import textures
from disco_sim_bridge.embedded.solids import SOLID
from disco_sim_bridge.embedded.thing import Thing

BODY_HEIGHTS = (0.04, 1.75)  # it rolls over a cloth, and passes under a high shelf
CEILING = 2.6


@dataclass(eq=False)
class Scene:
    things: list[Thing]
    room: Array  # the box inside the outer walls
    start: Pose
    start_pitch: int  # degrees down
    light: Array
    seed: int  # of the camera's noise
    held: Thing | None = None
    textures: Array = field(default_factory=textures, repr=False)

    def with_contents(self, thing: Thing) -> list[Thing]:
        return [thing, *(other for other in self.things if other.parent and thing in other.ancestors())]

    def move(self, thing: Thing, centre: Array, rotation: Array) -> None:
        """Carries its contents along."""
        origin, turn = thing.centre, rotation @ thing.rotation.T
        for moved in self.with_contents(thing):
            moved.centre, moved.rotation = centre + turn @ (moved.centre - origin), turn @ moved.rotation
            moved.changed()
        thing.rotation = rotation  # exactly, or its rounding error would treble with each move

    def changed(self) -> None:
        for name in ("standing", "obstacles"):
            self.__dict__.pop(name, None)

    def solids_of(self, things: list[Thing]) -> Array:
        numbers = {thing: number for number, thing in enumerate(self.things)}
        pieces = [thing.solids for thing in things]
        # Far quicker than concatenating records.
        solids = np.frombuffer(bytearray().join(piece.data for piece in pieces), SOLID)
        solids["owner"] = np.repeat([numbers[thing] for thing in things], [len(piece) for piece in pieces])
        return solids

    def is_shut_away(self, thing: Thing) -> bool:
        return any(holder.encloses and not holder.is_open for holder in thing.ancestors())

    @cached_property
    def standing(self) -> Array:
        """The solids of all that is in the open and not in the hand."""
        carried = self.with_contents(self.held) if self.held else []
        return self.solids_of(
            [
                thing
                for thing in self.things
                if not (thing.is_gone or thing in carried or self.is_shut_away(thing))
            ]
        )

    @cached_property
    def obstacles(self) -> Array:
        """The prisms that the body can hit."""
        return between(self.standing["prism"], *BODY_HEIGHTS)
