"""AI2-THOR's objects, under indices that stay the same as its list changes."""

from typing import Any

import numpy as np

from disco_core.geometry import Array
from disco_sim_bridge.alfred.measurements import RENAMED, from_thor, rotation_from_thor

_TRAITS = {
    "pickupable": "portable",
    "receptacle": "receptacle",
    "toggleable": "switch",
    "sliceable": "sliceable",
}
_OPENINGS = {"Drawer": "slides", **dict.fromkeys(("Cabinet", "Fridge", "Microwave", "Safe"), "door")}


class ThorObject:
    def __init__(self, entry: dict[str, Any]) -> None:
        self.id: str = entry["objectId"]
        self.category: str = RENAMED.get(entry["objectType"], entry["objectType"])
        traits = {trait for flag, trait in _TRAITS.items() if entry[flag]}
        if entry["openable"]:
            traits.add(_OPENINGS.get(self.category, "lid"))
        if {"portable", "receptacle"} <= traits:
            traits.add("carrier")
        self.traits = frozenset(traits or {"scenery"})
        self.encloses = bool(traits & {"door", "slides"})
        self.update(entry)

    def update(self, entry: dict[str, Any]) -> None:
        self.entry = entry
        self.is_open, self.is_on, self.is_gone = entry["isOpen"], entry["isToggled"], entry["isSliced"]

    @property
    def centre(self) -> Array:
        """Its pivot, as ALFRED takes it."""
        return from_thor([self.entry["position"][axis] for axis in "xyz"])

    @property
    def rotation(self) -> Array:
        return rotation_from_thor(**self.entry["rotation"])


class Objects(list[ThorObject]):
    def __init__(self) -> None:
        self.index_of: dict[str, int] = {}

    def update(self, entries: list[dict[str, Any]]) -> None:
        for thing in self:
            thing.is_gone = True  # unless it is listed again
        for entry in entries:
            if self.index_of.setdefault(entry["objectId"], len(self)) == len(self):
                self.append(ThorObject(entry))
            self[self.index_of[entry["objectId"]]].update(entry)

    def instances(self, event: Any) -> Array:
        """Its image of colours, as n + 1 where object n is."""
        weights = np.array([1 << 16, 1 << 8, 1], np.int32)
        named = [(color, name) for color, name in event.color_to_object_id.items() if name in self.index_of]
        codes = np.array(
            [(-1, 0), *sorted((weights @ color, self.index_of[name] + 1) for color, name in named)]
        )
        pixels = event.instance_segmentation_frame @ weights
        found = codes[np.searchsorted(codes[:, 0], pixels, "right") - 1]
        return (found[..., 1] * (found[..., 0] == pixels)).astype(np.uint16)
