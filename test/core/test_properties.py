"""What must hold for any pose, message or cloud."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from rclpy.serialization import deserialize_message, serialize_message

from disco_core.commands import Leg, Move, Tilt, Turn
from disco_core.geometry import CELL, DepthView, Intrinsics, Pose, Transform, cell_of
from disco_core.records import POINT, BodyState, Frame, Outcome, PerceptionCapabilities, SemanticPoints
from disco_core.ros import acting, sensing
from disco_core.settings import Settings
from disco_core.tasks import Candidate, Subgoal, TaskRequest, Verb
from disco_mapping.mapper import Mapper
from disco_mapping.storage import load_map, save_map

SMALL = PerceptionCapabilities("test", ("Apple", "Mug"), ("navigate", "pick_up"))
metres, angles, stamps = st.floats(-50, 50), st.floats(-math.pi, math.pi), st.integers(1, 2**60)
poses, vectors = st.builds(Pose, metres, metres, angles), st.tuples(metres, metres, metres)
words = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20)
sides = st.integers(1, 9)
cells = st.tuples(st.integers(-12, 12), st.integers(-12, 12))
# Each cell of a view has one label and one set of affordances.
views = st.dictionaries(cells, st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=1, max_size=4)


def tuples_of(items):
    return st.lists(items, max_size=3).map(tuple)


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


@given(poses, st.floats(-10, 10))
def test_a_turn_to_any_heading_is_the_short_way_and_ends_there(pose, yaw):
    turn = pose.turn_to(yaw)
    assert abs(turn) <= math.pi and pose.turned(turn).turn_to(yaw) == pytest.approx(0, abs=1e-9)


@given(poses, st.floats(0.1, 5))
def test_a_move_is_along_the_bodys_x_axis(pose, distance):
    assert pose.moved(distance)[:2] == pytest.approx((pose.matrix @ [distance, 0, 0, 1])[:2], abs=1e-8)


@given(poses, st.floats(0, 2), st.floats(-1.5, 1.5))
def test_a_camera_is_a_rotation_and_never_a_mirror(pose, height, pitch):
    rotation = (pose.matrix @ Transform.of_camera(height, pitch).matrix)[:3, :3]
    assert rotation @ rotation.T == pytest.approx(np.eye(3)) and np.linalg.det(rotation) == pytest.approx(1)


@given(metres, metres)
def test_a_point_lies_in_its_cell(x, y):
    assert np.abs(cell_of(np.array([x, y])) * CELL - (x, y)).max() <= CELL / 2 + 1e-12


@given(poses, st.integers(2, 40))
def test_a_thinned_view_has_only_points_of_the_whole(pose, width):
    depth = np.random.default_rng(width).uniform(0.5, 4, (24, 40)).astype("f")
    view = DepthView(depth, Intrinsics(40, 24, 30.0, 31.0, 19.5, 12.5), pose.matrix)
    gaps = np.linalg.norm(view.thinned(width).points()[:, None] - view.points(), axis=2)
    assert gaps.min(axis=1).max() < 1e-6


@given(stamps, poses, st.floats(-1, 1), words, arrays(np.uint8, st.tuples(sides, sides, st.just(3))))
def test_any_frame_crosses_the_wire_unchanged(stamp, pose, pitch, held, color):
    k, body = Intrinsics(*color.shape[1::-1], 5.0, 6.0, 2.5, 1.0), BodyState(Outcome.FAILED, held, pitch)
    frame = Frame(stamp, color, k, Transform.of_pose(pose), Transform.of_camera(1.5, pitch), body)
    received = sensing.frame_of(*map(sent, sensing.frame_msgs(frame)))
    assert np.array_equal(received.color, color) and np.array_equal(received.camera, frame.camera)
    assert (received.stamp, received.intrinsics, received.body) == (stamp, k, body)


@given(stamps, arrays(POINT, st.integers(0, 20)))
def test_any_cloud_crosses_the_wire_bit_for_bit(stamp, points):
    received = sensing.points_of(sent(sensing.points_msg(SemanticPoints(stamp, points), "map")))
    assert received.stamp == stamp and received.points.tobytes() == points.tobytes()


@given(
    st.one_of(
        *(st.builds(it, angles) for it in (Move, Turn, Tilt)), st.builds(Leg, tuples_of(vectors), angles)
    )
)
def test_any_motion_crosses_the_wire(command):
    assert acting.command_of(sent(acting.command_msg(command, 1))) == command


@given(
    st.builds(
        Subgoal,
        st.sampled_from(Verb),
        tuples_of(st.builds(Candidate, words, st.floats(0, 1))),
        st.none() | vectors,
        tuples_of(st.integers(0, 2**32 - 1)),
        facing=st.none() | angles,
        hints=tuples_of(vectors),
    ),
    st.builds(TaskRequest, words, tuples_of(words), place=st.none() | poses),
)
def test_any_goal_crosses_the_wire(subgoal, request_):
    assert acting.subgoal_of(sent(acting.subgoal_msg(subgoal))) == subgoal
    assert acting.request_of(sent(acting.request_msg(request_))) == request_


def map_of(history, shift=(0, 0), order=0):
    mapper = Mapper(SMALL, 0.2, Settings())
    for view in history:
        rows = [(*np.add(cell, shift) * CELL, 0, 0, *what) for cell, what in view.items()]
        points = np.random.default_rng(order).permutation(np.array(rows, POINT).repeat(600))
        mapper.update(SemanticPoints(1, points))
    return mapper


def at(mapper, wanted):
    whole = mapper.whole()
    return whole.probabilities[*(np.array(list(wanted)) - whole.first).T]


@given(st.lists(views, min_size=1, max_size=3), st.tuples(st.integers(-60, 60), st.integers(-60, 60)))
def test_a_map_does_not_depend_on_its_origin_or_on_the_order_of_points(history, shift):
    seen = list({cell for view in history for cell in view})
    moved = map_of(history, shift, order=1)
    assert at(moved, np.add(seen, shift)) == pytest.approx(at(map_of(history), seen), abs=1e-5)


@given(st.lists(views, min_size=1, max_size=3))
def test_a_map_believes_its_last_view_and_has_no_opinion_of_the_unseen(history):
    mapper = map_of(history)
    whole, (first, floor) = mapper.whole(), mapper.occupancy()
    assert whole.seen.sum() == len({cell for view in history for cell in view})
    assert (whole.probabilities[~whole.seen] == 0.5).all() and (floor[~whole.seen] == -1).all()
    for cell, (label, bits) in history[-1].items():
        assert (at(mapper, [cell])[0] > 0.5).tolist() == [label == 1, label == 2, bits & 1 > 0, bits & 2 > 0]
        assert floor[*np.subtract(cell, first)] == (0 if bits & 1 else 100)


@given(st.lists(views, max_size=3))
def test_any_map_is_loaded_as_it_was_saved(tmp_path_factory, history):
    mapper, file = map_of(history), tmp_path_factory.getbasetemp() / "any.map"
    save_map(file, mapper, "map")
    before, after = mapper.whole(), load_map(file)[0].whole()
    assert before.first == after.first and np.array_equal(before.probabilities, after.probabilities)
