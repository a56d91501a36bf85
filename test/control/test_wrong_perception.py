"""Control, given the oracle's percepts with one kind of error put in."""

import math
from dataclasses import replace

import numpy as np

from disco_core.records import Detection, Detections, Percept
from disco_core.settings import Settings
from disco_core.tasks import Candidate, Code, Subgoal, TaskType, Verb
from disco_lab.loop import Loop
from disco_perception.models import Oracle
from disco_sim_bridge.body import SimulatedBody
from support.scenes import carry_out, index_of, room, shipped

DESKS = [{"class": "Desk", "at": [2, 0.4]}, {"class": "SideTable", "at": [3.6, 3.6]}]
FETCH_MUG = Subgoal(Verb.PICK_UP, (Candidate("Mug"),))


class Mistaken(Oracle):
    def __init__(self, mistake):
        self.mistake = mistake

    def __call__(self, frame, truth):
        return self.mistake(frame, truth)


def loop_with(simulator, mistake):
    return Loop(SimulatedBody(simulator), Mistaken(mistake), Settings())


def relabelling(guess):
    """`guess` takes a class and a depth, and gives a class and a score."""

    def mistake(frame, truth):
        masks, items = truth.detections.masks, []
        for number, item in enumerate(truth.detections.items, 1):
            label, score = guess(item.label, truth.depth[masks == number].mean())
            items.append(replace(item, label=label, score=score))
        return replace(truth, detections=Detections(tuple(items), masks))

    return mistake


def test_a_cup_that_looks_like_a_mug_from_afar_is_left_for_the_mug():
    simulator = room(DESKS, [{"class": "Cup", "on": "Desk"}, {"class": "Mug", "on": "SideTable"}])
    far_off = relabelling(lambda label, depth: ("Mug" if label == "Cup" and depth > 1.6 else label, 0.9))
    assert loop_with(simulator, far_off).do_subgoal(FETCH_MUG).code == Code.NONE
    assert simulator.held.category == "Mug"


def test_a_doubtful_thing_is_taken_only_when_the_room_has_no_better():
    doubtful = relabelling(lambda label, _: ("Mug", 0.35) if label == "Cup" else (label, 0.9))
    for others, taken in (([{"class": "Mug", "on": "SideTable"}], "Mug"), ([], "Cup")):
        simulator = room(DESKS, [{"class": "Cup", "on": "Desk"}, *others])
        assert loop_with(simulator, doubtful).do_subgoal(FETCH_MUG).code == Code.NONE
        assert simulator.held.category == taken


def test_a_long_shot_is_taken_only_if_the_thing_is_sure_to_be_there():
    def hint(frame, truth):
        items = (
            replace(it, score=0.8, rivals=(("Mug", 0.1),) * (it.label == "Cup"))
            for it in truth.detections.items
        )
        return replace(truth, detections=Detections(tuple(items), truth.detections.masks))

    for is_present, code in ((False, Code.NOT_FOUND), (True, Code.NONE)):
        loop = loop_with(room(DESKS[:1], [{"class": "Cup", "on": "Desk"}], size=(3, 2.6)), hint)
        assert loop.do_subgoal(replace(FETCH_MUG, is_present=is_present)).code == code


def test_a_phantom_is_disbelieved_and_costs_no_failure():
    def phantom(frame, truth):
        if frame.stamp > 2:
            return truth
        items, masks = truth.detections.items, truth.detections.masks.copy()
        masks[140:155, 140:155] = len(items) + 1
        return replace(
            truth, detections=Detections((*items, Detection("Mug", 0.9, frozenset({"pick_up"}))), masks)
        )

    loop = loop_with(room(), phantom)
    assert loop.controller.robot.instances.of("Mug")
    assert loop.do_subgoal(FETCH_MUG).code != Code.NONE
    assert all(it.certainty("Mug") < 0.3 for it in loop.controller.robot.instances.all)
    assert not loop.body.referee.failed


def test_a_task_survives_depth_that_is_off_by_another_share_in_each_frame():
    def stretched(frame, truth):
        factor = np.random.default_rng(frame.stamp).uniform(0.95, 1.05)
        depth = np.where(truth.detections.masks > 0, truth.depth * np.float32(factor), truth.depth)
        return Percept(depth, truth.detections, truth.affordances)

    loop = loop_with(shipped("kitchen", seed=1), stretched)
    assert carry_out(loop, TaskType.HEAT, "Apple", "GarbageCan")[1].success
    assert len(loop.controller.robot.instances.of("Microwave", "Fridge", "GarbageCan")) == 3


def test_a_thing_that_proves_in_the_hand_to_be_another_is_put_back():
    simulator = room(DESKS, [{"class": "Cup", "on": "Desk"}, {"class": "Mug", "on": "SideTable"}])
    until_held = relabelling(lambda label, depth: ("Mug" if label == "Cup" and depth > 0.55 else label, 0.9))
    loop = loop_with(simulator, until_held)
    assert loop.do_subgoal(FETCH_MUG).code == Code.NONE and simulator.held.category == "Mug"
    assert loop.body.referee.actions.count("PickupObject") == 2 and not loop.body.referee.failed
    assert simulator.objects[index_of(simulator, "Cup")].parent.category == "Desk"


def test_slices_and_a_load_are_found_again_though_perception_never_sees_a_slice():
    def blind(frame, truth):
        items, masks = truth.detections.items, truth.detections.masks
        is_seen = np.array([False, *(not item.label.endswith("Sliced") for item in items)])
        kept = tuple(replace(item, score=0.9) for item, seen in zip(items, is_seen[1:], strict=True) if seen)
        numbers = (np.cumsum(is_seen) * is_seen).astype(np.uint16)
        return replace(truth, detections=Detections(kept, numbers[masks]))

    loop = loop_with(shipped("kitchen", seed=1), blind)
    assert carry_out(loop, TaskType.HEAT, "Tomato", "GarbageCan", "", True)[1].success


def test_a_container_that_does_not_look_as_if_it_opens_is_opened_for_both_things():
    def doorless(frame, truth):
        items = (
            replace(it, score=0.9, affordances=it.affordances - {"open"}) for it in truth.detections.items
        )
        return replace(truth, detections=Detections(tuple(items), truth.detections.masks))

    loop = loop_with(shipped("bathroom", seed=1), doorless)
    assert carry_out(loop, TaskType.PLACE_TWO, "SoapBar", "Cabinet")[1].success


def test_control_looks_and_acts_only_at_the_pitches_that_perception_knows():
    model, seen_at = (
        Mistaken(lambda frame, truth: seen_at.add(round(math.degrees(frame.body.pitch))) or truth),
        set(),
    )
    model.capabilities = replace(Oracle.capabilities, pitches=(0.0, math.radians(45)))
    loop = Loop(SimulatedBody(shipped("kitchen")), model, Settings())
    assert carry_out(loop, TaskType.COOL, "Apple", "GarbageCan")[1].success
    tilts = np.cumsum([(name == "LookDown") - (name == "LookUp") for name in loop.body.referee.actions])
    acted_at = {
        30 + 15 * n for n, name in zip(tilts, loop.body.referee.actions, strict=True) if "Look" not in name
    }
    assert 45 in acted_at and acted_at | seen_at <= {0, 45}
