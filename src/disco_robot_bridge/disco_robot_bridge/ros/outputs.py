"""The robot's wheels, and the action servers of its navigation, head and arm."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory
from disco_interfaces.action import Manipulate
from geometry_msgs.msg import PointStamped, PoseStamped, Twist, TwistStamped
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from rclpy.node import Node
from trajectory_msgs.msg import JointTrajectoryPoint

from disco_core.commands import Interact
from disco_core.findings import Finding, Level
from disco_core.geometry import Pose, Transform
from disco_core.ros import sensing
from disco_robot_bridge.config import RobotConfig
from disco_robot_bridge.driving import Velocity
from disco_robot_bridge.ports import Ending, Errand

_TILT_TIME = Duration(nanosec=600_000_000)


class Wheels:
    def __init__(self, node: Node, config: RobotConfig) -> None:
        self._node, self._config = node, config
        self._type = TwistStamped if config.enable_stamped_cmd_vel else Twist
        self._publisher = node.create_publisher(self._type, config.cmd_vel, 1)

    def drive(self, velocity: Velocity, base_frame: str = "base_link") -> None:
        message = Twist()
        message.linear.x, message.angular.z = map(float, velocity)
        if self._type is TwistStamped:
            now = self._node.get_clock().now().nanoseconds
            message = TwistStamped(header=sensing.header(now, base_frame), twist=message)
        self._publisher.publish(message)

    def examine(self) -> Finding:
        topic, name = self._config.cmd_vel, self._type.__name__
        takes = {it.topic_type.rpartition("/")[2] for it in self._node.get_subscriptions_info_by_topic(topic)}
        if not takes or name in takes:
            return Finding.of("base", f"nothing listens on {topic}" * (not takes), f"it takes {name}")
        return Finding.of("base", f"{topic} takes {min(takes)}, not {name}; change enable_stamped_cmd_vel")


class _Goal(Errand):
    def __init__(self, client: ActionClient, name: str, goal: Any) -> None:
        super().__init__()
        self._handle: Any = None
        if client.server_is_ready():
            client.send_goal_async(goal).add_done_callback(self._admitted)
        else:
            self.ending, self.message = Ending.REFUSED, f"nothing serves {name}"

    def cancel(self) -> None:
        super().cancel()
        if self._handle:
            self._handle.cancel_goal_async()

    def _admitted(self, future: Any) -> None:
        if not future.result().accepted:
            self.ending, self.message = Ending.REFUSED, "it rejected the goal"
            return
        self._handle = future.result()
        self._handle.get_result_async().add_done_callback(self._ended)
        if self.ending:  # canceled on the way
            self.cancel()

    def _ended(self, future: Any) -> None:
        status, result = future.result().status, future.result().result
        code = getattr(result, "error_code", 0)  # Humble's Nav2 has none
        if status == GoalStatus.STATUS_CANCELED:
            self.ending = Ending.CANCELED
        elif isinstance(result, Manipulate.Result) and code == result.UNSUPPORTED:
            self.ending = Ending.REFUSED
        else:
            self.ending = Ending.DONE if status == GoalStatus.STATUS_SUCCEEDED and not code else Ending.FAILED
        said = getattr(result, "error_msg", "") or getattr(result, "error_string", "")
        self.message = said or f"the goal ended as {self.ending.name.lower()}"


class Servers:
    def __init__(self, node: Node, config: RobotConfig) -> None:
        self._config = config
        names = {"nav2": config.nav2, "head": config.tilt_action, "arm": config.manipulate or "manipulate"}
        kinds = {"nav2": NavigateToPose, "head": FollowJointTrajectory, "arm": Manipulate}
        self._clients = {
            part: (ActionClient(node, kinds[part], name), node.resolve_topic_name(name))
            for part, name in names.items()
            if name
        }

    @property
    def has_arm(self) -> bool:
        return self._clients["arm"][0].server_is_ready()

    def navigate(self, goal: Pose, frame: str) -> Errand:
        pose = PoseStamped(header=sensing.header(0, frame), pose=sensing.pose_msg(Transform.of_pose(goal)))
        return _Goal(*self._clients["nav2"], NavigateToPose.Goal(pose=pose))

    def tilt(self, position: float) -> Errand:
        goal = FollowJointTrajectory.Goal()
        goal.trajectory.joint_names = [self._config.tilt_joint]
        goal.trajectory.points = [
            JointTrajectoryPoint(positions=[float(position)], time_from_start=_TILT_TIME)
        ]
        return _Goal(*self._clients["head"], goal)

    def manipulate(self, command: Interact, frame: str, stamp: int) -> Errand:
        goal = Manipulate.Goal(verb=command.verb.value, label=command.label)
        goal.point = PointStamped(header=sensing.header(stamp, frame), point=sensing.point_msg(command.point))
        goal.mask = sensing.image_msg(command.mask * np.uint8(255), "mono8", stamp)
        return _Goal(*self._clients["arm"], goal)

    def examine(self) -> Iterator[Finding]:
        for part, (client, name) in self._clients.items():
            fault = f"nothing serves {name}" * (not client.server_is_ready())
            if part == "arm" and fault:
                yield Finding(part, Level.WARN, f"{fault}, so it can only go to things and find them")
            else:
                yield Finding.of(part, fault)
