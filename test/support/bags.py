"""Messages as camera drivers send them, and recordings of them."""

from dataclasses import dataclass
from types import SimpleNamespace

import cv2
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from scipy.spatial.transform import Rotation

from disco_core.geometry import Intrinsics, Pose, Transform
from disco_sim_bridge.embedded.camera import render

STORE = get_typestore(Stores.ROS2_JAZZY)
msg = SimpleNamespace(**{name.rpartition("/")[2]: kind for name, kind in STORE.types.items()})


def header(seconds, frame="camera"):
    return msg.Header(msg.Time(*divmod(round(seconds * 1e9), 10**9)), frame)


def image(pixels, encoding, seconds=1, frame="camera", padding=0):
    rows = np.pad(np.ascontiguousarray(pixels).view("u1").reshape(len(pixels), -1), ((0, 0), (0, padding)))
    is_big = pixels.dtype.byteorder == ">"
    return msg.Image(header(seconds, frame), *pixels.shape[:2], encoding, is_big, rows.shape[1], rows.ravel())


def compressed(pixels, name, prefix=b"", seconds=1, frame="camera"):
    data = prefix + cv2.imencode(".png", pixels)[1].tobytes()
    return msg.CompressedImage(header(seconds, frame), name, np.frombuffer(data, "u1"))


def camera_info(k, frame="camera", distortion=(0, 0, 0, 0, 0)):
    matrix = np.array([k.fx, 0, k.cx, 0, k.fy, k.cy, 0, 0, 1], float)
    rest = np.eye(3).ravel(), np.zeros(12), 0, 0, msg.RegionOfInterest(0, 0, 0, 0, False)
    return msg.CameraInfo(
        header(0, frame), k.height, k.width, "plumb_bob", np.array(distortion, float), matrix, *rest
    )


def link(parent, child, matrix, seconds=0):
    rotation = msg.Quaternion(*Rotation.from_matrix(matrix[:3, :3]).as_quat())
    return msg.TransformStamped(
        header(seconds, parent), child, msg.Transform(msg.Vector3(*matrix[:3, 3]), rotation)
    )


def pinhole(width, height, focal):
    return Intrinsics(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)


def write_bag(folder, messages, storage="MCAP"):
    """`messages` are seconds, a topic and a message."""
    with Writer(folder, version=9, storage_plugin=StoragePlugin[storage]) as writer:
        connections = {}
        for seconds, topic, message in sorted(messages, key=lambda it: it[0]):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, message.__msgtype__, typestore=STORE)
            writer.write(
                connections[topic], round(seconds * 1e9), STORE.serialize_cdr(message, message.__msgtype__)
            )
    return folder


@dataclass
class Rig:
    """A camera on a base in a scene, which is its `odom` frame."""

    scene: object
    color: Intrinsics = pinhole(320, 240, 260)  # noqa: RUF009
    height: float = 1.1
    pitch: float = 0.45

    @property
    def mount(self):
        return Transform.of_camera(self.height, self.pitch).matrix

    def view(self, pose, intrinsics=None, shift=0.0):
        camera = Transform.of_pose(pose).matrix @ self.mount
        camera[:3, 3] += shift * camera[:3, 0]
        return render(self.scene, camera, intrinsics or self.color, np.random.default_rng(0))

    def tour(self, poses, start=10):
        """Its messages, with a frame each second."""
        yield start, "/tf_static", msg.TFMessage([link("base_link", "camera", self.mount)])
        yield start, "/camera/color/camera_info", camera_info(self.color)
        for seconds, pose in enumerate(poses, start):
            view = self.view(pose)
            yield seconds, "/camera/color/image_raw", image(view.color, "rgb8", seconds)
            yield (
                seconds,
                "/camera/depth/image_raw",
                image((view.depth * 1000).astype("u2"), "16UC1", seconds),
            )
            yield (
                seconds + 0.05,
                "/tf",
                msg.TFMessage([link("odom", "base_link", Transform.of_pose(pose).matrix, seconds)]),
            )


def turning(x, y, count=8):
    return [Pose(x, y, 2 * np.pi * turn / count) for turn in range(count)]
