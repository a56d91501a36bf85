"""What the task and control nodes tell viewers."""

from dataclasses import dataclass

from disco_core.geometry import Array, Pose, Vector


@dataclass(frozen=True)
class TaskState:
    stamp: int = 0  # of the latest frame
    sentence: str = ""
    subgoals: tuple[str, ...] = ()
    current: int = 0
    has_ended: bool = False
    error: str = ""


@dataclass(frozen=True)
class PredictedGoal:
    stamp: int  # of the panorama's last frame
    sentence: str
    panorama: Array  # RGB
    odds: Array  # over the panorama, in coarser cells
    out_of_sight: float  # the rest of the odds
    places: tuple[Vector, ...]  # x, y, and the odds against the best's
    goal: Vector | None


@dataclass(frozen=True)
class Intent:
    stamp: int = 0  # of the frame that it follows from
    wanted: tuple[str, ...] = ()
    phase: str = ""
    action: str = ""
    target: tuple[float, ...] = ()  # a box: least x, y and z, then greatest
    certainty: float = 0.0
    guesses: tuple[Vector, ...] = ()  # x, y, and the odds against the best's
    path: tuple[Vector, ...] = ()
    stance: Pose | None = None
