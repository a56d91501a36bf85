"""A drawing as the messages that rviz's own displays take."""

from collections.abc import Callable
from typing import Any

import numpy as np
from geometry_msgs.msg import Vector3
from sensor_msgs.msg import Image, PointCloud2
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from disco_core.records import POINT, SemanticPoints
from disco_core.ros import sensing
from disco_core.ros.topics import Topic
from disco_viz.drawing import Drawing, Label, Layer, Line, Shape, Tiles


def _color(color: Any) -> ColorRGBA:
    return ColorRGBA(r=color[0] / 255, g=color[1] / 255, b=color[2] / 255, a=1.0)


def _marker(shape: Shape) -> Marker | None:
    """None for an empty one, which rviz would report as an error."""
    match shape:
        case Tiles(centres, shades, side) if len(centres):
            marker = Marker(
                type=Marker.CUBE_LIST, scale=Vector3(x=side, y=side, z=0.01), color=_color((255,) * 3)
            )
            marker.points, marker.colors = (
                list(map(sensing.point_msg, centres)),
                list(map(_color, shades.tolist())),
            )
        case Line(points, color, width) if len(points) > 1:
            marker = Marker(type=Marker.LINE_STRIP, scale=Vector3(x=width), color=_color(color))
            marker.points = list(map(sensing.point_msg, points))
        case Label(place, text, color):
            marker = Marker(type=Marker.TEXT_VIEW_FACING, scale=Vector3(z=0.14), color=_color(color))
            # rviz draws a space many letters wide.
            marker.pose.position, marker.text = sensing.point_msg(place), text.replace(" ", "_")
        case _:
            return None
    return marker


def _markers(layer: Layer, frame: str) -> MarkerArray:
    """It first deletes all that were sent before."""
    header = sensing.header(0, frame)
    array = MarkerArray(markers=[Marker(header=header, action=Marker.DELETEALL)])
    for name, shapes in layer.items():
        for number, marker in enumerate(filter(None, map(_marker, shapes))):
            marker.header, marker.ns, marker.id = header, name, number
            array.markers.append(marker)
    return array


def _cloud(drawing: Drawing, frame: str) -> PointCloud2:
    places, shades = drawing.cloud
    points = np.zeros(len(places), POINT)
    points["x"], points["y"], points["z"] = places.T
    points["rgb"] = shades @ np.array([1 << 16, 1 << 8, 1])
    return sensing.points_msg(SemanticPoints(drawing.situation.frame.stamp, points), frame)


# Each topic's message, from a drawing and the map's frame.
OUTPUTS: dict[Topic, Callable[[Drawing, str], Any]] = {
    Topic("viz/things", MarkerArray): lambda it, frame: _markers(it.things, frame),
    Topic("viz/heat", MarkerArray): lambda it, frame: _markers(it.heat, frame),
    Topic("viz/robot", MarkerArray): lambda it, frame: _markers(it.robot, frame),
    Topic("viz/points", PointCloud2): _cloud,
    Topic("viz/camera", Image): lambda it, _: sensing.image_msg(it.camera, "rgb8", it.situation.frame.stamp),
    Topic("viz/plan", Image): lambda it, _: sensing.image_msg(it.plan, "rgb8", it.situation.frame.stamp),
}
