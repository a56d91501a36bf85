"""What the camera's mounting says about each cell of the image, before anything is seen."""

from functools import lru_cache

import numpy as np

from disco_core.geometry import CELL, Array, Intrinsics, Transform

STRIDE = 4  # pixels along a cell's side
PLANES = 12
SLOPES = slice(8, 12)  # the planes that turn a surface's distance into depth
_FARTHEST = 6.0  # metres of depth, for rays that never meet the floor


def _rays(intrinsics: Intrinsics, mount: Transform, stride: int) -> tuple[Array, Array]:
    """[3, row, column]: metres ahead, left and up for each metre of depth. Then the depth of the floor."""
    rows, columns = np.mgrid[: intrinsics.height : stride, : intrinsics.width : stride] + (stride - 1) / 2
    ends = intrinsics.unproject(rows, columns, np.ones(rows.shape), mount.matrix)
    rays, height = np.moveaxis(ends - mount.translation, -1, 0), mount.translation[2]
    return rays, height / np.maximum(-rays[2], height / _FARTHEST)


@lru_cache(16)
def ray_planes(intrinsics: Intrinsics, mount: Transform) -> Array:
    """[plane, h / 4, w / 4]: each ray's direction, where it would meet the floor, and its slopes.

    A wall ahead, a wall aside and a table top each keep one distance from the camera along their normal.
    The logarithm of their depth is that of the distance plus a slope. The last slope is the floor's depth.
    """
    rays, to_floor = _rays(intrinsics, mount, STRIDE)
    phases = 2 * np.pi * to_floor * rays[:2] / CELL
    waves = np.concatenate([np.sin(phases), np.cos(phases)]) * (to_floor < 4)
    ahead = np.log(np.maximum(to_floor * rays[0], 0.1))
    slopes = -np.log(np.maximum(np.abs(rays), 0.1))
    return np.array(
        [*rays * np.array([1, 2, 2])[:, None, None], ahead, *waves, *slopes, np.log(to_floor)], "f"
    )


@lru_cache(16)
def floor_cells(intrinsics: Intrinsics, mount: Transform) -> Array:
    """For each pixel, a number for the map cell in which its ray meets the floor, from a cell's centre."""
    rays, to_floor = _rays(intrinsics, mount, 1)
    ahead, left = np.rint(to_floor * rays[:2] / CELL)
    return np.unique(ahead * 1000 + left, return_inverse=True)[1].reshape(ahead.shape)
