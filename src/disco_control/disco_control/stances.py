"""Where to stand, which way to face and how far to tilt, in order to act on a thing."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from disco_control.instance import Instance
from disco_control.instances import DRAWER_TRAVEL
from disco_control.robot import Robot
from disco_control.routes import HEADINGS, State
from disco_core.commands import Touch
from disco_core.geometry import CELL, Array

NEAR = 1.0  # metres: where the paper's coarse control ends
REACH_MARGIN = 0.12
CLOSE_LOOK = 0.7  # metres, horizontally
_FRAME_MARGIN = 0.88  # of the field of view
_HELD_HIDES = 0.2  # the image below this slope is partly covered by what is held


class Choices(NamedTuple):
    """For each state of the robot's routes: a penalty in steps (infinite if it will not do), and a pitch."""

    penalties: Array
    pitches: Array


@njit(cache=True, fastmath=True)
def _shares_in_view(
    places: Array,
    points: Array,
    height: float,
    pitches: Array,
    slopes: Array,
    reach: float,
    hidden_below: float,
) -> Array:
    """[place, heading, pitch]: the share of the points that are in the frame and within reach."""
    shares = np.zeros((len(places), 4, len(pitches)))
    sines, cosines = np.sin(pitches), np.cos(pitches)
    for place in range(len(places)):
        for point in points:
            dx, dy, drop = point[0] - places[place, 0], point[1] - places[place, 1], height - point[2]
            if dx * dx + dy * dy > reach * reach:
                continue
            for heading in range(4):
                ahead = dx * HEADINGS[heading, 0] + dy * HEADINGS[heading, 1]
                aside = abs(dy * HEADINGS[heading, 0] - dx * HEADINGS[heading, 1])
                for pitch in range(len(pitches) if ahead > 0.2 else 0):
                    depth, below = (
                        ahead * cosines[pitch] + drop * sines[pitch],
                        drop * cosines[pitch] - ahead * sines[pitch],
                    )
                    if aside < slopes[0] * depth and abs(below) < slopes[1] * depth:
                        shares[place, heading, pitch] += 0.4 if below > hidden_below * depth else 1.0
    return shares / len(points)


def wants_a_closer_look(robot: Robot, target: Instance) -> bool:
    return target.is_portable and target.certainty(robot.label_of(target)) < 0.8


def _gaps(places: Array, box: Array) -> Array:
    return np.linalg.norm(np.maximum(np.maximum(box[0, :2] - places, places - box[1, :2]), 0), axis=-1)


def _door_penalties(robot: Robot, target: Instance, places: Array) -> Array:
    """[place, heading]: square in front of it, clear of its door, and near enough to reach inside."""
    size, offsets = np.ptp(target.box[:, :2], axis=0), target.centre[:2] - places
    along, across = np.abs(HEADINGS) @ size, np.abs(HEADINGS[:, ::-1]) @ size
    gap, aside = offsets @ HEADINGS.T - along / 2, np.abs(offsets @ HEADINGS[:, ::-1].T)
    room = robot.body.radius + 0.05
    if target.slides_out:
        clear = (gap > DRAWER_TRAVEL + room) | (aside > across / 2 + room)
        farthest = 0.75  # or its front hides what lies behind it
    else:
        clear, farthest = (gap > across + room) | (aside < across / 2 - room), 0.9
    beside = np.maximum(aside - across / 4, 0)
    return (
        40.0 * ~clear
        + 25.0 * beside
        + 12.0 * (along > across)
        + 20.0 * np.abs(gap - np.clip(gap, 0.5, farthest))
    )


def _as_needed(thing: Instance, verb: Touch | None) -> Array:
    """The points that should be in view. A drawer comes nearer, so lower in the frame."""
    if verb == Touch.OPEN and thing.slides_out:
        return thing.points - (0, 0, DRAWER_TRAVEL)
    return thing.points


def within_reach(robot: Robot, target: Instance, verb: Touch | None, also: Instance | None = None) -> Choices:
    """The geometric final approach. `also` must be in view and in reach as well."""
    routes, frame, reach = robot.routes, robot.latest.frame, robot.body.reach - REACH_MARGIN
    penalties, best_pitches = np.full(routes.costs.shape, np.inf), np.zeros(routes.costs.shape)
    near = (_gaps(routes.places, target.box) < reach) & np.isfinite(routes.costs[..., 0])
    places, pitches, k = routes.places[near], np.array(robot.pitches), frame.intrinsics
    slopes = np.array([k.cx / k.fx, k.cy / k.fy]) * _FRAME_MARGIN
    costs = np.abs(pitches - robot.pitch) / math.radians(15) + np.zeros((len(places), 4, 1))
    for thing in (target, also) if also else (target,):
        hidden_below = _HELD_HIDES if robot.held else 9.0
        points = _as_needed(thing, verb)
        shares = _shares_in_view(places, points, frame.camera[2, 3], pitches, slopes, reach, hidden_below)
        extent = float(np.ptp(thing.box, axis=0).max())
        enough = 0.9 if extent < 0.7 else 0.45 if verb == Touch.OPEN else max(0.12, 0.3 / extent**2)
        costs += np.where(shares > 0, 12.0 * np.maximum(1 - shares / enough, 0), np.inf)
    if robot.held:  # raising the camera pushes what is held out towards the wall
        costs += 20.0 * ((_gaps(places, target.box) < 0.55)[:, None, None] & (pitches < math.radians(40)))
    total = costs.min(axis=-1, initial=np.inf)

    def directions(origins: Array) -> Array:
        offsets = np.clip(origins, target.box[0, :2], target.box[1, :2]) - origins + 1e-6
        return offsets / np.linalg.norm(offsets, axis=1, keepdims=True)

    # A side that it has been seen from is known not to be hidden.
    total += 8.0 * (1 - (directions(places) @ directions(np.array(target.viewpoints)).T).max(axis=1))[:, None]
    total += (1.0 * ~routes.is_free + 3.0 * ~routes.seems_free)[near][:, None]
    if wants_a_closer_look(robot, target):
        total += 25.0 * np.maximum(_gaps(places, target.box) - CLOSE_LOOK + 0.1, 0)[:, None]
    elif robot.instances.is_fallible:  # and so is its depth
        total += 25.0 * np.maximum(_gaps(places, (also or target).box) - reach + 0.25, 0)[:, None]
    if verb == Touch.OPEN:
        total += _door_penalties(robot, target, places)
        total[:, list(target.blind_headings)] += 60
    penalties[near], best_pitches[near] = total, pitches[costs.argmin(axis=-1)]
    return Choices(penalties, best_pitches)


def only(robot: Robot, state: State, pitch: float) -> Choices:
    penalties = np.full(robot.routes.costs.shape, np.inf)
    penalties[robot.routes.index(state)] = 0
    return Choices(penalties, np.full(penalties.shape, pitch))


def nearby(robot: Robot, box: Array) -> Choices:
    """The paper's coarse destination: within 1 m, facing it. Failing that, as near as can be."""
    places = robot.routes.places
    offsets = np.clip(places, box[0, :2], box[1, :2]) - places
    gaps, ahead = np.linalg.norm(offsets, axis=-1, keepdims=True), offsets @ HEADINGS.T
    facing = (ahead > CELL) & (ahead >= gaps * math.cos(math.radians(30)))
    penalties = np.where(facing & (gaps < robot.body.reach), 100.0 * np.maximum(gaps - NEAR, 0), np.inf)
    is_high = box[0, 2] > robot.latest.frame.camera[2, 3] - 0.35
    return Choices(penalties, np.full(penalties.shape, 0.0 if is_high else math.radians(45)))
