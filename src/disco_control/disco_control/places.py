"""Going to a point, and turning to a heading."""

import numpy as np

from disco_control.approach import travel
from disco_control.coverage import ACROSS
from disco_control.generator.policy import ActionGenerator
from disco_control.robot import Behaviour, Robot
from disco_control.search import first_pitch
from disco_control.stances import Choices
from disco_core.geometry import CELL, Vector
from disco_core.tasks import Code, SubgoalResult


def look(robot: Robot, yaw: float, needed: tuple[str, ...]) -> Behaviour[SubgoalResult]:
    robot.phase = "panorama"
    yield from robot.tilt_to(first_pitch(robot, needed) if needed else ACROSS)
    has_turned = yield from robot.face(yaw)
    return SubgoalResult(Code.NONE) if has_turned else SubgoalResult(Code.FAILED, "there is no room to turn")


def _by_the_map(robot: Robot, point: Vector, facing: float | None) -> Behaviour[None]:
    turns = np.zeros(4) if facing is None else 10 * (1 - np.cos(np.arange(4) * np.pi / 2 - facing))

    def there() -> Choices:
        gaps = np.linalg.norm(robot.routes.places - point[:2], axis=-1, keepdims=True)
        return Choices(20 * gaps / CELL + turns, np.full((*gaps.shape[:2], 4), robot.pitch))

    robot.phase = "coarse"
    yield from travel(robot, there)


def _by_the_policy(
    robot: Robot, point: Vector, facing: float | None, generator: ActionGenerator
) -> Behaviour[None]:
    robot.phase = "walk"
    goal = (point[:2] - robot.position) @ robot.state.pose.matrix[:2, :2]
    for motion in generator.walk(goal, lambda: robot.worked):
        yield from robot.make(motion)
    if facing is not None:
        yield from robot.face(facing)


def go_to_point(
    robot: Robot, point: Vector, facing: float | None, generator: ActionGenerator | None
) -> Behaviour[SubgoalResult]:
    yield from (
        _by_the_policy(robot, point, facing, generator) if generator else _by_the_map(robot, point, facing)
    )
    gap = float(np.linalg.norm(robot.position - point[:2]))
    return (
        SubgoalResult(Code.NONE)
        if gap <= CELL
        else SubgoalResult(Code.FAILED, f"got no nearer than {gap:.2f} m")
    )
