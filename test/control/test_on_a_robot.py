"""The whole agent on the test robot, with the shipped masks, sensor depth and drifting odometry."""

import math

import numpy as np

from disco_core.commands import Turn
from disco_core.geometry import Pose
from disco_core.tasks import TaskRequest, TaskType, Verb
from disco_task.goals.following import Following, load_predictor
from support.robot_loop import FIXED_CAMERA, RobotLoop
from support.scenes import room, shipped


def test_it_fetches_a_thing_with_no_contact(tmp_path):
    loop = RobotLoop(shipped("living_room", 107).scene, tmp_path, 107)
    result, is_done = loop.do(TaskType.PLACE, "Box", "Shelf")
    assert result.claimed and is_done and not loop.machine.contacts


def test_a_fixed_camera_stays_put_until_the_floor_around_it_is_vouched_for(tmp_path):
    for clearance in (0.0, 1.0):
        scene = room([{"class": "Fridge", "at": [3.6, 2], "facing": "west"}], start=(1.3, 2)).scene
        loop = RobotLoop(scene, tmp_path, has_arm=False, start_clearance=clearance, **FIXED_CAMERA)
        result, is_done = loop.do(Verb.GO_TO, "Fridge")
        assert result.claimed == is_done == (loop.machine.pose[:2] != (1.3, 2)) == bool(clearance)


def test_it_follows_a_direction_from_six_views(tmp_path):
    scene = room([{"class": "Fridge", "at": [3.6, 2], "facing": "west"}], start=(1.3, 2)).scene
    loop = RobotLoop(scene, tmp_path, frame_ticks=12, yaw=2.2)
    result = loop.carry_out(
        Following(TaskRequest("walk to the fridge"), load_predictor(), loop.capabilities, loop.view)
    )
    assert result.claimed and math.dist(loop.machine.pose[:2], (3.6, 2)) < 1.2 and not loop.machine.contacts


def test_a_loaded_map_leads_it_to_what_is_out_of_sight(tmp_path):
    def loop_at(pose):
        furniture = [{"class": "Toilet", "at": [0.4, 0.7], "facing": "east"}]
        furniture += [{"class": "Fridge", "at": [x, 1.9], "facing": "north"} for x in (0.45, 1.3)]
        return RobotLoop(room(furniture, size=(4.5, 5), start=pose[:2]).scene, tmp_path, yaw=pose.yaw)

    first = loop_at(Pose(2.0, 0.7, 3.14))
    first.act(Turn(0.1))
    first.keeper.save("flat", False)
    second = loop_at(Pose(2.75, 3.0, 0))
    second.keeper.load(
        "flat", Pose.of(np.linalg.inv(Pose(2.0, 0.7, 3.14).matrix) @ Pose(2.75, 3.0, 0).matrix)
    )
    result, is_done = second.do(Verb.GO_TO, "Toilet")
    assert result.claimed and is_done and max(y for _, y in second.trail) < 3.3
