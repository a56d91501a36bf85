"""Only single legs go to this stand-in: it plans no route, so in a whole task it would cut corners."""

import math

import numpy as np
import pytest
from geometry_msgs.msg import Twist
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import Odometry

from disco_core.commands import ActCode, Leg
from disco_core.geometry import Pose
from disco_core.ros.waiting import OneAtATime, Waiter
from disco_sim_bridge.test_robot.machine import Machine
from support.robot_graph import SEED, act, living_room
from support.scenes import shipped


class SloppyNav2:
    """It heads straight for its goal, and stops within Nav2's default tolerance."""

    def __init__(self, node):
        self.goals, self._waiter = [], Waiter(node)
        self._wheels = node.create_publisher(Twist, "/test_robot/cmd_vel", 1)
        node.create_subscription(Odometry, "/test_robot/odom", self._locate, 1)
        self._server = OneAtATime(self._waiter, NavigateToPose, "/nav", self._navigate)

    def _locate(self, odometry):
        at, q = odometry.pose.pose.position, odometry.pose.pose.orientation
        self.pose = Pose(at.x, at.y).turned(2 * math.atan2(q.z, q.w))

    def _has_arrived(self, goal):
        pose, twist = self.pose, Twist()
        astray, is_there = pose.turn_to(pose.bearing_of(goal)), math.dist(pose[:2], goal) < 0.25
        if not is_there:
            twist.linear.x, twist.angular.z = 0.4 * (abs(astray) < 0.15), min(max(2 * astray, -1.5), 1.5)
        self._wheels.publish(twist)
        return is_there

    async def _navigate(self, handle):
        self.goals.append(handle.request.pose)
        goal = handle.request.pose.pose.position
        if goal.x > 8:
            return NavigateToPose.Result(error_code=208, error_msg="no valid path")
        await self._waiter.until(
            lambda: handle.is_cancel_requested or self._has_arrived((goal.x, goal.y)), str
        )
        return NavigateToPose.Result(error_code=int(handle.is_cancel_requested))


def test_nav2_takes_a_long_leg_for_the_bridge_to_finish_and_may_refuse_one():
    with living_room(nav2="/nav") as rig:
        nav2 = SloppyNav2(rig.client.node)
        rig.client.wait(lambda: rig.is_fine("nav2"), "the bridge", 30)
        start = Machine(shipped("living_room", SEED).scene, SEED).pose
        goal = Pose.of(np.linalg.inv(start.matrix) @ Pose(1.25, 0.9).matrix)
        assert act(rig, Leg(((*goal[:2], 0.0),), 1.0)).code == ActCode.NONE
        assert nav2.goals[-1].pose.position.x == goal.x
        assert nav2.pose == pytest.approx((*goal[:2], 1.0), abs=0.06)

        result, sent = act(rig, Leg(((9.0, 2.0, 0.0),), math.pi)), nav2.goals[-1]
        assert (result.code, result.message) == (ActCode.STOPPED, "Nav2: no valid path")
        assert (sent.header.frame_id, sent.pose.position.x, sent.pose.orientation.z) == ("odom", 9, 1)
