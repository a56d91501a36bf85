"""Where a thing that has not been seen is likely to be."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from disco_control.instance import Instance
from disco_control.priors import ELSEWHERE, FLOOR, PLACES, UNKNOWN_HABITS, Habits, Priors
from disco_control.robot import Robot
from disco_core.geometry import CELL, Array
from disco_core.vocabulary import SLICED

_ROOM_CELLS = 250  # that a usual room covers; its furniture has about half
_LEAST_CELLS = 6  # over which the odds of a kind of furniture are spread
_SHUT_AWAY = 0.5  # a thing that is shut away often has a twin in the open, which is found sooner
_HARDLY_EVER = 0.02
_SAME_PLACE = 0.5  # the odds that a second thing is where the first was found
_STILL_THERE = 10.0  # the odds of a thing being where a loaded map shows it, against all other places
_DEEP = ("BathtubBasin", "GarbageCan", "SinkBasin")
_LARGE = 0.25  # metres; such a thing shows over their rims
_BESIDE, _HINT_SPREAD = 0.8, 0.6  # metres
_UNHINTED, _HINTED = 0.25, 6.0


class Whereabouts(NamedTuple):
    """The odds come to 1."""

    cells: Array  # [band, i, j], over the robot's routes
    containers: dict[Instance, float]  # those not yet searched
    extent: float  # metres


def _habits(robot: Robot, wanted: Mapping[str, float]) -> Habits:
    if not robot.settings.search_priors:
        return UNKNOWN_HABITS
    columns = zip(*map(Priors.shipped().habits, wanted), strict=True)
    places, high, extent = (np.average(it, axis=0, weights=list(wanted.values())) for it in columns)
    return Habits(places, float(high), float(extent))


def _cells_of(robot: Robot, things: list[Instance]) -> Array:
    """For each cell, how sure it is that one of the things stands there."""
    sureness = np.zeros(robot.routes.is_free.shape)
    points = np.concatenate([it.points[:, :2] for it in things])
    each = np.repeat([it.certainty(it.label) for it in things], [len(it.points) for it in things])
    np.maximum.at(sureness, robot.routes.cells_of(points), each)
    return sureness


def _unexplained(robot: Robot, places: Mapping[str, float]) -> Array:
    """The odds that need no known furniture: on the floor, on what is not recognised, or not yet in view."""
    routes = robot.routes
    glimpses = robot.terrain.survey.glimpses(routes.first, routes.is_free.shape)
    floor = routes.seems_free & np.isfinite(routes.costs[..., 0])
    seen = robot.map.seen.window(routes.first, floor.shape)
    unseen = ~(seen | floor | glimpses.floor | glimpses.obstacle)
    frontier = ndimage.binary_dilation(floor | glimpses.floor, iterations=4, mask=unseen | floor) & unseen
    near = ndimage.maximum_filter(floor, 9) & ~floor & ~unseen
    standing = near & (glimpses.obstacle | ~glimpses.floor)
    by_furniture = ndimage.maximum_filter(glimpses.top, 7)
    anywhere = frontier * (0.8 + 2.2 * by_furniture) + 0.1 * standing + 1.0 * (near & glimpses.top)
    return (anywhere + places[ELSEWHERE] * standing + places[FLOOR] * (floor + 2.0 * near)) / _ROOM_CELLS


def _on_the_map(robot: Robot, label: str) -> Array:
    first, shape = robot.routes.first, robot.routes.is_free.shape
    if label not in robot.map.index:
        return np.zeros(shape)
    return np.maximum(2 * robot.map.layer(label, first, shape) - 1, 0)


def _hinted(robot: Robot, places: Array) -> Array:
    """By how many times the hints raise or lower the odds of each place."""
    hints = np.array(robot.hints)
    gaps = np.linalg.norm(places[..., None, :] - hints[:, :2], axis=-1)
    return _UNHINTED + _HINTED * np.exp(-0.5 * (gaps / _HINT_SPREAD) ** 2) @ hints[:, 2]


def whereabouts(robot: Robot, wanted: Mapping[str, float], may_open: bool) -> Whereabouts:
    """Of a thing that is of one of the classes, with those weights."""
    habits = _habits(robot, wanted)
    places = dict(zip(PLACES, habits.places.tolist(), strict=True))
    cells, containers, by_kind = _unexplained(robot, places), dict[Instance, float](), defaultdict(list)
    deep = np.zeros_like(cells)
    may_open &= not any(label.endswith(SLICED) for label in wanted) and places[ELSEWHERE] < 0.5
    for it in robot.instances.all:
        if places.get(it.label, 0) > _HARDLY_EVER:
            by_kind[it.label, it.has_door(it.label)].append(it)
    for (kind, has_door), things in by_kind.items():
        if not has_door:
            sureness = _cells_of(robot, things)
            odds = places[kind] * sureness / max(np.count_nonzero(sureness), _LEAST_CELLS)
            (deep if kind in _DEEP and habits.extent < _LARGE else cells)[:] += odds
        elif may_open:
            known = [it for it in things if it.was_searched or it.certainty(kind) > 0.5]
            share = _SHUT_AWAY * places[kind] / max(len(known), 1) ** 0.7
            containers |= {it: share for it in known if not it.was_searched}
    for label, place in robot.instances.taken_from:
        if label in wanted and robot.settings.search_priors:
            is_near = np.linalg.norm(robot.routes.places - place[:2], axis=-1) < _BESIDE
            cells += _SAME_PLACE * (is_near & ~robot.routes.is_free) * (CELL / _BESIDE) ** 2 / 2
    if robot.has_earlier_map:
        shown = sum(weight * _on_the_map(robot, label) for label, weight in wanted.items())
        cells += _STILL_THERE * shown / max(np.sum(shown), 1.0)
    if robot.hints:
        cells *= _hinted(robot, robot.routes.places)
        containers = {it: odds * float(_hinted(robot, it.centre[:2])) for it, odds in containers.items()}
    total = cells.sum() + deep.sum() + sum(containers.values()) + 1e-9
    bands = np.array([(1 - habits.high) * cells, habits.high * cells, deep]) / total
    return Whereabouts(bands, {it: odds / total for it, odds in containers.items()}, habits.extent)
