"""What the fine policy can choose."""

from enum import IntEnum
from functools import reduce

from disco_control.routes import AHEAD, LEFT, RIGHT, State

HORIZON = 4  # actions from an interaction, at most, in the states that the policy learns from


class Action(IntEnum):
    INTERACT = 0
    AHEAD = 1
    BACK = 2
    STEP_LEFT = 3
    STEP_RIGHT = 4
    TURN_LEFT = 5
    TURN_RIGHT = 6
    LOOK_UP = 7
    LOOK_DOWN = 8


# A step aside or back ends facing the target again: a policy with no memory must not lose sight of it.
MOTIONS = {
    Action.AHEAD: (AHEAD,),
    Action.BACK: (LEFT, LEFT, AHEAD, LEFT, LEFT),
    Action.STEP_LEFT: (LEFT, AHEAD, RIGHT),
    Action.STEP_RIGHT: (RIGHT, AHEAD, LEFT),
    Action.TURN_LEFT: (LEFT,),
    Action.TURN_RIGHT: (RIGHT,),
}
TILTS = {Action.LOOK_UP: -1, Action.LOOK_DOWN: 1}


def after(state: State, tilt: int, action: Action) -> tuple[State, int]:
    """`tilt` counts the body's pitches, from the highest."""
    return reduce(State.after, MOTIONS.get(action, ()), state), tilt + TILTS.get(action, 0)
