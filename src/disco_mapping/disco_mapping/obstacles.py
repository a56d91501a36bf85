"""Where a real robot can stand, from a depth sensor alone. Unknown space is not free."""

from functools import cache

import cv2
import numpy as np
from numba import njit

from disco_core.geometry import CELL, OBSTACLE_SAMPLES, Array, DepthView, floor_tolerance
from disco_core.grid import FREE, OCCUPIED, UNKNOWN, Cell, Extent, Grid

FINE = 0.05  # metres; cell (i, j) is centred on (i, j) * FINE
LAYERS, LAYER = 18, 0.1  # metres
RANGE = 4.5  # metres; farther off, consumer sensors err by more than a cell
CLEARANCE = 0.08  # metres between the body and an obstacle, for the errors of driving and sensing
_PER_CELL = round(CELL / FINE)
_REACH = round(RANGE / FINE) + 1
_HIT, _MOST = 3, 9  # views through an obstacle that clear it: after one sighting, and at most
_SKIMMING = 0.1  # metres; a ray as low as this on its way to the floor shows that there is floor
_OVERHEAD = 0.7  # of the camera's height: a cell must have been looked through this high, or over the body
_FLOOR, _AIR = 1, 2  # the bits of what has been seen of a cell


@njit(cache=True, fastmath=True, nogil=True)
def _trace(
    evidence: Array, seen: Array, eye: Array, points: Array, distances: Array, tolerances: Array, high: float
) -> None:
    """In cells from the window's corner, with heights in metres. One view counts once in each voxel."""
    touched = np.zeros(evidence.shape, np.bool_)
    for n in range(len(points)):
        if distances[n] >= RANGE:
            continue
        i, j, z = round(points[n, 0]), round(points[n, 1]), points[n, 2]
        if z < -2 * tolerances[n]:
            seen[i, j] &= _AIR  # stairs going down
        elif z < tolerances[n]:
            seen[i, j] |= _FLOOR
        elif z < LAYERS * LAYER and not touched[i, j, int(z / LAYER)]:
            touched[i, j, int(z / LAYER)] = True
            evidence[i, j, int(z / LAYER)] = min(evidence[i, j, int(z / LAYER)] + _HIT, _MOST)
    for n in range(len(points)):
        is_floor = distances[n] < RANGE and -2 * tolerances[n] <= points[n, 2] < tolerances[n]
        # A ray stops short of an obstacle, whose face is only known to within the sensor's noise.
        length = min(distances[n], RANGE) - (0 if is_floor else 0.05 + 0.01 * min(distances[n], RANGE) ** 2)
        scale = FINE / max(distances[n], FINE)
        dx, dy = (points[n, 0] - eye[0]) * scale, (points[n, 1] - eye[1]) * scale
        dz = (points[n, 2] - eye[2]) * scale
        for step in range(int(length / FINE)):
            i, j, z = int(eye[0] + 0.5 + dx * step), int(eye[1] + 0.5 + dy * step), eye[2] + dz * step
            if z >= high:
                seen[i, j] |= _AIR
            if is_floor and z < _SKIMMING:
                seen[i, j] |= _FLOOR
            layer = int(z / LAYER)
            if z >= 0 and layer < LAYERS and evidence[i, j, layer] and not touched[i, j, layer]:
                touched[i, j, layer] = True
                evidence[i, j, layer] -= 1


def _despeckled(depth: Array) -> Array:
    """Without the pixels that have fewer than two neighbours of like depth. Even a thin pole has two."""
    (height, width), padded = depth.shape, np.pad(depth, 1)
    shifts = (padded[i : i + height, j : j + width] for i in range(3) for j in range(3))
    return depth * (sum(np.abs(shifted - depth) < 0.05 * depth for shifted in shifts) >= 3)


@cache
def _disc(radius: float) -> Array:
    side = int(radius / FINE + 1e-6)
    return (np.hypot(*np.mgrid[-side : side + 1, -side : side + 1]) * FINE <= radius + 1e-6).view(np.uint8)


class Obstacles:
    def __init__(self, radius: float, height: float) -> None:
        """Of the body, in metres."""
        self.radius, self.height = radius, height
        self.evidence, self.seen = Grid((LAYERS,), np.uint8, cell=FINE), Grid((), np.uint8, cell=FINE)
        self.extent = Extent()
        self._margin = len(_disc(radius + CLEARANCE + FINE / 2)) // 2 + 1

    def update(self, view: DepthView) -> Extent:
        """Gives the cells of the semantic map whose `footing` may have changed. Its cost is not the map's."""
        view = view.thinned(OBSTACLE_SAMPLES)
        points, eye = view._replace(depth=_despeckled(view.depth)).points(), view.camera[:3, 3]
        distances = np.linalg.norm(points - eye, axis=1)
        first, shape = np.rint(eye[:2] / FINE).astype(int) - _REACH, (2 * _REACH + 1,) * 2
        both = np.vstack([eye, points]) / (FINE, FINE, 1) - (*first, 0)
        grids = self.evidence.window(first, shape), self.seen.window(first, shape)
        high = min(self.height, _OVERHEAD * eye[2])
        _trace(*grids, both[0], both[1:], distances, floor_tolerance(distances), high)
        corners = [[both[:, axis].min(), both[:, axis].max()] for axis in (0, 1)]
        low, top = np.rint(np.clip(corners, 0, 2 * _REACH)).astype(int).T
        return self._changed(first + low, tuple(top - low + 1))

    def vouch_for(self, x: float, y: float, radius: float) -> Extent:
        """The floor around there counts as seen. Whatever is seen on it is still an obstacle."""
        disc = _disc(radius)
        first = np.rint([x / FINE, y / FINE]).astype(int) - len(disc) // 2
        self.seen.window(first, disc.shape)[disc > 0] = _FLOOR | _AIR
        return self._changed(first, disc.shape)

    def _changed(self, first: Array, shape: tuple[int, ...]) -> Extent:
        self.extent.include(first, shape)
        return self.cells_around(first, shape)

    def cells_around(self, first: Cell | Array, shape: tuple[int, ...]) -> Extent:
        """Those of the semantic map from which the body would touch these fine ones."""
        cells = Extent(np.subtract(first, self._margin) // _PER_CELL)
        cells.include((np.add(first, shape) + self._margin) // _PER_CELL, (1, 1))
        return cells

    def occupancy(self, first: Cell | Array, shape: tuple[int, ...]) -> Array:
        """Fine cells, in Nav2's values. What is higher than the body is no obstacle."""
        is_occupied = self.evidence.window(first, shape)[..., : int(self.height / LAYER) + 1].any(axis=-1)
        is_seen = self.seen.window(first, shape) == _FLOOR | _AIR
        return np.select([is_occupied, is_seen], [OCCUPIED, FREE], UNKNOWN).astype(np.int8)

    def footing(self, first: Cell | Array, shape: tuple[int, ...]) -> Array:
        """For cells of the semantic map, in Nav2's values, whether the body can stand on their centres."""
        margin = self._margin
        sides = tuple((side - 1) * _PER_CELL + 2 * margin + 1 for side in shape)
        cells = self.occupancy(np.array(first) * _PER_CELL - margin, sides)
        is_near = cv2.dilate((cells == OCCUPIED).view(np.uint8), _disc(self.radius + CLEARANCE + FINE / 2))
        # A sensor's holes leave single cells unseen.
        is_free = cv2.morphologyEx((cells == FREE).view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3)))
        fits = cv2.erode(is_free, _disc(self.radius))
        centres = np.s_[margin:-margin:_PER_CELL, margin:-margin:_PER_CELL]
        return np.select([is_near[centres] > 0, fits[centres] > 0], [OCCUPIED, FREE], UNKNOWN)
