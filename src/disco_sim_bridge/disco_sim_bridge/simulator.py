"""What a simulator must offer. It is privileged: the agent sees it only through the bridge."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from disco_core.commands import Touch
from disco_core.geometry import Array, Pose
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
    is_open: bool
    is_on: bool
    is_gone: bool

    @property
    def centre(self) -> Array: ...

    @property
    def rotation(self) -> Array:
        """Columns: its front, its left and its up."""

    @property
    def traits(self) -> frozenset[str]:
        """As in the embedded simulator's catalogue."""

    @property
    def encloses(self) -> bool:
        """Whether it hides what it holds while it is shut."""


class Simulator(Protocol):
    """Each action returns why it failed, or an empty string. A failed action changes nothing."""

    name: str
    version: int | str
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
        """Is told of a step that asked nothing of it."""

    def is_visible(self, index: int) -> bool:
        """In THOR's sense: partly in the frame, and within reach."""

    def contents(self, index: int) -> list[int]: ...

    def rinse(self, basin: int) -> None:
        """Makes what is in it look clean."""

    @property
    def floor(self) -> tuple[Array, Array]:
        """The agent's lattice over the room as [i, j, 2] places, and which of them it can walk to."""


class Stage(Simulator, Protocol):
    """What collecting data needs besides: to be put in any state, and to be asked without acting."""

    pose: Pose

    def teleport(self, pose: Pose, pitch: int) -> None:
        """Checks nothing."""

    def apply(self, verb: Touch, index: int) -> None:
        """Carries it out with no checks."""

    def vary(self, rng: np.random.Generator) -> None:
        """Changes how things look, but not where the agent can go."""

    def touch_problem(self, verb: Touch, index: int) -> str:
        """Why it would fail, without trying."""

    def has_room(self, pose: Pose, pitch: int) -> bool:
        """For what is held."""

    def is_shut_away(self, index: int) -> bool: ...
