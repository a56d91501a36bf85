import pytest

from disco_core.commands import Touch
from disco_core.tasks import Candidate, Code, Subgoal, TaskType, Verb
from disco_sim_bridge.alfred.rules import Motion
from support.scenes import carry_out, loop_in, room, shipped

TASKS = [
    ("living_room", TaskType.PLACE, "RemoteControl", "Sofa"),
    ("bathroom", TaskType.PLACE_TWO, "SoapBar", "Cabinet"),
    ("bedroom", TaskType.EXAMINE, "Book"),
    ("bathroom", TaskType.CLEAN, "Cloth", "BathtubBasin"),
    ("kitchen", TaskType.HEAT, "Apple", "GarbageCan"),
    ("kitchen", TaskType.COOL, "Tomato", "DiningTable", "", True),
    ("living_room", TaskType.STACK, "KeyChain", "Sofa", "Box"),
]
DESK = [{"class": "Desk", "at": [2, 0.4]}]


@pytest.mark.parametrize("preset", ["best", "paper"])
@pytest.mark.parametrize("case", TASKS, ids=lambda case: case[1].name)
def test_each_task_type_is_carried_out_and_nothing_is_left_open_or_running(case, preset):
    loop = loop_in(shipped(case[0], seed=1), preset)
    result, verdict = carry_out(loop, *case[1:])
    assert verdict.success and result.claimed, result.message
    assert result.steps == len(verdict.actions)
    things = loop.body.simulator.objects
    assert not [t.id for t in things if (t.encloses and t.is_open) or (t.is_on and "Lamp" not in t.category)]


@pytest.mark.parametrize("switch", ["interaction_affordance", "coarse_control", "fine_control"])
def test_each_ablation_of_control_changes_what_the_agent_does(switch):
    def actions(switches):
        return carry_out(loop_in(shipped("bathroom", 1), "paper", switches), *TASKS[1][1:])[1].actions

    assert actions(f"{switch}=off") != actions("")


def test_a_thing_shut_in_the_fridge_is_found():
    assert carry_out(loop_in(shipped("kitchen")), TaskType.PLACE, "Egg", "SinkBasin")[1].success


def test_an_absent_thing_in_a_tiny_room_is_not_found_without_a_collision():
    loop = loop_in(room(size=(1.5, 1.5), start=(0.75, 0.75)))
    result, verdict = carry_out(loop, TaskType.PLACE, "Apple", "Fridge")
    assert result.code == Code.NOT_FOUND and "apple not found" in result.message
    assert verdict.failures == 0 and result.steps < 100


def test_one_object_is_not_delivered_twice():
    loop = loop_in(room([*DESK, {"class": "Bed", "at": [3, 2.9]}], [{"class": "Pen", "on": "Desk"}]))
    result, verdict = carry_out(loop, TaskType.PLACE_TWO, "Pen", "Bed")
    assert (result.code, verdict.conditions_met) == (Code.NOT_FOUND, 1)


def refusing(simulator, refuses):
    """Makes the simulator refuse some pick-ups, and returns the poses that they were tried from."""
    poses, problem = [], simulator.touch_problem

    def touch_problem(verb, index):
        poses.append(simulator.pose)
        return "refused" if verb == Touch.PICK_UP and refuses(poses) else problem(verb, index)

    simulator.touch_problem = touch_problem
    return poses


def test_after_a_failed_pick_up_it_tries_from_elsewhere():
    simulator = room(DESK, [{"class": "Pen", "on": "Desk"}])
    poses = refusing(simulator, lambda poses: poses[-1] == poses[0])
    assert loop_in(simulator).do_subgoal(Subgoal(Verb.PICK_UP, (Candidate("Pen"),))).code == Code.NONE
    assert len(poses) == 2


def test_it_gives_up_with_a_reason_before_its_failures_run_out():
    simulator = room(DESK, [{"class": "Pen", "on": "Desk"}])
    poses = refusing(simulator, lambda _: True)
    result = loop_in(simulator).do_subgoal(Subgoal(Verb.PICK_UP, (Candidate("Pen"),)))
    assert result.code == Code.FAILED and "found a pen" in result.message
    assert len(set(poses)) == len(poses) < 10


def test_it_goes_round_an_obstacle_that_it_cannot_see():
    simulator = room()
    problem = simulator._motion_problem
    simulator._motion_problem = lambda motion: (
        "glass" if motion == Motion.AHEAD and simulator.pose.moved(0.25)[:2] == (2, 2) else problem(motion)
    )
    loop = loop_in(simulator)
    loop.do_subgoal(Subgoal(Verb.GO_TO, point=(0.5, 0, 0)))
    assert loop.do_subgoal(Subgoal(Verb.GO_TO, point=(2, 0, 0))).code == Code.NONE
    assert simulator.pose[:2] == (3, 2) and len(loop.body.referee.failed) == 1


def test_a_words_favourite_reading_is_searched_for_before_a_rival_in_plain_view_is_taken():
    cup_or_mug = Subgoal(Verb.PICK_UP, (Candidate("Cup", 0.9), Candidate("Mug", 0.1)))
    furniture = [*DESK, {"class": "SideTable", "at": [3.6, 3.6]}]
    for others, taken in (([{"class": "Cup", "on": "SideTable"}], "Cup"), ([], "Mug")):
        loop = loop_in(room(furniture, [{"class": "Mug", "on": "Desk"}, *others]))
        result = loop.do_subgoal(cup_or_mug)
        assert (result.code, result.label, result.map_stamp) == (Code.NONE, taken, loop.body.frame.stamp)


def test_the_search_opens_the_container_that_such_things_are_kept_in():
    def opened(switches):
        loop = loop_in(shipped("kitchen"), "best", switches)
        assert loop.do_subgoal(Subgoal(Verb.PICK_UP, (Candidate("Egg"),))).code == Code.NONE
        return [
            call["objectId"].split("|")[0]
            for call in loop.body.referee.calls
            if call["action"] == "OpenObject"
        ]

    assert opened("") == ["Fridge"] != opened("search_priors=off")


@pytest.mark.parametrize(
    "subgoal",
    [
        Subgoal(Verb.PUT, (Candidate("Desk"),)),
        Subgoal(Verb.PICK_UP, (Candidate("Giraffe"),)),
        Subgoal(Verb.PICK_UP),
    ],
)
def test_an_impossible_subgoal_is_refused_before_moving(subgoal):
    result = loop_in(room(DESK)).do_subgoal(subgoal)
    assert (result.code, result.steps) == (Code.REFUSED, 0)
