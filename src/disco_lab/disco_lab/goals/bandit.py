"""Walks on rooms' lattices, many at once, and the contextual-bandit gradient of their rewards."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from disco_control.generator.network import GeneratorNetwork
from disco_control.generator.policy import HORIZON, STATE, STOP, features_of, gives_up
from disco_control.routes import AHEAD, HEADINGS, Routes, State
from disco_core.geometry import CELL, Array
from disco_lab.goals.examples import Examples

_NO_WAY = 255
_BUMP, _STEP, _ENTROPY = 0.2, 0.05, 0.08
_NEAR = 0.3  # metres from the goal, within which a stop is rewarded


class Course(NamedTuple):
    steps_left: Array  # [i, j, heading] uint8, by the shortest way; the start faces heading 0
    start: Array
    goal: Array


class Rollout(NamedTuple):
    loss: Tensor
    returns: Array  # of each walk
    misses: Array  # metres from its true goal at which each ended


class Courses:
    def __init__(self, examples: Examples) -> None:
        self._examples, self.course = examples, cache(self._course)

    def _course(self, index: int) -> Course:
        (*start, heading), (*goal, _) = self._examples.fields["walk"][index]
        marks = np.pad(self._examples.floors[index], 1).astype(int)
        marks[start[0] + 1, start[1] + 1], marks[goal[0] + 1, goal[1] + 1] = 2, 3
        marks = np.rot90(marks, -heading).copy()
        first, last, is_free = np.argwhere(marks == 2)[0], np.argwhere(marks == 3)[0], marks > 0
        grids = is_free, is_free, np.where(is_free, 1.0, np.inf), np.zeros((*marks.shape, 4, 3), bool)
        back = np.min(
            [Routes.search((0, 0), *grids, State(last[0], last[1], way)).costs for way in range(4)], axis=0
        )
        return Course(np.minimum(np.roll(back, 2, axis=-1), _NO_WAY).astype(np.uint8), first, last)


def sampled(logits: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For each row: a choice, its log probability, and the entropy."""
    logs = logits.float().log_softmax(1)
    chosen = logs.exp().multinomial(1)
    return chosen[:, 0], logs.gather(1, chosen)[:, 0], -(logs.exp() * logs).sum(1)


def roll_out(network: GeneratorNetwork, courses: Sequence[Course], goals: Array | None = None) -> Rollout:
    """The policy is shown `goals`, or else the true ones. Rewards are always for nearing the true ones.

    Each action's log probability is weighted by its own reward alone, with no return and no baseline.
    """
    walks, device = np.arange(len(courses)), network.gates.weight.device
    left = np.full(
        (len(courses), *np.max([it.steps_left.shape for it in courses], axis=0)), _NO_WAY, np.int16
    )
    for grid, (own, _, _) in zip(left, courses, strict=True):
        grid[: own.shape[0], : own.shape[1]] = own
    starts, ends = np.array([it.start for it in courses]), np.array([it.goal for it in courses])
    goals = (ends - starts) * CELL if goals is None else goals
    cells, (headings, bumps), returns = (
        starts.copy(),
        np.zeros((2, len(courses)), int),
        np.zeros(len(courses)),
    )
    bumped, state, gains = np.zeros(len(courses), bool), torch.zeros(len(courses), STATE, device=device), []
    for _ in range(HORIZON):
        features = features_of((cells - starts)[walks] * CELL, headings[walks], goals[walks], bumped)
        logits, state = network(torch.from_numpy(features).to(device), state)
        chosen, log_odds, entropy = sampled(logits)
        actions = chosen.cpu().numpy()
        here, facing, stops = cells[walks], headings[walks], actions == STOP
        ahead = here + HEADINGS[facing] * (actions == AHEAD)[:, None]
        bumped = (actions == AHEAD) & (left[walks, *ahead.T, facing] == _NO_WAY)
        cells[walks] = np.where(bumped[:, None], here, ahead)
        headings[walks] = (facing + np.array([0, 1, 3, 0])[actions]) % 4
        progress = left[walks, *here.T, facing] - left[walks, *cells[walks].T, headings[walks]]
        misses = np.linalg.norm(cells - ends, axis=1) * CELL
        rewards = np.where(
            stops, np.where(misses[walks] < _NEAR, 1.0, -2.0), progress - _STEP - _BUMP * bumped
        )
        gains.append(log_odds * torch.tensor(rewards).to(logits) + _ENTROPY * entropy)
        returns[walks] += rewards
        bumps[walks] += bumped
        gaps = np.linalg.norm((cells - starts) * CELL - goals, axis=1)
        goes_on = ~stops & ~gives_up(bumps[walks], bumped, gaps[walks])
        if not goes_on.any():
            break
        walks, bumped, state = walks[goes_on], bumped[goes_on], state[torch.from_numpy(goes_on)]
    return Rollout(-torch.cat(gains).mean(), returns, misses)
