import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from rosbags.typesys import Stores, get_typestore

from disco_core.commands import Interact, Leg, Tilt, Touch, Turn
from disco_core.ros import acting, sensing
from disco_core.tasks import Candidate, Subgoal, TaskParameters, TaskRequest, TaskType, Verb
from support.scenes import loop_in, shipped


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


@pytest.fixture(scope="module")
def loop():
    loop = loop_in(shipped("kitchen"))
    loop.body.act(Turn(np.pi / 2))
    return loop


def test_a_frame_crosses_the_wire_bit_for_bit(loop):
    frame = loop.body.frame
    received = sensing.frame_of(*map(sent, sensing.frame_msgs(frame)))
    assert np.array_equal(received.color, frame.color) and np.array_equal(received.camera, frame.camera)
    assert (received.stamp, received.intrinsics, received.body) == (frame.stamp, frame.intrinsics, frame.body)


def test_detections_and_the_map_cross_the_wire(loop):
    seen = loop.controller.robot.latest
    detections = sensing.detections_of(sent(sensing.detections_msg(seen.detections, 7)))
    assert detections.items == seen.detections.items and np.array_equal(
        detections.masks, seen.detections.masks
    )
    window = sensing.window_of(sent(sensing.window_msg(seen.window, "map")))
    assert window.first == seen.window.first and np.array_equal(
        window.probabilities, seen.window.probabilities
    )


def test_the_occupancy_grid_follows_nav2():
    grid = sent(sensing.occupancy_msg((-2, 4), np.array([[0, 100], [-1, 0], [0, 0]]), 1, "map"))
    assert (grid.info.width, grid.info.height, list(grid.data)) == (3, 2, [0, -1, 0, 100, 0, 0])
    assert (grid.info.origin.position.x, grid.info.origin.position.y) == (-0.625, 0.875)


def test_numpy_numbers_and_integers_cross_the_wire():
    for command in (Tilt(np.float32(0.25)), Leg(((1, 2.5, 0),), 1)):
        assert acting.command_of(sent(acting.command_msg(command, 1))) == command


def test_an_interaction_crosses_the_wire():
    command = Interact(Touch.SLICE, "Apple", (1.0, 2.0, 0.5), np.eye(4, 6, dtype=bool), "Knife")
    received = acting.command_of(sent(acting.command_msg(command, 1)))
    assert np.array_equal(received.mask, command.mask)
    assert (received.verb, received.point, received.held_after) == (Touch.SLICE, (1, 2, 0.5), "Knife")


def test_goals_cross_the_wire():
    subgoal = Subgoal(Verb.GO_TO, (Candidate("Cup", 0.5),), (1.0, 2.0, 0.0), (3,), (4, 5), ("Mug",))
    assert acting.subgoal_of(sent(acting.subgoal_msg(subgoal))) == subgoal
    request = TaskRequest(
        "café", ("a", "b"), TaskParameters(TaskType.STACK, "Apple", "Shelf", "Bowl", True), True
    )
    assert acting.request_of(sent(acting.request_msg(request))) == request


def test_our_tf_message_is_the_standard_one(loop):
    tf = sensing.frame_msgs(loop.body.frame)[2]
    decoded = get_typestore(Stores.ROS2_KILTED).deserialize_cdr(
        serialize_message(tf), "tf2_msgs/msg/TFMessage"
    )
    assert [(link.header.frame_id, link.child_frame_id) for link in decoded.transforms] == [
        ("map", "odom"),
        ("odom", "base_link"),
        ("base_link", "camera_color_optical_frame"),
    ]
