"""Drivers of every kind, over real DDS."""

import array

import cv2
import numpy as np
import pytest
from nav_msgs.msg import Odometry
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from tf2_msgs.msg import TFMessage

from disco.client import Client
from disco_core.geometry import Pose, Transform
from disco_core.ros import sensing, topics
from disco_core.ros.runtime import every
from disco_robot_bridge.config import RobotConfig
from disco_robot_bridge.ros.inputs import Inputs
from support.bags import pinhole

DEPTH, STILL = np.full((48, 64), 2500, "u2"), Transform.of_pose(Pose(1, 2, 0.5))
NAMES = {"color": "/d/rgb/image", "depth": "/d/depth/image", "odom": "/d/odom", "tf": "/d/tf"}


def depth_message(stamp, is_compressed):
    if not is_compressed:
        return sensing.image_msg(DEPTH, "16UC1", stamp)
    data = array.array("B", bytes(12) + cv2.imencode(".png", DEPTH)[1].tobytes())
    header = sensing.header(stamp, topics.CAMERA_FRAME)
    return CompressedImage(header=header, format="16UC1; compressedDepth png", data=data)


def drive(client, config, qos, has_mount=True):
    """Starts the drivers, and then the bridge's inputs."""
    node, is_compressed = client.node, config.depth.endswith("Depth")
    if has_mount:
        mount = sensing.tf_msg(0, ("base_link", topics.CAMERA_FRAME, Transform.of_camera(1, 0)))
        topics.Topic("/d/tf_static", TFMessage).publisher(node).publish(mount)
    makers = [
        (Image, config.color, lambda stamp: sensing.image_msg(np.zeros((48, 64, 3), "u1"), "rgb8", stamp)),
        (
            CompressedImage if is_compressed else Image,
            config.depth,
            lambda it: depth_message(it, is_compressed),
        ),
        (CameraInfo, "/d/rgb/camera_info", lambda stamp: sensing.camera_info_msg(pinhole(64, 48, 50), stamp)),
        (Odometry, config.odom, lambda stamp: sensing.odometry_msg(STILL, stamp)),
        (TFMessage, config.tf, lambda stamp: sensing.tf_msg(stamp, ("odom", "base_link", STILL))),
    ]
    publishers = [(node.create_publisher(kind, name, qos), make) for kind, name, make in makers]
    inputs, stamps = Inputs(node, config), iter(range(10**9, 10**12, 10**7))

    def publish():
        stamp = next(stamps)
        for publisher, make in publishers:
            publisher.publish(make(stamp))
        inputs.senses.look()

    every(node, 0.02, publish)
    return inputs


def config_of(**changes):
    return RobotConfig(**{**NAMES, "radius": 0.2, "height": 1, "map_frame": "odom", "timeout": 3, **changes})


def faults(inputs):
    return {it.name: it.detail for it in inputs.examine() if not it.ok}


@pytest.mark.parametrize(
    ("qos", "changes"),
    [
        (qos_profile_sensor_data, {}),
        (QoSProfile(depth=5), {"depth": "/d/depth/image/compressedDepth"}),
        (QoSProfile(depth=5), {"reliable_images": True}),
    ],
)
def test_frames_come_from_either_kind_of_camera(qos, changes):
    with Client() as client:
        inputs = drive(client, config_of(**changes), qos)
        client.wait(lambda: inputs.senses.sight, "the camera", 30)
        assert inputs.senses.sight.view.depth == pytest.approx(2.5) and not faults(inputs)
        assert inputs.senses.sight.base == pytest.approx((1, 2, 0.5))


def test_a_missing_transform_and_a_stopped_clock_are_named():
    with Client() as client:
        inputs = drive(client, config_of(use_sim_time=True), qos_profile_sensor_data, has_mount=False)
        client.wait(lambda: "TF does not join" in faults(inputs)["frames"], "the camera", 30)
        assert f"'{topics.CAMERA_FRAME}' to 'odom'" in faults(inputs)["frames"]
        assert "/clock is stopped" in faults(inputs)["clock"]
