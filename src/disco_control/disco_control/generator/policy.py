"""What the action generator is shown, when its walk ends, and its trained weights."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from disco_control.routes import HEADINGS, State
from disco_core.errors import BadInput
from disco_core.geometry import CELL, Array
from disco_core.inference import Runner, on_cpu
from disco_core.settings import Settings
from disco_core.weights import Trained, load_weights

if TYPE_CHECKING:
    from torch import nn

PART = "action-generator"
SHIPPED_GENERATOR = Path(__file__).parent.parent / "weights" / f"{PART}.safetensors"
STOP, ACTIONS = 3, 4  # after the three motions
FEATURES, STATE = 15, 192
HORIZON = 64  # steps
MOST_BUMPS = 8  # of the ten failures that ALFRED allows
_AS_NEAR_AS_CAN_BE = 0.5  # metres from the goal, within which a bump means that it is inside something


def features_of(places: Array, headings: Array, goals: Array, bumped: Array) -> Array:
    """[walk, FEATURES]. Places and goals are in metres, from where each walk began and as it then faced."""
    facing = HEADINGS[headings] @ (1, 1j)
    to_go, come = (
        np.column_stack([it.real, it.imag])
        for it in ((goals - places) @ (1, 1j) / facing, places @ (1, 1j) / facing)
    )
    distance = np.linalg.norm(to_go, axis=1, keepdims=True)
    goal = [
        to_go / 2,
        np.tanh(to_go / CELL),
        to_go / (distance + 0.1),
        np.abs(to_go) / 2,
        np.exp(-distance / CELL),
    ]
    return np.column_stack(
        [*goal, come / 2, HEADINGS[headings], bumped, bumped * np.exp(-distance[:, 0])]
    ).astype(np.float32)


def gives_up(bumps: Array | int, bumped: Array | bool, distance: Array | float) -> Array:
    return np.greater_equal(bumps, MOST_BUMPS) | (bumped & np.less(distance, _AS_NEAR_AS_CAN_BE))


class ActionGenerator:
    def __init__(self, run: Runner) -> None:
        self._run = run

    def walk(self, goal: Array, has_worked: Callable[[], bool]) -> Iterator[int]:
        """The motions to a place ahead of and left of the body. It asks after each whether that worked."""
        at, bumped, bumps, memory = State(0, 0, 0), False, 0, np.zeros((1, STATE), np.float32)
        for _ in range(HORIZON):
            places, headings = CELL * np.array([at[:2]]), np.array([at.heading])
            logits, memory = self._run(features_of(places, headings, goal[None], np.array([bumped])), memory)
            if (motion := int(logits.argmax())) == STOP:
                return
            yield motion
            bumped = not has_worked()
            at, bumps = at if bumped else at.after(motion), bumps + bumped
            if gives_up(bumps, bumped, math.dist(goal, at.pose[:2])):
                return


@cache
def load_generator(file: str = "") -> ActionGenerator:
    path = Path(file or SHIPPED_GENERATOR)
    trained = Trained(path, *load_weights(path, PART))

    def build() -> "nn.Module":
        from disco_control.generator.network import GeneratorNetwork

        return trained.fill("generator", GeneratorNetwork(trained.card["is_recurrent"]))

    example = np.zeros((1, FEATURES), np.float32), np.zeros((1, STATE), np.float32)
    return ActionGenerator(
        on_cpu("generator", build, example, path, Path(__file__).with_name("network.py"), is_exact=True)
    )


def generator_for(settings: Settings, file: str) -> ActionGenerator | None:
    if file and settings.walker != "policy":
        raise BadInput("the planner takes no --action-generator; add --switches walker=policy")
    return load_generator(file) if settings.walker == "policy" else None
