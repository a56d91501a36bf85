import cv2
import numpy as np
import pytest

from disco_core.geometry import DepthView, Pose
from disco_core.grid import FREE, OCCUPIED, UNKNOWN
from disco_mapping.obstacles import FINE, Obstacles
from support.bags import Rig
from support.scenes import room

TABLE = [{"class": "DiningTable", "at": [2.5, 2], "facing": "west"}]
EAST = Pose(0.5, 2, 0)


def view_of(rig, pose=EAST, spoil=lambda depth: depth):
    view = rig.view(pose)
    return DepthView(cv2.medianBlur(spoil(view.depth).astype("f4"), 3), rig.color, view.camera)


def at(obstacles, x, y):
    return obstacles.occupancy((round(x / FINE), round(y / FINE)), (1, 1)).item()


def test_a_noisy_floor_is_passable_and_what_is_out_of_view_is_not():
    rng, obstacles, rig = np.random.default_rng(0), Obstacles(0.25, 1.5), Rig(room().scene)

    def noisy(depth):
        strays = rng.uniform(0.3, 4, depth.shape)
        return np.where(rng.random(depth.shape) < 0.005, strays, depth + rng.normal(0, 0.02, depth.shape))

    for _ in range(5):
        obstacles.update(view_of(rig, spoil=noisy))
    assert (obstacles.footing((8, 7), (6, 3)) == FREE).all()
    assert (at(obstacles, 4, 2), at(obstacles, 0.6, 3)) == (OCCUPIED, UNKNOWN)
    assert (obstacles.footing((1, 11), (2, 3)) == UNKNOWN).all()
    assert (obstacles.footing((15, 8), (2, 1)) == OCCUPIED).all()


@pytest.mark.parametrize(("height", "fits"), [(0.35, True), (1.5, False)])
def test_only_a_low_robot_fits_under_a_table(height, fits):
    obstacles, scene = Obstacles(0.2, height), room(TABLE).scene
    obstacles.update(view_of(Rig(scene)))
    for _ in range(12):  # views of the floor under it say nothing of its top
        obstacles.update(view_of(Rig(scene, height=0.3, pitch=0.3), Pose(1.6, 2, 0)))
    assert (obstacles.footing((10, 8), (1, 1)).item() == FREE) == fits


def test_floor_is_not_free_until_the_space_over_it_has_been_seen():
    obstacles, scene = Obstacles(0.2, 1.5), room().scene
    obstacles.update(view_of(Rig(scene, pitch=0.9)))
    assert (at(obstacles, 1.0, 2), at(obstacles, 2.2, 2)) == (FREE, UNKNOWN)
    obstacles.update(view_of(Rig(scene, pitch=0.1)))
    assert at(obstacles, 2.2, 2) == FREE


def test_later_views_clear_what_has_gone():
    obstacles, before, after = (
        Obstacles(0.2, 1.5),
        view_of(Rig(room(TABLE).scene)),
        view_of(Rig(room().scene)),
    )
    obstacles.update(before)
    assert obstacles.footing((9, 8), (1, 1)) == OCCUPIED
    for _ in range(3):
        obstacles.update(after)
    assert obstacles.footing((9, 8), (1, 1)) == FREE
