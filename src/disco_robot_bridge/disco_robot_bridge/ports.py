"""What the robot's body needs of the world outside this process."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from disco_core.commands import Interact
from disco_core.geometry import Pose
from disco_core.records import Frame
from disco_robot_bridge.driving import Velocity
from disco_robot_bridge.senses import Sight


class Ending(Enum):
    DONE = auto()
    FAILED = auto()
    REFUSED = auto()  # by the server, or there is none
    CANCELED = auto()


@dataclass
class Errand:
    """A goal with another node's action server."""

    ending: Ending | None = None
    message: str = ""

    def cancel(self) -> None:
        self.ending = Ending.CANCELED


class Ports(Protocol):
    def drive(self, velocity: Velocity | None) -> None:
        """None while Nav2 has the base."""

    def navigate(self, goal: Pose, frame: str) -> Errand: ...

    def tilt(self, position: float) -> Errand: ...

    def manipulate(self, command: Interact, frame: str) -> Errand:
        """Its point is in that frame."""

    def send_depth(self, sight: Sight) -> None: ...

    def send_frame(self, frame: Frame) -> None: ...
