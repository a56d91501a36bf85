"""Which solid each pixel sees, and how far away. A ray meets a solid in the frame of the unit solid."""

import numpy as np
from numba import njit

from disco_core.geometry import Array
from disco_sim_bridge.embedded.solids import Form

NEAR = np.float32(0.03)
FAR = np.float32(1e6)
F = np.float32
_ONE, _ZERO = F(1), F(0)
_FAST = {"contract", "reassoc", "arcp", "nsz", "afn"}  # rays parallel to a face need their infinities

kernel = njit(cache=True, fastmath=_FAST, error_model="numpy")


@kernel
def _rectangle(
    centre: Array, axes: Array, focal: float, width: int, height: int
) -> tuple[int, int, int, int]:
    """The columns and rows that a box in the camera's frame can cover."""
    points = np.empty((8, 3), np.float32)
    for corner in range(8):
        for axis in range(3):
            points[corner, axis] = centre[axis]
            for column in range(3):
                points[corner, axis] += axes[axis, column] * (1 if corner >> column & 1 else -1)
    left, right, top, bottom = 1e6, -1e6, 1e6, -1e6
    for a in range(8):
        if points[a, 2] <= NEAR:
            continue
        for b in (a, a ^ 1, a ^ 2, a ^ 4):  # the corner itself, and where its edges cross the near plane
            if b == a or points[b, 2] <= NEAR:
                share = 0.0 if b == a else (points[a, 2] - NEAR) / (points[a, 2] - points[b, 2])
                z = points[a, 2] + share * (points[b, 2] - points[a, 2])
                x = (points[a, 0] + share * (points[b, 0] - points[a, 0])) / z * focal + width / 2
                y = (points[a, 1] + share * (points[b, 1] - points[a, 1])) / z * focal + height / 2
                left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
    return int(max(left, 0)), int(min(right + 1, width)), int(max(top, 0)), int(min(bottom + 1, height))


@njit(inline="always", fastmath=_FAST, error_model="numpy")
def _meet_box(ox: F, oy: F, oz: F, dx: F, dy: F, dz: F) -> F:
    rx, ry, rz = _ONE / dx, _ONE / dy, _ONE / dz
    enter = max(-ox * rx - abs(rx), -oy * ry - abs(ry), -oz * rz - abs(rz))
    leave = min(-ox * rx + abs(rx), -oy * ry + abs(ry), -oz * rz + abs(rz))
    return enter if (enter <= leave) & (enter > NEAR) else FAR


@njit(inline="always", fastmath=_FAST, error_model="numpy")
def _meet_ball(ox: F, oy: F, oz: F, dx: F, dy: F, dz: F) -> F:
    a = dx * dx + dy * dy + dz * dz
    closest = -(ox * dx + oy * dy + oz * dz) / a
    spare = _ONE - (ox + closest * dx) ** 2 - (oy + closest * dy) ** 2 - (oz + closest * dz) ** 2
    enter = closest - np.sqrt(max(spare, _ZERO) / a)
    return enter if (spare >= _ZERO) & (enter > NEAR) else FAR


@njit(inline="always", fastmath=_FAST, error_model="numpy")
def _meet_cone(ox: F, oy: F, oz: F, dx: F, dy: F, dz: F, low: F, high: F, form: int) -> F:
    # Starting from the ray's closest approach keeps a pencil two metres away within float32.
    start = -(ox * dx + oy * dy + oz * dz) / (dx * dx + dy * dy + dz * dz)
    ox, oy, oz = ox + start * dx, oy + start * dy, oz + start * dz
    slope = (high - low) * np.float32(0.5)
    radius, widening = low + slope + slope * oz, slope * dz
    a, b = dx * dx + dy * dy - widening * widening, ox * dx + oy * dy - radius * widening
    square = b * b - a * (ox * ox + oy * oy - radius * radius)
    root, best = np.sqrt(max(square, _ZERO)), FAR
    t = (-b - root) / a
    best = t if (square >= _ZERO) & (abs(oz + t * dz) <= _ONE) & (t + start > NEAR) else best
    t = (-b + root) / a
    best = t if (square >= _ZERO) & (abs(oz + t * dz) <= _ONE) & (t + start > NEAR) & (t < best) else best
    t = (-_ONE - oz) / dz
    inside = (ox + t * dx) ** 2 + (oy + t * dy) ** 2 <= low * low
    best = t if inside & (form != Form.RING.value) & (t + start > NEAR) & (t < best) else best
    t = (_ONE - oz) / dz
    inside = (ox + t * dx) ** 2 + (oy + t * dy) ** 2 <= high * high
    best = t if inside & (form == Form.CYLINDER.value) & (t + start > NEAR) & (t < best) else best
    return best + start


@kernel
def _draw(
    form: int, low: F, high: F, ray: Array, xs: Array, y: F, depth: Array, seen: Array, index: int
) -> None:
    """One row of one solid. The loops have no branches, so that they vectorise."""
    ox, oy, oz, sx, sy, sz = ray[0, 3], ray[1, 3], ray[2, 3], ray[0, 0], ray[1, 0], ray[2, 0]
    bx, by, bz = ray[0, 1] * y + ray[0, 2], ray[1, 1] * y + ray[1, 2], ray[2, 1] * y + ray[2, 2]
    if form == Form.BOX.value:
        for c in range(len(xs)):
            t = _meet_box(ox, oy, oz, bx + sx * xs[c], by + sy * xs[c], bz + sz * xs[c])
            seen[c], depth[c] = index if t < depth[c] else seen[c], min(t, depth[c])
    elif form == Form.BALL.value:
        for c in range(len(xs)):
            t = _meet_ball(ox, oy, oz, bx + sx * xs[c], by + sy * xs[c], bz + sz * xs[c])
            seen[c], depth[c] = index if t < depth[c] else seen[c], min(t, depth[c])
    else:
        for c in range(len(xs)):
            t = _meet_cone(ox, oy, oz, bx + sx * xs[c], by + sy * xs[c], bz + sz * xs[c], low, high, form)
            seen[c], depth[c] = index if t < depth[c] else seen[c], min(t, depth[c])


@kernel
def rasterise(
    solids: Array, camera: Array, focal: float, width: int, height: int
) -> tuple[Array, Array, Array]:
    """Depth, the index of the solid at each pixel (-1 for none), and each solid's camera-to-unit matrix."""
    depth = np.full((height, width), FAR / np.float32(2), np.float32)
    seen = np.full((height, width), -1, np.int32)
    to_unit = np.empty((len(solids), 3, 4), np.float32)
    xs = ((np.arange(width) + 0.5 - width / 2) / focal).astype(np.float32)
    centre, axes = np.empty(3, np.float32), np.empty((3, 3), np.float32)
    for index in range(len(solids)):
        solid, ray = solids[index], to_unit[index]
        centre[:], axes[:] = 0, 0
        for world in range(3):
            for axis in range(3):
                centre[axis] += camera[world, axis] * (solid.centre[world] - camera[world, 3])
                for column in range(3):
                    axes[axis, column] += camera[world, axis] * solid.axes[world, column]
        left, right, top, bottom = _rectangle(centre, axes, focal, width, height)
        if left >= right or top >= bottom:
            continue
        for column in range(3):
            scale = _ONE / (axes[0, column] ** 2 + axes[1, column] ** 2 + axes[2, column] ** 2)
            ray[column, 3] = 0
            for axis in range(3):
                ray[column, axis] = axes[axis, column] * scale
                ray[column, 3] -= axes[axis, column] * scale * centre[axis]
        for row in range(top, bottom):
            y = np.float32((row + 0.5 - height / 2) / focal)
            _draw(
                solid.form, solid.radii[0], solid.radii[1], ray, xs[left:right], y,
                depth[row, left:right], seen[row, left:right], np.int32(index),
            )  # fmt: skip
    return depth, seen, to_unit
