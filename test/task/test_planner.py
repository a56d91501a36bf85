from dataclasses import replace

import pytest

from disco_core.errors import BadInput
from disco_core.records import BodyCapabilities
from disco_core.settings import make_settings
from disco_core.tasks import Candidate, Code, SubgoalResult, TaskParameters, TaskRequest, TaskType
from disco_perception.models import Oracle
from disco_task.interpreter import understand
from disco_task.language import Reading
from disco_task.memory import Memory
from disco_task.planner import Plan
from support.scenes import loop_in, room

BODY = BodyCapabilities("test", 0.25, 1.57, (0.0,), False, 1.5, 0.2)


def plan(*parameters, preset="best", body=BODY, perception=Oracle.capabilities):
    return Plan([Reading(TaskParameters(*parameters))], body, perception, make_settings(preset), Memory())


def test_slicing_comes_first():
    assert plan(TaskType.HEAT, "Bread", "Fridge", "", True).subgoals == (
        "pick up the knife",
        "slice the bread",
        "put it in or on the nearest surface",
        "pick up the bread slice",
        "heat it in the microwave",
        "put it in or on the fridge",
    )


def test_the_second_object_is_not_the_first_and_goes_to_the_same_place():
    two, subgoals = plan(TaskType.PLACE_TWO, "Pen", "Drawer", preset="paper"), []
    for instance in (11, 12, 13, 12, 13):
        subgoals.append(two.next())
        two.report(
            SubgoalResult(Code.NONE, instance=instance, label=subgoals[-1].candidates[0].label, steps=2)
        )
    assert [subgoal.verb for subgoal in subgoals] == ["pick_up", "go_to", "put", "pick_up", "put"]
    assert (subgoals[3].avoid_instances, subgoals[4].use_instances) == ((11,), (13,))
    assert two.next().claimed and two.next().steps == 10


@pytest.mark.parametrize("mug", [0.4, 0.15])
def test_a_cup_is_the_mug_in_a_room_that_has_only_a_mug(mug):
    furniture = [{"class": "Desk", "at": [2, 0.4]}, {"class": "Bed", "at": [3, 2.9]}]
    rivals = {"object_target": (Candidate("Cup", 1 - mug), Candidate("Mug", mug))}
    reading = Reading(TaskParameters(TaskType.PLACE, "Cup", "Bed"), 0.6, rivals)
    result = loop_in(room(furniture, [{"class": "Mug", "on": "Desk"}])).do_task(reading)
    assert result.claimed and result.tasks[0].object_target == "Mug"


def test_a_butter_knife_will_do_for_a_knife_but_no_knife_for_a_butter_knife():
    def labels(target):
        return [candidate.label for candidate in plan(TaskType.PLACE, target, "Drawer").next().candidates]

    assert (labels("Knife"), labels("ButterKnife")) == (["Knife", "ButterKnife"], ["ButterKnife"])


def test_what_the_robot_cannot_do_is_refused():
    with pytest.raises(BadInput, match="arm"):
        plan(TaskType.PLACE, "Pen", "Desk", body=replace(BODY, has_arm=False))
    with pytest.raises(BadInput, match="cannot see a desk"):
        plan(TaskType.PLACE, "Pen", "Desk", perception=replace(Oracle.capabilities, labels=("Pen",)))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((TaskType.PLACE, "Aple", "Desk"), "did you mean 'Apple'"),
        ((TaskType.PLACE, "Apple"), "parent_target"),
        ((TaskType.EXAMINE, "Pen", "Desk"), "takes no parent_target"),
        ((TaskType.PLACE, "Pen", "Desk", "", True), "object_target"),
    ],
)
def test_given_parameters_are_checked(given, message):
    with pytest.raises(BadInput, match=message):
        understand(TaskRequest(parameters=TaskParameters(*given)), interpreter=None)
