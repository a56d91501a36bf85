"""Does as the fine policy says, where the map shows that to be safe."""

from collections.abc import Collection

import numpy as np
from scipy.special import softmax

from disco_control.fine.actions import HORIZON, MOTIONS, TILTS, Action, after
from disco_control.instance import Instance
from disco_control.robot import Behaviour, Robot
from disco_control.routes import State
from disco_core.geometry import Array

_LEAST_ODDS = 0.15  # of a second choice, taken when the first is barred


def advice(robot: Robot, target: Instance) -> Array:
    """The odds of each action. The target must be in view."""
    assert robot.policy
    latest, sighting = robot.latest, robot.instances.in_view[target]
    return softmax(robot.policy.logits(latest.frame, latest.depth, sighting.mask, target.label))


def follow_policy(robot: Robot, target: Instance, tried: Collection[State]) -> Behaviour[bool]:
    """Whether it ends with the policy's word to interact."""
    pitches, visited = robot.pitches, set()

    def is_safe(action: Action) -> bool:
        state, tilt = after(robot.state, robot.tilt, action)
        is_free = robot.routes.is_free[robot.routes.index(state)[:2]]
        is_new = (state, tilt) not in visited and state not in tried
        return action == Action.INTERACT or (is_free and is_new and 0 <= tilt < len(pitches))

    for left in range(HORIZON, -1, -1):
        if target not in robot.instances.in_view:
            break
        visited.add((robot.state, robot.tilt))
        odds = advice(robot, target)
        likely = (Action(index) for index in np.argsort(-odds) if odds[index] >= min(_LEAST_ODDS, odds.max()))
        action = next(filter(is_safe, likely), None)
        if action == Action.INTERACT:
            return True
        if action is None or not left:
            break
        if action in TILTS:
            yield from robot.tilt_to(pitches[robot.tilt + TILTS[action]])
        for motion in MOTIONS.get(action, ()):
            yield from robot.make(motion)
            if not robot.worked:
                return False
    return False
