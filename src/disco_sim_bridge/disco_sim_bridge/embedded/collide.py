"""Overlap tests between the upright boxes that bound solids."""

import numpy as np
from numba import njit

from disco_core.geometry import Array
from disco_sim_bridge.embedded.solids import BOTTOM, HALF_U, HALF_V, ROUNDING, TOP, UX, UY, X, Y


@njit(cache=True, inline="always")
def distance(prism: Array, x: float, y: float) -> float:
    """From a point to the prism's outline, seen from above; 0 or less inside."""
    dx, dy, rounding = x - prism[X], y - prism[Y], prism[ROUNDING]
    u = abs(dx * prism[UX] + dy * prism[UY]) - prism[HALF_U] + rounding
    v = abs(dy * prism[UX] - dx * prism[UY]) - prism[HALF_V] + rounding
    return np.sqrt(max(u, 0.0) ** 2 + max(v, 0.0) ** 2) - rounding


@njit(cache=True)
def distances(prisms: Array, x: float, y: float) -> Array:
    found = np.empty(len(prisms))
    for index in range(len(prisms)):
        found[index] = distance(prisms[index], x, y)
    return found


@njit(cache=True)
def clearances(prisms: Array, points: Array) -> Array:
    """From each point to the nearest prism."""
    found = np.full(len(points), np.inf)
    for prism in prisms:
        for index in range(len(points)):
            found[index] = min(found[index], distance(prism, points[index, 0], points[index, 1]))
    return found


@njit(cache=True, inline="always")
def _apart(a: Array, b: Array) -> bool:
    """Whether one of a's sides separates them."""
    dx, dy = b[X] - a[X], b[Y] - a[Y]
    along, across = abs(a[UX] * b[UX] + a[UY] * b[UY]), abs(a[UX] * b[UY] - a[UY] * b[UX])
    return (
        abs(dx * a[UX] + dy * a[UY]) >= a[HALF_U] + b[HALF_U] * along + b[HALF_V] * across
        or abs(dy * a[UX] - dx * a[UY]) >= a[HALF_V] + b[HALF_U] * across + b[HALF_V] * along
    )


@njit(cache=True)
def _near(probes: Array, prisms: Array) -> Array:
    """The indices of those that any probe could touch, which in a large home are few."""
    if not len(probes):
        return np.zeros(0, np.int64)
    reach = prisms[:, HALF_U] + prisms[:, HALF_V] + (probes[:, HALF_U] + probes[:, HALF_V]).max()
    is_near = np.ones(len(prisms), np.bool_)
    for axis in (X, Y):
        low, high = probes[:, axis].min(), probes[:, axis].max()
        is_near &= (prisms[:, axis] > low - reach) & (prisms[:, axis] < high + reach)
    return np.flatnonzero(is_near)


@njit(cache=True)
def collisions(probes: Array, prisms: Array) -> Array:
    """For each probe, the index of a prism that it overlaps, or -1."""
    found, near = np.full(len(probes), -1), _near(probes, prisms)
    for index in range(len(probes)):
        probe = probes[index]
        for other in near:
            prism = prisms[other]
            if probe[BOTTOM] >= prism[TOP] or prism[BOTTOM] >= probe[TOP]:
                continue
            if not (_apart(probe, prism) or _apart(prism, probe)):
                found[index] = other
                break
    return found


def between(prisms: Array, bottom: float, top: float) -> Array:
    return np.ascontiguousarray(prisms[(prisms[:, TOP] > bottom) & (prisms[:, BOTTOM] < top)])
