import numpy as np
import pytest

from disco_core.commands import Touch
from disco_core.geometry import Pose
from disco_core.tasks import TaskType
from disco_sim_bridge.alfred.referee import Referee, select
from disco_sim_bridge.alfred.rules import Motion
from support.scenes import Puppet, index_of, room

PICK, PUT, OPEN, CLOSE, ON, OFF, SLICE = Touch
FURNITURE = [
    {"class": "CounterTop", "at": [5.69, 3], "facing": "west", "size": [3, 0.62, 0.04]},
    {"class": "SinkBasin", "at": [5.64, 2], "facing": "west"},
    {"class": "Faucet", "at": [5.87, 2], "facing": "west", "raised": 0.9},
    {"class": "Microwave", "at": [5.7, 4], "facing": "west"},
    {"class": "Drawer", "at": [5.615, 3], "facing": "west", "raised": 0.68},
    {"class": "Fridge", "at": [5.6, 5.3], "facing": "west"},
    {"class": "DiningTable", "at": [2, 0.4], "size": [3, 0.6, 0.77]},
    {"class": "SideTable", "at": [2, 5.7], "facing": "south"},
    {"class": "FloorLamp", "at": [0.3, 3], "facing": "east"},
]
OBJECTS = [
    {"class": name, "on": "DiningTable"} for name in ("Apple", "ButterKnife", "Mug", "Bowl", "Pillow", "Pen")
]


@pytest.fixture
def puppet():
    return Puppet(room(FURNITURE, OBJECTS, size=(6, 6), start=(3, 3)))


def test_the_camera_measures_a_wall():
    simulator = room(start=(2.5, 2))
    simulator.teleport(simulator.pose, 0)
    view = simulator.view
    assert (view.color.shape, view.color.dtype) == ((300, 300, 3), np.uint8)
    assert view.depth[150] == pytest.approx(1.5, abs=1e-3)
    assert simulator.objects[view.instances[150, 150] - 1].category == "Wall"


def test_the_body_stops_at_what_is_drawn_and_nowhere_else():
    simulator = room([{"class": "Dresser", "at": [3, 2], "facing": "west"}])
    while not simulator.move(Motion.AHEAD):
        pass
    assert simulator.pose == Pose(2.5, 2, 0)  # the front is at 2.75, and the body's radius is 0.2
    places, is_free = simulator.floor
    assert is_free[(places == (3.75, 2)).all(axis=-1)].item()
    assert not is_free[(places == (3, 2)).all(axis=-1)].item()


def test_turns_and_tilts_have_their_signs_and_limits():
    simulator = room()
    simulator.move(Motion.RIGHT)
    assert simulator.pose.yaw == pytest.approx(-np.pi / 2)
    assert [simulator.move(Motion.DOWN) for _ in range(3)] == ["", "", "the camera tilts no further"]
    assert simulator.pitch == 60


def test_what_is_held_shows_and_collides(puppet):
    puppet.does((PICK, "Pillow"))
    simulator = puppet.simulator
    simulator.teleport(Pose(0.55, 4.5, np.pi), 0)
    assert (simulator.view.instances == index_of(simulator, "Pillow") + 1).mean() > 0.1
    assert simulator.move(Motion.AHEAD) == "the held object would collide"


@pytest.mark.parametrize(
    ("before", "verb", "target", "problem"),
    [
        ([], PICK, "Fridge", "cannot be picked up"),
        ([(PICK, "Apple")], PICK, "Mug", "the hand is full"),
        ([], PUT, "SideTable", "the hand is empty"),
        ([(PICK, "Apple")], PUT, "Fridge", "it is closed"),
        ([(PICK, "Pillow")], PUT, "Mug", "there is no room"),
        ([(PICK, "Pen"), (PUT, "Mug"), (PICK, "ButterKnife")], PUT, "Mug", "there is no room"),
        ([(PICK, "Apple")], PUT, "Pillow", "cannot be given things"),
        ([], OPEN, "SideTable", "cannot be opened"),
        ([(OPEN, "Fridge")], OPEN, "Fridge", "it already is"),
        ([], CLOSE, "Fridge", "it already is"),
        ([(ON, "Microwave")], OPEN, "Microwave", "it is running"),
        ([(OPEN, "Microwave")], ON, "Microwave", "it is open"),
        ([], OFF, "FloorLamp", "it already is"),
        ([(PICK, "Pen")], SLICE, "Apple", "no knife"),
        ([(PICK, "ButterKnife")], SLICE, "Mug", "cannot be sliced"),
    ],
)
def test_an_interaction_fails_and_changes_nothing(puppet, before, verb, target, problem):
    def state():
        return [
            (thing.is_open, thing.is_on, thing.parent) for thing in puppet.simulator.objects
        ], puppet.simulator.held

    puppet.does(*before)
    earlier = state()
    assert problem in puppet.do(verb, target)
    assert state() == earlier


def test_reach_is_one_and_a_half_metres_to_the_nearest_part(puppet):
    assert puppet.do(OPEN, "Fridge", distance=1.9) == "it is out of sight or reach"
    assert puppet.do(OPEN, "Fridge", distance=1.8) == ""


def test_a_drawer_does_not_open_into_the_body(puppet):
    assert puppet.do(OPEN, "Drawer", distance=0.62) == "the door would hit the body"


def test_a_shut_container_hides_and_a_drawer_carries_its_contents(puppet):
    puppet.does((PICK, "Pen"), (OPEN, "Drawer"), (PUT, "Drawer"))
    pen = index_of(puppet.simulator, "Pen")
    outside = puppet.simulator.objects[pen].centre[0]
    puppet.does((CLOSE, "Drawer"))
    assert puppet.simulator.objects[pen].centre[0] > outside + 0.25
    assert puppet.referee.touch(PICK, pen) == "it is out of sight or reach"
    puppet.does((OPEN, "Drawer"))
    assert puppet.referee.touch(PICK, pen) == ""


def test_a_mask_means_the_best_overlap_that_is_not_scenery(puppet):
    simulator, apple = puppet.simulator, index_of(puppet.simulator, "Apple")
    puppet.face(apple)
    instances = simulator.view.instances
    assert select(simulator, np.roll(instances == apple + 1, 6, axis=1)) == apple
    assert select(simulator, instances == index_of(simulator, "Floor") + 1) is None


@pytest.mark.parametrize(
    ("task", "routine", "needed"),
    [
        (TaskType.HEAT, [(OPEN, "Microwave"), (PUT, "Microwave"), (CLOSE, "Microwave"), (ON, "Microwave"),
                         (OFF, "Microwave"), (OPEN, "Microwave")], slice(3, 5)),
        (TaskType.COOL, [(OPEN, "Fridge"), (PUT, "Fridge"), (CLOSE, "Fridge"), (OPEN, "Fridge")],
         slice(2, 4)),
        (TaskType.CLEAN, [(PUT, "SinkBasin"), (ON, "Faucet"), (OFF, "Faucet")], slice(1, 3)),
    ],
)  # fmt: skip
@pytest.mark.parametrize("is_whole", [True, False])
def test_a_treatment_counts_only_when_it_is_whole(puppet, task, routine, needed, is_whole):
    steps = routine if is_whole else routine[: needed.start] + routine[needed.stop :]
    puppet.does((PICK, "Apple"), *steps, (PICK, "Apple"), (PUT, "SideTable"))
    assert puppet.points(task, "Apple", "SideTable") == (3 if is_whole else 1, 3)


def test_water_that_already_runs_cleans_nothing(puppet):
    puppet.does((ON, "Faucet"), (PICK, "Apple"), (PUT, "SinkBasin"))
    assert puppet.points(TaskType.CLEAN, "Apple", "SinkBasin") == (1, 3)


def test_slices_are_new_things_and_two_must_share_one_receptacle(puppet):
    puppet.does((PICK, "ButterKnife"), (SLICE, "Apple"), (PUT, "SinkBasin"))
    assert puppet.points(TaskType.PLACE, "Knife", "SinkBasin") == (1, 1)  # ALFRED matches by substring
    puppet.does((PICK, "AppleSliced"), (PUT, "SideTable"))
    assert puppet.points(TaskType.PLACE_TWO, "Apple", "SideTable", "", True) == (3, 4)
    assert puppet.points(TaskType.PLACE_TWO, "Apple", "DiningTable", "", True) == (4, 4)


def test_a_carrier_takes_its_load_along(puppet):
    puppet.does((PICK, "Apple"), (PUT, "Bowl"))
    assert puppet.points(TaskType.STACK, "Apple", "SideTable", "Bowl") == (1, 3)
    puppet.does((PICK, "Bowl"), (PUT, "SideTable"))
    assert puppet.points(TaskType.STACK, "Apple", "SideTable", "Bowl") == (3, 3)
    assert puppet.points(TaskType.STACK, "Pen", "SideTable", "Bowl") == (1, 3)


def test_the_lamp_must_be_in_view_at_the_end(puppet):
    puppet.does((PICK, "Pen"), (ON, "FloorLamp"))
    assert puppet.points(TaskType.EXAMINE, "Pen") == (2, 2)
    puppet.referee.move(Motion.LEFT)
    assert puppet.points(TaskType.EXAMINE, "Pen") == (1, 2)


def test_the_tenth_failure_ends_the_episode_and_is_not_a_step():
    referee = Referee(room(start=(3.75, 2)))
    for _ in range(10):
        assert not referee.stop_reason
        referee.move(Motion.AHEAD)
    assert referee.stop_reason and len(referee.actions) == 9


def test_the_thousandth_step_ends_the_episode():
    referee = Referee(room())
    for _ in range(1000):
        assert not referee.stop_reason
        referee.move(Motion.LEFT)
    assert "1000 steps" in referee.stop_reason
