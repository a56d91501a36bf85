"""What every body must do. It runs on AI2-THOR's bridge in the environments that have that package."""

import math

import numpy as np
import pytest

from disco_core.commands import ActCode, Interact, Leg, Move, Tilt, Touch, Turn
from disco_core.geometry import cell_of
from disco_core.records import Outcome
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.oracle import ground_truth
from disco_sim_bridge.world import open_home
from support.scenes import Puppet, index_of, shipped
from support.thor import HAS_THOR


@pytest.fixture(params=["embedded", *["ai2thor"] * HAS_THOR])
def kitchen(request):
    engine = request.getfixturevalue("thor").engine if request.param == "ai2thor" else Engine()
    return open_home(engine, "kitchen", 0)


def face(simulator, category):
    twin = shipped("kitchen")
    Puppet(twin).face(index_of(twin, category))
    simulator.teleport(twin.pose, twin.pitch)


def touching(body, verb, category, held_after=""):
    mask = body.simulator.view.instances == index_of(body.simulator, category) + 1
    return body.act(Interact(verb, category, (0, 0, 0), mask, held_after)).code


def place_of(body, category):
    rows, columns = np.nonzero(body.simulator.view.instances == index_of(body.simulator, category) + 1)
    depth, frame = ground_truth(body.simulator).depth[rows, columns], body.frame
    return frame.intrinsics.unproject(rows, columns, depth, frame.camera).mean(axis=0)


def test_frames_are_upright_rgb_with_depth_in_metres(kitchen):
    view, drawn = kitchen.view, shipped("kitchen").view
    assert np.array_equal(view.color, drawn.color) and view.depth.dtype == np.float32
    is_near = drawn.depth < 4.9  # 2.1.0 sees no farther than 5 m
    assert np.abs(view.depth - drawn.depth)[is_near].max() < 0.001


def test_the_oracle_names_the_same_things_and_floor(kitchen):
    truth, drawn = ground_truth(kitchen), ground_truth(shipped("kitchen"))
    assert truth.detections.items == drawn.detections.items
    assert np.array_equal(truth.detections.masks, drawn.detections.masks)
    assert np.mean(truth.affordances == drawn.affordances) > 0.995


def test_a_thing_on_the_right_has_negative_y_and_keeps_its_cell_through_a_right_turn(kitchen):
    face(kitchen, "Mug")
    kitchen.teleport(kitchen.pose.turned(math.radians(20)), kitchen.pitch)
    body = SimulatedBody(kitchen)
    ahead, left, _ = first = place_of(body, "Mug")
    assert ahead > 0.7 and left < -0.2

    kitchen.teleport(kitchen.pose.turned(math.pi / 2), kitchen.pitch)
    body, yaw = SimulatedBody(kitchen), kitchen.pose.yaw
    assert body.act(Turn(-math.pi / 2)).code == ActCode.NONE
    assert body.frame.base.pose.yaw == pytest.approx(-math.pi / 2)
    assert math.remainder(kitchen.pose.yaw - yaw, math.tau) == pytest.approx(-math.pi / 2)
    assert np.array_equal(cell_of(place_of(body, "Mug")[:2]), cell_of(np.array([first[1], -first[0]])))


def test_odometry_starts_at_zero_and_ignores_a_blocked_move(kitchen):
    body, start = SimulatedBody(kitchen), kitchen.pose
    while body.act(Move(0.25)).code == ActCode.NONE:
        assert len(body.referee.actions) < 40, "it has walked through a wall"
    walked = math.dist(start[:2], kitchen.pose[:2])
    assert walked > 0 and body.frame.base.pose == pytest.approx((walked, 0, 0))
    assert body.frame.body.outcome == Outcome.FAILED and len(body.referee.failed) == 1


def test_the_camera_tilts_by_15_degrees_through_its_whole_range(kitchen):
    body, pitches = SimulatedBody(kitchen), set()
    for sign in (1, -1):
        while body.act(Tilt(sign * math.radians(15))).code == ActCode.NONE:
            assert body.frame.body.pitch == pytest.approx(math.radians(kitchen.pitch))
            pitches.add(kitchen.pitch)
    assert pitches == set(range(-30, 61, 15)) and not body.referee.failed


def test_only_alfreds_step_sizes_are_accepted(kitchen):
    body = SimulatedBody(kitchen)
    for command in (Move(0.5), Move(-0.25), Turn(1.0), Tilt(0.5), Leg(((1, 0, 0),), 0), Move(math.nan)):
        assert body.act(command).code == ActCode.UNSUPPORTED
    assert body.referee.actions == []


def test_a_thing_goes_into_the_hand_and_into_a_container_that_must_be_open(kitchen):
    face(kitchen, "Apple")
    assert touching(SimulatedBody(kitchen), Touch.PICK_UP, "Apple", "Apple") == ActCode.NONE
    apple, microwave = index_of(kitchen, "Apple"), index_of(kitchen, "Microwave")
    assert kitchen.held is kitchen.objects[apple]

    face(kitchen, "Microwave")
    body = SimulatedBody(kitchen)
    codes = [touching(body, verb, "Microwave") for verb in (Touch.PUT, Touch.OPEN, Touch.PUT, Touch.CLOSE)]
    assert codes == [ActCode.FAILED, ActCode.NONE, ActCode.NONE, ActCode.NONE] and not body.misread_outcomes
    assert kitchen.held is None and apple in kitchen.contents(microwave) and kitchen.is_shut_away(apple)
    assert touching(body, Touch.TOGGLE_ON, "Microwave") == ActCode.NONE and apple in body.referee.treated.hot


def test_a_stage_can_be_asked_without_change_and_changed_from_anywhere(kitchen):
    fridge = index_of(kitchen, "Fridge")
    face(kitchen, "Fridge")
    assert kitchen.touch_problem(Touch.OPEN, fridge) == "" and not kitchen.objects[fridge].is_open

    kitchen.teleport(kitchen.pose.turned(math.pi), 0)
    assert kitchen.touch_problem(Touch.OPEN, fridge) and not kitchen.is_visible(fridge)
    count = len(kitchen.objects)
    kitchen.apply(Touch.OPEN, fridge)
    kitchen.apply(Touch.SLICE, tomato := index_of(kitchen, "Tomato"))
    assert kitchen.objects[fridge].is_open and kitchen.objects[tomato].is_gone
    assert {thing.category for thing in kitchen.objects[count:]} == {"TomatoSliced"}
