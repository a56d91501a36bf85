"""Records of what is sensed, to and from messages.

Every scalar is cast: rclpy silently corrupts a NumPy number, or an int in a float field.
"""

import array
from dataclasses import astuple, fields
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from cv_bridge import CvBridge
from disco_interfaces import msg
from geometry_msgs import msg as geometry
from geometry_msgs.msg import Point, Quaternion, TransformStamped, Vector3
from nav_msgs.msg import OccupancyGrid, Odometry
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from disco_core.geometry import CELL, Array, DepthView, Intrinsics, Pose, Transform
from disco_core.grid import Cell
from disco_core.records import (
    MAP_FRAME,
    POINT,
    BodyCapabilities,
    BodyState,
    Detection,
    Detections,
    Frame,
    MapWindow,
    Outcome,
    PerceptionCapabilities,
    SemanticPoints,
    nanoseconds,
)
from disco_core.ros.topics import BASE_FRAME, CAMERA_FRAME, ODOM_FRAME

_BRIDGE = CvBridge()
_POINT_FIELDS = {
    "x": "FLOAT32",
    "y": "FLOAT32",
    "z": "FLOAT32",
    "rgb": "FLOAT32",
    "label": "UINT16",
    "affordances": "UINT16",
}


def time_msg(stamp: int) -> Time:
    return Time(sec=stamp // 10**9, nanosec=stamp % 10**9)


def header(stamp: int, frame_id: str) -> Header:
    return Header(stamp=time_msg(stamp), frame_id=frame_id)


def _packed(values: Array, code: str = "B") -> Any:
    """A hundred times quicker to assign than an ndarray."""
    packed = array.array(code)
    packed.frombytes(values.ravel().view(np.uint8).data)
    return packed


def _floats(kind: Any, values: Any) -> Any:
    return kind(**dict(zip("xyzw", map(float, values), strict=False)))


def point_msg(point: Any) -> Point:
    return _floats(Point, point)


def image_msg(image: Array, encoding: str, stamp: int) -> Image:
    message = _BRIDGE.cv2_to_imgmsg(image, encoding)
    message.header = header(stamp, CAMERA_FRAME)
    return message


def image_of(message: Image) -> Array:
    return _BRIDGE.imgmsg_to_cv2(message)


def camera_info_msg(intrinsics: Intrinsics, stamp: int) -> CameraInfo:
    width, height, fx, fy, cx, cy = intrinsics
    info = CameraInfo(header=header(stamp, CAMERA_FRAME), width=width, height=height)
    info.distortion_model, info.d, info.r = "plumb_bob", [0.0] * 5, np.eye(3).ravel()
    projection = np.array([[fx, 0, cx, 0], [0, fy, cy, 0], [0, 0, 1, 0]], float)
    info.k, info.p = projection[:, :3].ravel(), projection.ravel()
    return info


def tf_msg(stamp: int, *links: tuple[str, str, Transform]) -> TFMessage:
    """Each link is a parent, a child, and the child in the parent."""
    tf = TFMessage()
    for parent, child, transform in links:
        link = TransformStamped(header=header(stamp, parent), child_frame_id=child)
        link.transform.translation = _floats(Vector3, transform.translation)
        link.transform.rotation = _floats(Quaternion, transform.rotation)
        tf.transforms.append(link)
    return tf


def frame_msgs(frame: Frame, map_frame: str = "") -> tuple[Image, CameraInfo, TFMessage, msg.BodyState]:
    """In the order of `topics.FRAME`. A robot names its `map_frame`, and gets no map-to-odom link from us."""
    links = [(map_frame or ODOM_FRAME, BASE_FRAME, frame.base), (BASE_FRAME, CAMERA_FRAME, frame.mount)]
    tf = tf_msg(frame.stamp, *[(MAP_FRAME, ODOM_FRAME, Transform.of_pose(Pose()))] * (not map_frame), *links)
    info = camera_info_msg(frame.intrinsics, frame.stamp)
    state = msg.BodyState(
        header=header(frame.stamp, BASE_FRAME),
        outcome=int(frame.body.outcome),
        held=frame.body.held,
        pitch=float(frame.body.pitch),
    )
    return image_msg(frame.color, "rgb8", frame.stamp), info, tf, state


def frame_of(color: Image, info: CameraInfo, tf: TFMessage, state: msg.BodyState) -> Frame:
    links = {}
    for link in tf.transforms:
        t, q = link.transform.translation, link.transform.rotation
        links[link.child_frame_id] = Transform((t.x, t.y, t.z), (q.x, q.y, q.z, q.w))
    return Frame(
        nanoseconds(color.header.stamp),
        image_of(color),
        Intrinsics(info.width, info.height, *(float(info.k[index]) for index in (0, 4, 2, 5))),
        links[BASE_FRAME],
        links[color.header.frame_id],
        BodyState(Outcome(state.outcome), state.held, state.pitch),
    )


def pose_msg(transform: Transform) -> geometry.Pose:
    return geometry.Pose(
        position=point_msg(transform.translation), orientation=_floats(Quaternion, transform.rotation)
    )


def odometry_msg(base: Transform, stamp: int) -> Odometry:
    message = Odometry(header=header(stamp, ODOM_FRAME), child_frame_id=BASE_FRAME)
    message.pose.pose = pose_msg(base)
    return message


def depth_view_msg(view: DepthView, base: Pose, stamp: int, map_frame: str) -> msg.DepthView:
    message = msg.DepthView(header=header(stamp, map_frame), depth=image_msg(view.depth, "32FC1", stamp))
    message.pinhole, message.camera = np.array(view.intrinsics[2:], float), view.camera.ravel()
    message.base = np.array(base, float)
    return message


def depth_view_of(message: msg.DepthView) -> tuple[DepthView, Pose]:
    k = Intrinsics(message.depth.width, message.depth.height, *message.pinhole.tolist())
    return DepthView(image_of(message.depth), k, message.camera.reshape(4, 4)), Pose(*message.base.tolist())


def body_capabilities_msg(body: BodyCapabilities) -> msg.BodyCapabilities:
    return msg.BodyCapabilities(**{**vars(body), "pitches": list(body.pitches)})


def body_capabilities_of(m: msg.BodyCapabilities) -> BodyCapabilities:
    values = {field.name: getattr(m, field.name) for field in fields(BodyCapabilities)}
    return BodyCapabilities(**{**values, "pitches": tuple(m.pitches)})


def perception_capabilities_msg(perception: PerceptionCapabilities) -> msg.PerceptionCapabilities:
    source, labels, affordances, pitches = astuple(perception)
    return msg.PerceptionCapabilities(
        source=source, labels=list(labels), affordances=list(affordances), pitches=list(pitches)
    )


def perception_capabilities_of(m: msg.PerceptionCapabilities) -> PerceptionCapabilities:
    return PerceptionCapabilities(m.source, tuple(m.labels), tuple(m.affordances), tuple(m.pitches))


def _detection_msg(item: Detection) -> msg.Detection:
    return msg.Detection(
        label=item.label,
        score=float(item.score),
        affordances=sorted(item.affordances),
        rival_labels=[label for label, _ in item.rivals],
        rival_scores=[score for _, score in item.rivals],
    )


def _detection_of(item: msg.Detection) -> Detection:
    rivals = tuple(zip(item.rival_labels, item.rival_scores, strict=False))
    return Detection(item.label, item.score, frozenset(item.affordances), rivals)


def detections_msg(detections: Detections, stamp: int) -> msg.Detections:
    return msg.Detections(
        header=header(stamp, CAMERA_FRAME),
        detections=list(map(_detection_msg, detections.items)),
        masks=image_msg(detections.masks, "16UC1", stamp),
        held=[_detection_msg(detections.held)] if detections.held else [],
    )


def detections_of(message: msg.Detections) -> Detections:
    held = next(map(_detection_of, message.held), None)
    return Detections(tuple(map(_detection_of, message.detections)), image_of(message.masks), held)


def points_msg(cloud: SemanticPoints, map_frame: str) -> PointCloud2:
    assert POINT.fields
    layout = [
        PointField(name=name, offset=POINT.fields[name][1], datatype=getattr(PointField, kind), count=1)
        for name, kind in _POINT_FIELDS.items()
    ]
    message = PointCloud2(
        header=header(cloud.stamp, map_frame), height=1, width=len(cloud.points), fields=layout
    )
    message.point_step, message.row_step, message.is_dense = POINT.itemsize, cloud.points.nbytes, True
    message.data = _packed(cloud.points.view(np.uint8))
    return message


def points_of(message: PointCloud2) -> SemanticPoints:
    return SemanticPoints(nanoseconds(message.header.stamp), np.frombuffer(message.data, POINT))


def window_msg(window: MapWindow, map_frame: str) -> msg.SemanticMap:
    message = msg.SemanticMap(
        header=header(window.stamp, map_frame),
        resolution=CELL,
        queries=list(window.queries),
        generation=window.generation,
    )
    message.first_i, message.first_j = window.first
    message.size_i, message.size_j = window.seen.shape
    message.probabilities, message.seen = _packed(window.probabilities, "f"), _packed(window.seen)
    return message


def window_of(message: msg.SemanticMap) -> MapWindow:
    shape = (message.size_i, message.size_j)
    return MapWindow(
        nanoseconds(message.header.stamp),
        (message.first_i, message.first_j),
        tuple(message.queries),
        np.frombuffer(message.probabilities, np.float32).reshape(*shape, len(message.queries)),
        np.frombuffer(message.seen, bool).reshape(shape),
        message.generation,
    )


def occupancy_msg(first: Cell, cells: Array, stamp: int, map_frame: str) -> OccupancyGrid:
    """`cells` is [i, j], in Nav2's values."""
    message = OccupancyGrid(header=header(stamp, map_frame))
    message.info.resolution, (message.info.width, message.info.height) = CELL, cells.shape
    message.info.origin.position = point_msg((np.array(first) - 0.5) * CELL)
    message.data = _packed(cells.astype(np.int8).T, "b")
    return message
