"""Every topic's name and type. Names are relative, so that a namespace gives a second robot."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from diagnostic_msgs.msg import DiagnosticArray
from disco_interfaces import msg
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from std_msgs.msg import Empty, Header, String
from tf2_msgs.msg import TFMessage

ODOM_FRAME = "odom"
BASE_FRAME = "base_link"
CAMERA_FRAME = "camera_color_optical_frame"
_ATTEMPTS = 10


class Publisher:
    """On a busy machine Fast DDS at times refuses a message, which must not end the node."""

    def __init__(self, inner: Any) -> None:
        self._inner, self.get_subscription_count = inner, inner.get_subscription_count

    def publish(self, message: Any) -> None:
        for _ in range(_ATTEMPTS - 1):
            try:
                return self._inner.publish(message)
            except rclpy_implementation.RCLError:
                time.sleep(0.02)
        return self._inner.publish(message)


class Topic(NamedTuple):
    name: str
    type: Any
    depth: int = 1
    is_latched: bool = True

    @property
    def qos(self) -> QoSProfile:
        """In lock step a lost frame stalls the loop, and the first is sent before anyone listens."""
        return QoSProfile(
            depth=self.depth,
            reliability=ReliabilityPolicy.RELIABLE,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if self.is_latched else DurabilityPolicy.VOLATILE,
        )

    def publisher(self, node: Node) -> Publisher:
        return Publisher(node.create_publisher(self.type, self.name, self.qos))

    def subscribe(self, node: Node, callback: Callable[[Any], None]) -> Any:
        return node.create_subscription(self.type, self.name, callback, self.qos)


COLOR = Topic("camera/color/image_raw", Image)
CAMERA_INFO = Topic("camera/color/camera_info", CameraInfo)
TF = Topic("tf", TFMessage)
ODOM = Topic("odom", Odometry)
BODY_STATE = Topic("body_state", msg.BodyState)
BODY_CAPABILITIES = Topic("body_capabilities", msg.BodyCapabilities)

SENSOR_DEPTH = Topic("camera/depth/image_raw", Image)
DEPTH_VIEW = Topic("depth_view", msg.DepthView)
HEARTBEAT = Topic("heartbeat", Header, depth=10, is_latched=False)
DRIVING = Topic("driving", String, is_latched=False)  # who moves the base: cmd_vel, nav2, or no one
STOP = Topic("stop", Empty, is_latched=False)
DIAGNOSTICS = Topic("/diagnostics", DiagnosticArray, depth=10, is_latched=False)

ORACLE_DEPTH = Topic("oracle/depth", Image)
ORACLE_DETECTIONS = Topic("oracle/detections", msg.Detections)
ORACLE_AFFORDANCES = Topic("oracle/affordances", Image)

PERCEPTION_CAPABILITIES = Topic("perception/capabilities", msg.PerceptionCapabilities)
POINTS = Topic("perception/points", PointCloud2)
DETECTIONS = Topic("perception/detections", msg.Detections)
DEPTH = Topic("perception/depth", Image)

MAP = Topic("map", OccupancyGrid)
SEMANTIC_MAP = Topic("semantic_map", msg.SemanticMap)

TASK_STATE = Topic("task_state", msg.TaskState, depth=10)
INTENT = Topic("intent", msg.Intent, depth=10)
PREDICTED_GOAL = Topic("predicted_goal", msg.PredictedGoal, depth=10)
GOAL_POSE = Topic("goal_pose", PoseStamped, is_latched=False)

FRAME = (COLOR, CAMERA_INFO, TF, BODY_STATE)
ORACLE = (ORACLE_DEPTH, ORACLE_DETECTIONS, ORACLE_AFFORDANCES)
