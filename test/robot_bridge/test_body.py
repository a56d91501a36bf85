"""Motion and safety, on the test robot and a clock that the test turns."""

import math

import numpy as np
import pytest

from disco_core.commands import ActCode, Leg, Move, Tilt, Turn
from disco_core.geometry import Pose
from disco_robot_bridge.ports import Ending
from support.robot_loop import FIXED_CAMERA, Bench
from support.scenes import room


def bench_of(**changes):
    bench = Bench(room(size=(6, 4)).scene, yaw=0, **changes)
    bench.run(until=lambda: bench.frames)
    return bench


def driving(**changes):
    bench = bench_of(**changes)
    bench.body.start(Move(3.0))
    bench.run(0.5)
    assert bench.machine.velocity[0] > 0.2
    return bench


def stopped_at(bench):
    last_motion = max(time for time, velocity in bench.commands if any(velocity))
    return min(time for time, _ in bench.commands if time > last_motion)


def test_a_leg_ends_where_it_should_within_the_limits_and_its_frame_is_taken_at_rest():
    bench = bench_of(frame_ticks=7)
    result = bench.act(Leg(((0.4, 0.0, 0.0), (0.7, 0.3, 0.0)), 0.3))
    assert result.code == ActCode.NONE and bench.frames[-1].stamp == result.stamp
    assert bench.frames[-1].base.pose == pytest.approx((0.7, 0.3, 0.3), abs=0.035)
    assert bench.machine.pose == pytest.approx((1.7, 2.3, 0.3), abs=0.05)
    assert (np.abs([velocity for _, velocity in bench.commands]).max(axis=0) <= (0.25, 0.8)).all()


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        ("depth", "depth/image_raw has fallen silent"),
        ("odometry", "odom has fallen silent"),
        ("tf", "TF has no 'base_link' to"),
        ("mapping", "the mapping node has fallen silent"),
        ("stop", "told to stop"),
        ("obstacle", "an obstacle is in the way"),
        ("covered", "hardly a valid pixel"),
    ],
)
def test_it_stops_within_200_ms_and_stays_until_the_next_task(cause, words):
    bench = driving()
    began, sense = bench.now, bench.machine.sensed_depth
    bench.silent = {cause}
    if cause == "stop":
        bench.body.stop()
    elif cause == "obstacle":
        bench.machine.obstruct(1.0)
    elif cause == "covered":
        bench.machine.sensed_depth = lambda: 0 * sense()
    bench.run(0.6)
    assert bench.body.result.code == ActCode.STOPPED and words in bench.body.result.message
    bench.silent, bench.machine.sensed_depth = set(), sense
    bench.run(0.6)
    assert bench.act(Turn(0.2)).code == ActCode.STOPPED
    assert stopped_at(bench) - began <= 0.2 and not bench.machine.contacts
    bench.body.begin_task()
    assert bench.act(Turn(0.2)).code == ActCode.NONE


def test_a_task_that_was_sent_before_a_stop_does_not_undo_it():
    bench = bench_of()
    bench.body.stop()
    bench.body.begin_task()
    assert bench.act(Move(0.25)).code == ActCode.STOPPED and not bench.commands


def test_a_task_ends_when_its_time_is_up():
    bench = bench_of(task_time=1.0)
    bench.body.begin_task()
    assert "task_time" in bench.act(Move(3.0)).message and bench.machine.pose.x < 1.3


def test_it_does_not_set_off_towards_an_obstacle():
    bench = bench_of()
    bench.machine.obstruct(1.0)
    bench.run(0.2)
    assert bench.act(Move(1.0)).code == ActCode.FAILED and not bench.commands


@pytest.mark.parametrize(("is_stamped", "words"), [(False, "take TwistStamped"), (True, "take Twist:")])
def test_a_base_that_does_not_move_gets_a_zero_and_a_hint(is_stamped, words):
    bench = bench_of(enable_stamped_cmd_vel=is_stamped, frame_ticks=7)
    bench.follows_commands = False
    result = bench.act(Move(0.25))
    assert result.code == ActCode.STOPPED and words in result.message and not any(bench.commands[-1][1])


def test_nav2_gets_only_long_legs_and_what_it_leaves_is_driven():
    bench = bench_of(nav2="/navigate_to_pose", frame_ticks=7)
    assert bench.act(Leg(((0.25, 0.0, 0.0),), 0.0)).code == ActCode.NONE and not bench.goals
    bench.body.start(Leg(((1.0, 0.0, 0.0), (2.0, 0.0, 0.0)), 0.0))
    bench.run(until=lambda: bench.goals)
    ((goal, errand),), machine = bench.goals, bench.machine
    machine.pose, machine.odometry, errand.ending = Pose(2.76, 2, 0.2), Pose(1.76, 0, 0.2), Ending.DONE
    bench.run(until=lambda: bench.body.result)
    assert goal == (2, 0, 0) and machine.pose == pytest.approx((3, 2, 0), abs=0.04)

    bench.body.start(Leg(((4.0, 0.0, 0.0),), 0.0))
    bench.run(until=lambda: bench.goals[1:])
    bench.silent = {"depth"}
    bench.run(0.2)
    assert bench.goals[-1][1].ending == Ending.CANCELED and len(bench.goals) == 2


def test_a_head_that_tilts_the_wrong_way_is_noticed():
    assert bench_of().act(Tilt(math.radians(15))).code == ActCode.NONE
    bench = bench_of(tilt_sign=-1, frame_ticks=12)
    assert "tilt_sign" in bench.act(Tilt(math.radians(-15))).message


def test_what_it_cannot_do_is_refused_without_moving():
    bench = bench_of(**FIXED_CAMERA)
    nowhere = Leg(((math.nan, 0.0, 0.0),), 0.0), Leg(((1.0, 0.0, 0.0),), math.inf), Leg((), 0.0)
    for command in (Move(-0.25), Move(math.nan), Turn(math.inf), Tilt(0.26), *nowhere):
        assert bench.act(command).code == ActCode.UNSUPPORTED
    assert not bench.commands and "start_clearance" in list(bench.senses.examine())[-1].detail


def test_its_own_arm_is_no_obstacle():
    bench = bench_of(radius=0.6, reach=1.5)
    bench.machine.tilt = bench.machine.tilt_goal = 1.0
    bench.machine.obstruct(0.35)
    bench.run(0.3)
    assert bench.senses.sight.view.points()[:, 2].max() > 0.5 > 0.2 > bench.senses.sight.points[:, 2].max()
