"""One object in a scene."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from disco_core.geometry import Array
from disco_sim_bridge.embedded import containers
from disco_sim_bridge.embedded.carve import overlapping, subtract
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.containers import Hinge
from disco_sim_bridge.embedded.looks import Look, Style
from disco_sim_bridge.embedded.solids import Form, Part, posed, prism_around


@dataclass(eq=False)
class Thing:
    id: str
    category: str
    centre: Array
    rotation: Array  # columns: its front, its left and its up
    size: Array
    look: Look
    is_open: bool = False
    is_on: bool = False
    is_gone: bool = False  # it has been sliced
    parent: "Thing | None" = field(default=None, repr=False)
    hinge: Hinge = Hinge.LEFT
    levels: tuple[float, ...] = ()  # heights above its centre where things rest, if known
    cuts: list[Array] = field(default_factory=list, repr=False)  # boxes of the world that it leaves empty

    @staticmethod
    def make(
        id: str, category: str, centre: Array, rotation: Array, size: Array, style: Style, model: str = ""
    ) -> "Thing":
        """Things of one model differ only in tint, and so does all the joinery of a room."""
        entry = catalogue()[category]
        key = "joinery" if entry.palette == "joinery" else model or category
        look = style.look(key, id, entry.palette, small="portable" in entry.traits)
        size = np.maximum(size, 0.004)  # a card must stay clear of the table under it
        return Thing(
            id, category, np.array(centre, float), rotation, size, look, is_open="lid" in entry.traits
        )

    @staticmethod
    def filling(box: Array, category: str, style: Style) -> "Thing":
        return Thing.make(category, category, box.mean(axis=0), np.eye(3), box[1] - box[0], style)

    @property
    def traits(self) -> frozenset[str]:
        return catalogue()[self.category].traits

    @property
    def encloses(self) -> bool:
        return "door" in self.traits or "slides" in self.traits

    @property
    def is_square(self) -> bool:
        """Whether its sides lie along the room's."""
        return bool(np.abs(self.rotation).max(axis=0).min() > 0.9999)

    @property
    def box(self) -> Array:
        half = np.abs(self.rotation) @ self.size / 2
        return np.array([self.centre - half, self.centre + half])

    @property
    def prism(self) -> Array:
        return prism_around(self.centre, self.rotation * self.size / 2, False)

    def ancestors(self) -> Iterator["Thing"]:
        holder = self.parent
        while holder is not None:
            yield holder
            holder = holder.parent

    def local(self, points: Array) -> Array:
        return (points - self.centre) @ self.rotation

    def changed(self) -> None:
        self.__dict__.pop("solids", None)

    @cached_property
    def solids(self) -> Array:
        parts = [
            part._replace(material="lit" if self.is_on else "shade") if part.material == "glow" else part
            for part in self._parts()
        ]
        if self.cuts and self.is_square:
            parts = list(self._carved(parts))
        return posed(parts, self.look, self.centre, self.rotation)

    def _parts(self) -> Iterator[Part]:
        variant = self.look.variant
        if "slides" in self.traits:
            return containers.drawer(self.size, variant, self.is_open)
        if "door" in self.traits:
            return containers.cupboard(
                self.category, self.size, variant, self.hinge, self.levels, self.is_open, self.is_on
            )
        states = {"on" if self.is_on else "off", "open" if self.is_open else "shut"}
        return catalogue()[self.category].parts(variant, self.size, states, next(iter(self.levels), None))

    def _carved(self, parts: list[Part]) -> Iterator[Part]:
        cuts = np.sort(self.local(np.array(self.cuts)), axis=1)
        for part in parts:
            box = np.array([part.low, part.high])
            if part.form in (Form.CUP, Form.RING) or not overlapping(box, cuts, 1e-4).any():
                yield part
                continue
            for low, high in subtract(box, cuts).tolist():  # a round part that is cut loses its curve
                yield part._replace(low=low, high=high, form=Form.BOX)
