"""The robot's graph and the test robot: seven real processes, over real DDS, in real time."""

import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from disco_interfaces.srv import LoadMap, SaveMap
from std_srvs.srv import Trigger

from disco.trials.stops import try_stop
from disco_core.commands import ActCode, Interact, Touch
from disco_core.ros import topics
from disco_core.tasks import Code, TaskParameters, TaskRequest, Verb
from disco_robot_bridge.config import load_config
from support.commands import disco
from support.robot_graph import TIMEOUT, act, living_room

EXAMPLE = Path(__file__).parents[2] / "examples" / "person_as_arm.py"


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with living_room(maps_folder=str(tmp_path_factory.mktemp("maps"))) as rig:
        yield rig


def test_it_goes_to_a_thing_and_keeps_to_its_namespace(rig):
    assert rig.client.do(TaskRequest("go to the laptop")).claimed and not rig.contacts
    assert rig.client.verdict([TaskParameters(Verb.GO_TO, "Laptop")]).success
    assert not any(map(rig.client.node.count_publishers, ("/map", "/tf", "/tf_static", "/cmd_vel")))
    grids = []
    topics.MAP.subscribe(rig.client.node, grids.append)
    rig.client.wait(lambda: grids, "map", 30)
    assert grids[0].header.frame_id == "odom" and set(grids[0].data) == {-1, 0, 100}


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
