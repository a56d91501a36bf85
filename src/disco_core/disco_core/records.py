"""What flows from the body towards control. Stamps are nanoseconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from disco_core.geometry import Array, Intrinsics, Transform
from disco_core.vocabulary import affordance_bits

ROBOT = "robot"  # the name of any body that is not a simulator's
MAP_FRAME = "map"
VIEW_FRAME = "disco_view"  # the same as the map frame, whatever a robot calls that


def nanoseconds(time: Any) -> int:
    """Of a Time message."""
    return time.sec * 10**9 + time.nanosec


def stamp_of(message: Any) -> int:
    """Of a message with a header, or of the first transform in one of TF's."""
    return nanoseconds(
        (message.transforms[0] if getattr(message, "transforms", None) else message).header.stamp
    )


class Outcome(IntEnum):
    NO_ACTION = 0
    SUCCEEDED = 1
    FAILED = 2


@dataclass(frozen=True)
class BodyCapabilities:
    body: str
    move_step: float  # metres
    turn_step: float  # radians
    pitches: tuple[float, ...]  # radians, ascending; positive looks down
    legs: bool  # it drives whole legs, and turns or tilts by any amount
    reach: float  # metres, horizontally
    radius: float  # metres
    has_arm: bool = True
    senses_depth: bool = False
    height: float = 0.0  # metres, if it senses depth
    start_clearance: float = 0.0  # metres of floor around its start that the user vouches for
    map_frame: str = MAP_FRAME
    is_localised: bool = True  # the map frame stays the same from one run to the next


@dataclass(frozen=True)
class PerceptionCapabilities:
    source: str
    labels: tuple[str, ...]
    affordances: tuple[str, ...]
    pitches: tuple[float, ...] = ()  # radians: the only ones at which it knows depth, if it is so limited

    @property
    def queries(self) -> tuple[str, ...]:
        return self.labels + self.affordances

    def knows(self, pitch: float) -> bool:
        return not self.pitches or any(abs(pitch - known) < 0.02 for known in self.pitches)


@dataclass(frozen=True)
class BodyState:
    outcome: Outcome  # of the action that led to this frame
    held: str  # a class, or empty
    pitch: float


@dataclass(frozen=True)
class Frame:
    """All that the agent gets from its body."""

    stamp: int
    color: Array  # [height, width, 3] uint8, RGB
    intrinsics: Intrinsics
    base: Transform  # base_link in the map
    mount: Transform  # the optical frame in base_link
    body: BodyState
    depth: Array | None = None  # from a sensor: metres for each colour pixel, and 0 where unknown

    @cached_property
    def camera(self) -> Array:
        """The optical frame in the map, 4 x 4."""
        return self.base.matrix @ self.mount.matrix


@dataclass(frozen=True)
class Detection:
    label: str
    score: float
    affordances: frozenset[str]
    rivals: tuple[tuple[str, float], ...] = ()  # other classes that it may well be, with their scores


@dataclass(frozen=True)
class Detections:
    items: tuple[Detection, ...]
    masks: Array  # [height, width] uint16; n + 1 where items[n] is
    held: Detection | None = None  # what the thing in the hand looks like

    def affordances(self, known: Sequence[str]) -> Array:
        """Each pixel's bits."""
        bits = [0, *(affordance_bits(item.affordances, known) for item in self.items)]
        return np.array(bits, np.uint16).take(self.masks)


@dataclass(frozen=True)
class Percept:
    """One image, understood."""

    depth: Array  # [height, width] float32, metres along the optical axis; NaN where unknown
    detections: Detections
    affordances: Array  # [height, width] uint16; bit n is the nth affordance


POINT = np.dtype(
    [("x", "<f4"), ("y", "<f4"), ("z", "<f4"), ("rgb", "<u4"), ("label", "<u2"), ("affordances", "<u2")]
)


@dataclass(frozen=True)
class SemanticPoints:
    stamp: int
    points: Array  # [n] of POINT, in the map; label n + 1 is the nth class, 0 is none


@dataclass(frozen=True)
class MapWindow:
    stamp: int
    first: tuple[int, int]  # the cell at index [0, 0]
    queries: tuple[str, ...]
    probabilities: Array  # [i, j, query] float32
    seen: Array  # [i, j] bool
    generation: int = 0  # goes up when a map is loaded or reset


@dataclass(frozen=True)
class Observation:
    """All that control gets after an action."""

    frame: Frame
    detections: Detections
    depth: Array
    window: MapWindow
