"""What control asks of a body."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from disco_core.geometry import Array, Vector


class Touch(StrEnum):
    PICK_UP = "pick_up"
    PUT = "put"
    OPEN = "open"
    CLOSE = "close"
    TOGGLE_ON = "toggle_on"
    TOGGLE_OFF = "toggle_off"
    SLICE = "slice"


@dataclass(frozen=True)
class Move:
    amount: float  # metres ahead


@dataclass(frozen=True)
class Turn:
    amount: float  # radians anticlockwise


@dataclass(frozen=True)
class Tilt:
    amount: float  # radians down


@dataclass(frozen=True)
class Leg:
    waypoints: tuple[Vector, ...]  # in the map
    facing: float  # the yaw to end at


@dataclass(frozen=True)
class Interact:
    verb: Touch
    label: str
    point: Vector  # in the map
    mask: Array  # [height, width] bool, over the latest frame
    held_after: str  # the class in the hand if it works


Command = Move | Turn | Tilt | Leg | Interact


class ActCode(IntEnum):
    NONE = 0
    FAILED = 1  # tried, and nothing changed
    UNSUPPORTED = 2  # not tried
    STOPPED = 3  # the body takes no more actions in this task


@dataclass(frozen=True)
class ActResult:
    code: ActCode
    message: str
    stamp: int  # of the latest frame

    @property
    def attempted(self) -> bool:
        return self.code in (ActCode.NONE, ActCode.FAILED)
