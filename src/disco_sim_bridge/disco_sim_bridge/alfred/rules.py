"""ALFRED's camera, actions and limits."""

import math
from enum import StrEnum

from disco_core.commands import Touch
from disco_core.geometry import Array, Intrinsics, Pose, Transform

IMAGE_SIZE = 300
_FOCAL = IMAGE_SIZE / 2 / math.tan(math.radians(30))
INTRINSICS = Intrinsics(IMAGE_SIZE, IMAGE_SIZE, _FOCAL, _FOCAL, (IMAGE_SIZE - 1) / 2, (IMAGE_SIZE - 1) / 2)
CAMERA_HEIGHT = 1.576
REACH = 1.5  # metres, horizontally
BODY_RADIUS = 0.2

MOVE_STEP = 0.25
TURN_STEP = math.pi / 2
TILT_STEP = 15  # degrees
PITCHES = range(-30, 61, TILT_STEP)

MAX_STEPS = 1000
MAX_FAILURES = 10


class Motion(StrEnum):
    AHEAD = "MoveAhead"
    LEFT = "RotateLeft"
    RIGHT = "RotateRight"
    UP = "LookUp"
    DOWN = "LookDown"


TOUCH_NAMES = {
    Touch.PICK_UP: "PickupObject",
    Touch.PUT: "PutObject",
    Touch.OPEN: "OpenObject",
    Touch.CLOSE: "CloseObject",
    Touch.TOGGLE_ON: "ToggleObjectOn",
    Touch.TOGGLE_OFF: "ToggleObjectOff",
    Touch.SLICE: "SliceObject",
}


def camera_at(pose: Pose, pitch: float) -> Array:
    return Transform.of_pose(pose).matrix @ Transform.of_camera(CAMERA_HEIGHT, math.radians(pitch)).matrix


def destination(pose: Pose, pitch: float, motion: Motion, share: float = 1.0) -> tuple[Pose, float]:
    """The pose and pitch after that share of a motion."""
    if motion == Motion.AHEAD:
        return pose.moved(MOVE_STEP * share), pitch
    if motion in (Motion.LEFT, Motion.RIGHT):
        return pose.turned(TURN_STEP * share * (1 if motion == Motion.LEFT else -1)), pitch
    return pose, pitch + TILT_STEP * share * (1 if motion == Motion.DOWN else -1)
