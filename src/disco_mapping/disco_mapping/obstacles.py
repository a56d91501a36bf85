"""Where a real robot can stand, from a depth sensor alone. Unknown space is not free."""

import numpy as np
from numba import njit
from scipy import ndimage

from disco_core.geometry import CELL, Array, DepthView, floor_tolerance
from disco_core.grid import Cell, Extent, Grid

FINE = 0.05  # metres; cell (i, j) is centred on (i, j) * FINE
LAYERS, LAYER = 18, 0.1  # metres
RANGE = 4.5  # metres; farther off, consumer sensors err by more than a cell
UNKNOWN, FREE, OCCUPIED = -1, 0, 100
_PER_CELL = round(CELL / FINE)
_REACH = round(RANGE / FINE) + 1
_SAMPLES = 160  # across the image
_HIT, _MOST = 3, 9  # views through an obstacle that clear it: after one sighting, and at most
_SKIMMING = 0.1  # metres; a ray as low as this on its way to the floor shows that there is floor


@njit(cache=True, fastmath=True)
def _trace(evidence: Array, floor: Array, eye: Array, points: Array, tolerances: Array) -> None:
    """In cells from the window's corner, with heights in metres. One view counts once in each voxel."""
    touched = np.zeros(evidence.shape, np.bool_)
    for n in range(len(points)):
        i, j, z = round(points[n, 0]), round(points[n, 1]), points[n, 2]
        if z < -2 * tolerances[n]:
            floor[i, j] = False  # stairs going down
        elif z < tolerances[n]:
            floor[i, j] = True
        elif z < LAYERS * LAYER and not touched[i, j, int(z / LAYER)]:
            touched[i, j, int(z / LAYER)] = True
            evidence[i, j, int(z / LAYER)] = min(evidence[i, j, int(z / LAYER)] + _HIT, _MOST)
    for n in range(len(points)):
        dx, dy, dz = points[n, 0] - eye[0], points[n, 1] - eye[1], points[n, 2] - eye[2]
        length = max(np.sqrt(dx * dx + dy * dy + (dz / FINE) ** 2), 1.0)
        is_floor = -2 * tolerances[n] <= points[n, 2] < tolerances[n]
        # A ray stops short of an obstacle, whose face is only known to within the sensor's noise.
        for step in range(int(length - (0 if is_floor else 2 * tolerances[n] / FINE))):
            share = step / length
            i, j, z = round(eye[0] + dx * share), round(eye[1] + dy * share), eye[2] + dz * share
            floor[i, j] |= is_floor and z < _SKIMMING
            if (
                0 <= z < LAYERS * LAYER
                and evidence[i, j, int(z / LAYER)]
                and not touched[i, j, int(z / LAYER)]
            ):
                touched[i, j, int(z / LAYER)] = True
                evidence[i, j, int(z / LAYER)] -= 1


class Obstacles:
    def __init__(self, radius: float, height: float) -> None:
        """Of the body, in metres."""
        self.radius, self.height = radius, height
        self.evidence, self.floor = Grid((LAYERS,), np.uint8, cell=FINE), Grid((), bool, cell=FINE)
        self.extent = Extent()

    def update(self, view: DepthView) -> None:
        """Its cost does not grow with the map."""
        stride = max(view.depth.shape[1] // _SAMPLES, 1)
        rows, columns = np.nonzero(view.depth[::stride, ::stride] > 0)
        rows, columns = rows * stride, columns * stride
        points, eye = (
            view.intrinsics.unproject(rows, columns, view.depth[rows, columns], view.camera),
            view.camera[:3, 3],
        )
        distances = np.linalg.norm(points - eye, axis=1)
        points, distances = points[distances < RANGE], distances[distances < RANGE]
        if not len(points):
            return
        first, shape = np.rint(eye[:2] / FINE).astype(int) - _REACH, (2 * _REACH + 1,) * 2
        both = np.vstack([eye, points]) / (FINE, FINE, 1) - (*first, 0)
        _trace(
            self.evidence.window(first, shape),
            self.floor.window(first, shape),
            both[0],
            both[1:],
            floor_tolerance(distances),
        )
        low, high = np.rint([both[:, :2].min(axis=0), both[:, :2].max(axis=0)]).astype(int)
        self.extent.include(first + low, tuple(high - low + 1))

    def occupancy(self, first: Cell | Array, shape: tuple[int, ...]) -> Array:
        """Fine cells, in Nav2's values. What is higher than the body is no obstacle."""
        is_occupied = self.evidence.window(first, shape)[..., : int(self.height / LAYER) + 1].any(axis=-1)
        return np.select([is_occupied, self.floor.window(first, shape)], [OCCUPIED, FREE], UNKNOWN).astype(
            np.int8
        )

    def navigable(self, first: Cell, shape: tuple[int, ...]) -> Array:
        """For cells of the semantic map, whether the body can stand on their centres."""
        margin = int(self.radius / FINE) + 2
        sides = tuple((side - 1) * _PER_CELL + 2 * margin + 1 for side in shape)
        cells = self.occupancy(np.array(first) * _PER_CELL - margin, sides)
        is_clear = cells == FREE
        if (cells == OCCUPIED).any():
            is_clear &= ndimage.distance_transform_edt(cells != OCCUPIED) * FINE > self.radius + FINE / 2
        return is_clear[margin:-margin:_PER_CELL, margin:-margin:_PER_CELL]
