"""What control means to do next, for viewers."""

import math

import numpy as np

from disco_control.robot import Robot
from disco_core.commands import Command, Interact, Leg, Move, Tilt, Touch, Turn
from disco_core.geometry import CELL, Vector
from disco_core.intents import Intent
from disco_core.tasks import Subgoal
from disco_core.vocabulary import in_words

_GUESSES = 40


def deed_in_words(verb: Touch, label: str) -> str:
    deed = verb.value.replace("toggle", "switch").replace("_", " ").replace("put", "put it in or on")
    return f"{deed} the {in_words(label)}"


def _in_words(command: Command) -> str:
    match command:
        case Interact(verb, label):
            return deed_in_words(verb, label)
        case Turn(amount):
            return f"turn {'left' if amount > 0 else 'right'} {abs(math.degrees(amount)):.0f} degrees"
        case Tilt(amount):
            return f"look {'down' if amount > 0 else 'up'}"
        case Move() | Leg():
            return "go along the path"


def _guesses(robot: Robot) -> tuple[Vector, ...]:
    if robot.phase != "search" or not robot.coverage.unnoticed:
        return ()
    first, bands = robot.coverage.unnoticed
    odds = bands.sum(axis=0)
    best = np.unravel_index(np.argsort(-odds, axis=None)[:_GUESSES], odds.shape)
    rows = np.column_stack([(np.transpose(best) + first) * CELL, odds[best] / max(odds.max(), 1e-12)])
    return tuple((x, y, share) for x, y, share in rows.tolist() if share > 0.1)


def intent_of(robot: Robot, subgoal: Subgoal, command: Command) -> Intent:
    heaviest = max((it.weight for it in subgoal.candidates), default=0.0)
    phase, goal = robot.bound_for
    goal = goal if phase == robot.phase and not isinstance(command, Interact) else None
    path = [robot.state, *(state for _, state in robot.routes.path_to(goal))] if goal else []
    aim = robot.aim
    return Intent(
        robot.latest.frame.stamp,
        (aim.label,) if aim else tuple(it.label for it in subgoal.candidates if it.weight == heaviest),
        robot.phase,
        _in_words(command),
        tuple(aim.target.box.ravel().tolist()) if aim else (),
        aim.target.certainty(aim.label) if aim else 0.0,
        _guesses(robot),
        tuple((*state.pose[:2], 0.0) for state in path),
        goal and goal.pose,
    )
