"""Colour, depth and instance images of a scene."""

from functools import cache

import cv2
import numpy as np
from numba import njit

from disco_core.geometry import Array, Intrinsics
from disco_core.vocabulary import LAMPS
from disco_sim_bridge.embedded.raster import rasterise
from disco_sim_bridge.embedded.scene import Scene
from disco_sim_bridge.embedded.shade import shade
from disco_sim_bridge.simulator import View

cv2.setNumThreads(0)  # frames are too small to gain, and its pool does not survive a fork

NOISE = 1.5  # grey levels, one standard deviation
FLICKER = 0.01  # of the whole frame's brightness, at most


@cache
def _noise(width: int, height: int) -> Array:
    """A frame takes a slice of this at a random offset: fresh noise would cost as much as the drawing."""
    return np.random.default_rng(0).normal(0.5, NOISE, 2 * 3 * width * height).astype(np.float32)


def _lights(scene: Scene, camera: Array) -> Array:
    lights = np.append(scene.light, np.zeros(4, np.float32))
    lamps = [thing for thing in scene.things if thing.is_on and thing.category in (*LAMPS, "Microwave")]
    if lamps:
        nearest = min(lamps, key=lambda lamp: float(np.linalg.norm(lamp.centre - camera[:3, 3])))
        lights[8:] = *(nearest.centre + nearest.rotation[:, 2] * nearest.size[2] * 0.3), 0.25
    for start in (0, 8):
        lights[start : start + 3] = (lights[start : start + 3] - camera[:3, 3]) @ camera[:3, :3]
    return lights


def render(scene: Scene, camera: Array, intrinsics: Intrinsics, rng: np.random.Generator) -> View:
    """`camera` is the optical frame in the room. The principal point is taken to be the image's centre."""
    width, height, focal = intrinsics.width, intrinsics.height, intrinsics.fx
    solids = scene.standing
    if scene.held:
        solids = np.concatenate([solids, scene.solids_of(scene.with_contents(scene.held))])
    eye = camera.astype(np.float32)
    depth, seen, to_unit = rasterise(solids, eye, focal, width, height)
    offset = rng.integers(3 * width * height)
    noise = _noise(width, height)[offset : offset + 3 * width * height].reshape(height, 3, width)
    gain = np.float32(255 * (1 + rng.uniform(-FLICKER, FLICKER)))
    shadow = cv2.blur(np.minimum(depth, 20), (7, 7))
    color = shade(
        solids, to_unit, eye, focal, depth, seen, shadow, scene.textures, _lights(scene, camera), gain, noise
    )
    owners = np.append(solids["owner"] + 1, 0).astype(np.uint16)
    return View(color, depth, owners.take(seen, mode="wrap"), camera)


@njit(cache=True)
def _squared_distances(instances: Array, depth: Array, camera: Array, k: Array, count: int) -> Array:
    least, xs = np.full(count + 1, np.inf), (np.arange(depth.shape[1]) - k[2]) / k[0]
    for row in range(depth.shape[0]):
        y = (row - k[3]) / k[1]
        east, north = camera[0, 1] * y + camera[0, 2], camera[1, 1] * y + camera[1, 2]
        for column, x in enumerate(xs):
            square = ((camera[0, 0] * x + east) ** 2 + (camera[1, 0] * x + north) ** 2) * float(
                depth[row, column]
            ) ** 2
            least[instances[row, column]] = min(least[instances[row, column]], square)
    return least


def nearest_points(view: View, intrinsics: Intrinsics, count: int) -> Array:
    """For 0 and each of `count` instances, how far from the camera its nearest pixel is, horizontally."""
    return np.sqrt(
        _squared_distances(view.instances, view.depth, view.camera, np.array(intrinsics[2:]), count)
    )
