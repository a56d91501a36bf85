"""The robot's graph and the test robot: seven real processes, over real DDS, in real time."""

import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from disco_interfaces.action import Act
from disco_interfaces.srv import LoadMap, SaveMap
from geometry_msgs.msg import Twist
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import Odometry
from rclpy.action import ActionClient
from std_srvs.srv import Empty, Trigger

from disco.trials.rig import started
from disco.trials.stops import try_stop
from disco_core.commands import ActCode, Interact, Leg, Touch
from disco_core.geometry import Pose
from disco_core.ros import acting, topics
from disco_core.ros.waiting import OneAtATime, Waiter
from disco_core.tasks import Code, TaskParameters, TaskRequest, Verb
from disco_robot_bridge.config import load_config
from disco_sim_bridge.test_robot.machine import Machine
from support.commands import disco
from support.scenes import shipped
from support.services import result_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "person_as_arm.py"
SEED = 106
TIMEOUT = 1.5  # seconds; other tests share the processor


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


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    changes = {
        "timeout": TIMEOUT,
        "manipulate": "",
        "nav2": "/nav",
        "maps_folder": str(tmp_path_factory.mktemp("maps")),
    }
    with started(load_config("test_robot").model_copy(update=changes), "living_room", SEED) as rig:
        rig.nav2 = SloppyNav2(rig.client.node)
        rig.client.wait(lambda: rig.is_fine("nav2"), "the bridge", 30)
        yield rig


def act(rig, command):
    client = rig.client
    client.call(Empty, "begin_task")
    action = ActionClient(client.node, Act, "act")
    client.wait(action.server_is_ready, "act", 30)
    goal = result_of(client, action.send_goal_async(acting.command_msg(command, 0)))
    return acting.act_result_of(result_of(client, goal.get_result_async()).result)


def test_it_goes_to_a_thing_and_keeps_to_its_namespace(rig):
    assert rig.client.do(TaskRequest("go to the laptop")).claimed and not rig.contacts
    assert rig.client.verdict([TaskParameters(Verb.GO_TO, "Laptop")]).success
    assert not any(map(rig.client.node.count_publishers, ("/map", "/tf", "/tf_static", "/cmd_vel")))
    grids = []
    topics.MAP.subscribe(rig.client.node, grids.append)
    rig.client.wait(lambda: grids, "map", 30)
    assert grids[0].header.frame_id == "odom" and set(grids[0].data) == {-1, 0, 100}


def test_nav2_takes_a_long_leg_and_the_bridge_finishes_it(rig):
    start = Machine(shipped("living_room", SEED).scene, SEED).pose
    goal = Pose.of(np.linalg.inv(start.matrix) @ Pose(1.25, 0.9).matrix)
    assert act(rig, Leg(((*goal[:2], 0.0),), 1.0)).code == ActCode.NONE
    assert rig.nav2.goals[-1].pose.position.x == goal.x
    assert rig.nav2.pose == pytest.approx((*goal[:2], 1.0), abs=0.06)


def test_it_does_not_go_where_nav2_will_not(rig):
    result, goal = act(rig, Leg(((9.0, 2.0, 0.0),), math.pi)), rig.nav2.goals[-1]
    assert (result.code, result.message) == (ActCode.STOPPED, "Nav2: no valid path")
    assert (goal.header.frame_id, goal.pose.position.x, goal.pose.orientation.z) == ("odom", 9, 1)


def test_a_task_for_an_arm_is_refused_until_the_example_serves_one(rig):
    refused = rig.client.do(TaskRequest("pick up the box"))
    assert refused.code == Code.REFUSED and "needs an arm" in refused.message and not refused.steps
    command = [sys.executable, EXAMPLE, "--ros-args", "-r", "__ns:=/disco"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as person:
        try:
            print("y", file=person.stdin, flush=True)
            rig.client.wait(lambda: rig.is_fine("arm"), "the arm", 60)
            mask = np.ones((480, 640), bool)
            assert act(rig, Interact(Touch.OPEN, "Safe", (1.0, 0.0, 0.7), mask, "")).code == ActCode.NONE
            assert "open the safe" in person.stdout.readline()
        finally:
            person.terminate()


def test_the_map_is_saved_and_loaded_only_with_a_start_pose(rig):
    client = rig.client
    assert client.call(SaveMap, "save_map", name="room", nav2=True).success
    assert "outside the maps folder" in client.call(SaveMap, "save_map", name="../room").message
    assert client.call(Trigger, "reset").success
    assert "start_pose" in client.call(LoadMap, "load_map", name="room").message
    assert client.call(LoadMap, "load_map", name="room", start_pose=[0.0, 0.0, 0.0]).success
    assert client.call(Trigger, "reset").success


@pytest.mark.parametrize(
    ("cause", "code"), [("cancel", Code.CANCELED), ("stop", Code.STOPPED), ("bridge", Code.STOPPED)]
)
def test_the_base_is_left_stopped(rig, cause, code):
    rig.client.pause(1)
    stop = try_stop(rig, cause, 1.2 * TIMEOUT * (cause == "bridge") or 0.3, speed=0)
    assert stop.result.code == code and stop.seconds < math.inf


def test_doctor_names_what_is_silent_and_a_base_of_the_other_type(rig, tmp_path):
    config = load_config("test_robot").model_copy(
        update={"odom": "/odometry", "enable_stamped_cmd_vel": True}
    )
    (file := tmp_path / "robot.yaml").write_text(json.dumps(config.model_dump()))
    done = disco("doctor", "--robot", file)
    assert done.returncode == 1 and "nothing has come from /odometry" in done.stdout
    assert "takes Twist, not TwistStamped" in done.stdout and "ok    colour" in done.stdout
