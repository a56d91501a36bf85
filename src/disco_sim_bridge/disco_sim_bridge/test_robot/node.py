"""The test robot's drivers. Its names are all in its own namespace, so it cannot be taken for a real one."""

import time
from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory
from disco_interfaces.action import Manipulate
from disco_interfaces.srv import Judge
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import String, UInt32
from tf2_msgs.msg import TFMessage

from disco_core.commands import Touch
from disco_core.geometry import Transform
from disco_core.ros import acting, sensing, topics
from disco_core.ros.runtime import every, parameter, spin
from disco_core.ros.waiting import OneAtATime, Waiter
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.embedded.home import build_home
from disco_sim_bridge.embedded.home_file import load_home
from disco_sim_bridge.test_robot.machine import CAMERA, TILT_RANGE, Machine

FRAME_RATE = 15  # a second; odometry and TF come twice as often
_JOINT = "head_tilt"


class TestRobotNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("test_robot", **options)
        home = load_home(parameter(self, "home", "living_room", "a shipped home, or a YAML file"))
        seed = parameter(self, "seed", 0, "places the small objects, turns the robot, and seeds its errors")
        self.machine = Machine(build_home(home, seed), seed)
        self.machine.sensed_depth()  # the renderer may have to be compiled
        if parameter(self, "enable_stamped_cmd_vel", False, "TwistStamped, not Twist"):
            self.create_subscription(TwistStamped, "cmd_vel", lambda it: self._command(it.twist), 1)
        else:
            self.create_subscription(Twist, "cmd_vel", self._command, 1)
        self._color, self._depth = (
            self.create_publisher(Image, f"camera/{kind}/image_raw", qos_profile_sensor_data)
            for kind in ("color", "depth")
        )
        self._info = self.create_publisher(CameraInfo, "camera/color/camera_info", qos_profile_sensor_data)
        self._odometry, self._tf = (
            self.create_publisher(Odometry, "odom", 1),
            self.create_publisher(TFMessage, "tf", 10),
        )
        self._contacts = topics.Topic("contacts", UInt32).publisher(self)
        self.create_subscription(String, "fault", self._break, 1)
        self.create_service(Judge, "judge", self._judge)
        self._waiter = Waiter(self)
        self._servers = [
            OneAtATime(self._waiter, FollowJointTrajectory, "follow_joint_trajectory", self._tilt)
        ]
        if parameter(self, "arm", True, "whether it serves manipulate"):
            self._servers.append(OneAtATime(self._waiter, Manipulate, "manipulate", self._manipulate))
        self._fault, self._ticks, self._time = "", 0, time.monotonic()
        every(self, 0.5 / FRAME_RATE, self._tick)

    def _advance(self) -> None:
        before, self._time = self._time, time.monotonic()
        self.machine.advance(min(self._time - before, 0.2))

    def _command(self, twist: Twist) -> None:
        self._advance()
        self.machine.command(twist.linear.x, twist.angular.z)

    def _break(self, message: String) -> None:
        """`depth` or `odometry` falls silent until the next message; `obstacle` puts a bin in the way."""
        self._fault = message.data
        if message.data == "obstacle":
            self.machine.obstruct(0.9)

    def _tick(self) -> None:
        self._advance()
        machine, stamp, self._ticks = self.machine, self.get_clock().now().nanoseconds, self._ticks + 1
        base = Transform.of_pose(machine.odometry)
        links = (
            (topics.ODOM_FRAME, topics.BASE_FRAME, base),
            (topics.BASE_FRAME, topics.CAMERA_FRAME, machine.mount),
        )
        self._tf.publish(sensing.tf_msg(stamp, *links))
        if self._fault != "odometry":
            odometry = sensing.odometry_msg(base, stamp)
            odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = machine.velocity.tolist()
            self._odometry.publish(odometry)
        if self._ticks % 2:
            self._contacts.publish(UInt32(data=int(machine.contacts)))
            self._info.publish(sensing.camera_info_msg(CAMERA, stamp))
            self._color.publish(sensing.image_msg(machine.view.color, "rgb8", stamp))
            if self._fault != "depth":
                self._depth.publish(sensing.image_msg(machine.sensed_depth(), "16UC1", stamp))

    async def _tilt(self, handle: Any) -> FollowJointTrajectory.Result:
        trajectory, machine = handle.request.trajectory, self.machine
        positions = trajectory.points[-1].positions if trajectory.points else ()
        if (
            list(trajectory.joint_names) != [_JOINT]
            or not positions
            or not TILT_RANGE[0] < positions[0] < TILT_RANGE[1]
        ):
            return FollowJointTrajectory.Result(
                error_code=-1, error_string=f"{_JOINT} goes from and to {TILT_RANGE}"
            )
        machine.tilt_goal = positions[0]
        await self._waiter.until(lambda: abs(machine.tilt - machine.tilt_goal) < 1e-6, lambda: _JOINT)
        return FollowJointTrajectory.Result()

    async def _manipulate(self, handle: Any) -> Manipulate.Result:
        goal, point = handle.request, handle.request.point.point
        if goal.verb not in set(Touch) or goal.mask.encoding != "mono8":
            return Manipulate.Result(
                error_code=Manipulate.Result.UNSUPPORTED, error_msg="no such verb or mask"
            )
        mask = sensing.image_of(goal.mask) > 0
        problem = self.machine.manipulate(Touch(goal.verb), np.array([point.x, point.y, point.z]), mask)
        return Manipulate.Result(error_code=Manipulate.Result.FAILED if problem else 0, error_msg=problem)

    def _judge(self, request: Judge.Request, _: Judge.Response) -> Judge.Response:
        if not (tasks := acting.tasks_of(request.goals)):
            return Judge.Response(error_msg="give the task's parameters")
        return acting.verdict_msg(self.machine.referee.verdict(Goal(tasks[-1])))


def main() -> None:
    spin(TestRobotNode)
