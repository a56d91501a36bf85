import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from disco_core.errors import BadInput, known_name
from disco_core.geometry import Intrinsics, Pose, Transform
from disco_core.grid import Grid
from disco_core.settings import make_settings

K = Intrinsics(640, 480, 520.0, 515.0, 325.5, 250.0)
metres, angles = st.floats(-50, 50), st.floats(-3, 3)


def test_the_optical_frame_looks_ahead_and_down():
    camera = Transform.of_camera(1.5, math.radians(45)).matrix
    centre, right = K.unproject(
        np.array([250.0] * 2), np.array([325.5, 845.5]), np.full(2, 1.5 * 2**0.5), camera
    )
    assert centre == pytest.approx([1.5, 0, 0])
    assert right[1] < 0


@given(metres, metres, angles, st.floats(-1, 1), st.integers(0, 479), st.integers(0, 639), st.floats(0.1, 10))
def test_projection_undoes_unprojection(x, y, yaw, pitch, row, column, depth):
    camera = Transform.of_pose(Pose(x, y, yaw)).matrix @ Transform.of_camera(1.2, pitch).matrix
    points = K.unproject(np.array([row]), np.array([column]), np.array([depth]), camera)
    assert np.ravel(K.project(points, camera)) == pytest.approx([row, column, depth])


@given(metres, metres, angles)
def test_a_pose_survives_its_transform(x, y, yaw):
    assert Transform.of_pose(Pose(x, y, yaw)).pose == pytest.approx((x, y, yaw), abs=1e-9)


@given(
    st.lists(st.tuples(st.integers(-150, 150), st.integers(-150, 150)), min_size=1, max_size=8, unique=True)
)
def test_a_grid_keeps_its_values_as_it_grows(cells):
    grid = Grid((), int, -1)
    for number, cell in enumerate(cells):
        grid.window(cell, (1, 1))[:] = number
    assert [grid.window(cell, (1, 1)).item() for cell in cells] == list(range(len(cells)))
    assert (grid.values >= 0).sum() == len(cells)


def test_a_grid_refuses_to_grow_without_bound():
    with pytest.raises(BadInput, match="200 m"):
        Grid((), int).window((10**6, 0), (1, 1))


def test_names_ignore_case_and_spacing_and_suggest_the_nearest():
    assert known_name("Living Room", ["living_room", "kitchen"], "home") == "living_room"
    with pytest.raises(BadInput, match="did you mean 'kitchen'"):
        known_name("kichen", ["living_room", "kitchen"], "home")


def test_switches_override_a_preset():
    settings = make_settings("paper", "gradient_steps=5, fine-control=off")
    assert (settings.search, settings.gradient_steps, settings.fine_control) == ("random", 5, "off")
    with pytest.raises(BadInput, match="gradient_steps=0"):
        make_settings("best", "gradient_steps=0")
