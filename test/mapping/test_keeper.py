import math
from dataclasses import replace

import numpy as np
import pytest

from disco_core.errors import BadInput
from disco_core.geometry import CELL, DepthView, Pose
from disco_core.grid import FREE, OCCUPIED
from disco_core.records import POINT, BodyCapabilities, SemanticPoints
from disco_core.settings import Settings
from disco_core.vocabulary import CLASSES
from disco_mapping.keeper import Keeper
from disco_perception.models import Oracle
from support.bags import Rig
from support.scenes import room

BODY = BodyCapabilities("robot", 0.25, 1.57, (0.5,), True, 1, 0.2, senses_depth=True, height=1.4)
UNLOCALISED = replace(BODY, map_frame="odom", is_localised=False)
RIG = Rig(room().scene)


def keeper_in(folder, body=BODY, perception=Oracle.capabilities):
    return Keeper(body, perception, Settings(), folder)


def see(keeper, shift=0.0):
    """The wall at x = 4 and a mug at (3, 2), all shifted along both axes."""
    view = RIG.view(Pose(0.5, 2, 0))
    camera = Pose(shift, shift).matrix @ view.camera
    keeper.sense(DepthView(view.depth, RIG.color, camera), Pose(0.5 + shift, 2 + shift))
    points = np.zeros(1000, POINT)
    points["x"], points["y"], points["label"] = 3 + shift, 2 + shift, 1 + CLASSES.index("Mug")
    return keeper.mapper.update(SemanticPoints(1, points))


def footing_at(keeper, x, y):
    first, cells = keeper.mapper.occupancy()
    return cells[round(x / CELL) - first[0], round(y / CELL) - first[1]]


def test_a_map_is_loaded_whole_and_reset_empties_it(tmp_path):
    see(first := keeper_in(tmp_path))
    first.save("upstairs/my room", for_nav2=True)
    assert {it.name for it in (tmp_path / "upstairs").iterdir()} == {
        "my room.map",
        "my room.yaml",
        "my room.pgm",
    }
    (second := keeper_in(tmp_path)).load("upstairs/my room.map", None)
    assert np.array_equal(second.mapper.whole().probabilities, first.mapper.whole().probabilities)
    second.reset()
    assert not second.mapper.places("mug")[0] and second.mapper.generation == 2


def test_with_no_localisation_a_map_needs_a_start_pose_and_is_placed_by_it(tmp_path):
    see(first := keeper_in(tmp_path, UNLOCALISED))
    first.save("room", False)
    second = keeper_in(tmp_path, UNLOCALISED)
    second.sense(DepthView(np.zeros((4, 4), "f"), RIG.color, np.eye(4)), Pose())
    with pytest.raises(BadInput, match="start_pose"):
        second.load("room", None)
    second.load("room", Pose(2, 2, math.pi / 2))
    (mug,), _ = second.mapper.places("mug")
    assert (mug.x, mug.y) == (0, -1)
    assert (footing_at(second, 0, -0.5), footing_at(second, 0, -2)) == (FREE, OCCUPIED)


@pytest.mark.parametrize("name", ["../outside", "link/outside", "escape", "", ".map", "a\0b"])
def test_the_services_keep_inside_their_folder(tmp_path, name):
    (folder := tmp_path / "maps").mkdir()
    (folder / "link").symlink_to(tmp_path)
    (folder / "escape.map").symlink_to(tmp_path / "outside.map")
    keeper_in(tmp_path).save("outside", False)
    before, keeper = (tmp_path / "outside.map").read_bytes(), keeper_in(folder)
    see(keeper)
    for each in (name, str(tmp_path / "outside")):
        with pytest.raises(BadInput):
            keeper.save(each, False)
        with pytest.raises(BadInput):
            keeper.load(each, None)
    assert (tmp_path / "outside.map").read_bytes() == before


def test_a_map_that_does_not_fit_is_refused_and_the_running_one_is_kept(tmp_path):
    keeper_in(tmp_path, perception=replace(Oracle.capabilities, labels=("Mug",))).save("other", False)
    keeper_in(tmp_path, replace(BODY, senses_depth=False)).save("simulated", False)
    see(keeper := keeper_in(tmp_path))
    (tmp_path / "cut.map").write_bytes(keeper.save("whole", False).read_bytes()[:-9])
    for name, cause in (
        ("other", "labels"),
        ("simulated", "kind of body"),
        ("cut", "cut short"),
        ("no", "no map"),
    ):
        with pytest.raises(BadInput, match=cause):
            keeper.load(name, None)
    assert keeper.mapper.places("mug")[0] and keeper.mapper.generation == 0


def test_a_frame_touches_as_few_cells_on_a_large_floor(tmp_path):
    keeper = keeper_in(tmp_path)
    near, far = see(keeper), see(keeper, shift=60.0)
    assert far.seen.shape == near.seen.shape and len(keeper.mapper.places("mug")[0]) == 2
