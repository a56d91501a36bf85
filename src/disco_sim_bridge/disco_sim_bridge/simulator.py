"""What a simulator must offer. It is privileged: the agent sees it only through the bridge."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from disco_core.commands import Touch
from disco_core.geometry import Array
from disco_sim_bridge.alfred.rules import Motion


@dataclass(frozen=True)
class View:
    color: Array  # [height, width, 3] uint8, RGB
    depth: Array  # [height, width] float32, metres along the optical axis
    instances: Array  # [height, width] uint16; n + 1 where objects[n] is
    camera: Array  # the optical frame in the room, 4 x 4


class Object(Protocol):
    id: str
    category: str
    centre: Array
    is_open: bool
    is_on: bool
    is_gone: bool

    @property
    def traits(self) -> frozenset[str]:
        """As in the embedded simulator's catalogue."""


class Simulator(Protocol):
    """Each action returns why it failed, or an empty string. A failed action changes nothing."""

    name: str
    version: int
    pitch: int  # degrees down

    @property
    def objects(self) -> Sequence[Object]:
        """Only ever grows, so an index stays valid."""

    @property
    def held(self) -> Object | None: ...

    @property
    def view(self) -> View:
        """The frame after the last action."""

    def move(self, motion: Motion) -> str: ...

    def touch(self, verb: Touch, index: int) -> str: ...

    def wait(self) -> None:
        """Takes a new frame of the same state."""

    def is_visible(self, index: int) -> bool:
        """In THOR's sense: partly in the frame, and within reach."""

    def contents(self, index: int) -> list[int]: ...

    def navigable(self) -> Array:
        """[height, width] bool: the pixels that lie in cells where the agent can stand."""
