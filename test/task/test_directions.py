"""The shipped goal predictor and action generator, in rooms that neither has seen."""

import math

import numpy as np
import pytest

from disco_core.errors import BadInput
from disco_core.geometry import Pose
from disco_core.tasks import Code, Subgoal, TaskParameters, TaskRequest, Verb
from disco_lab.goals.segments import stances, take_panorama
from disco_sim_bridge.oracle import ground_truth
from disco_task.goals.following import Following, load_predictor
from disco_task.goals.reading import directions_in
from disco_task.language import Reading
from support.scenes import index_of, loop_in, room

NORTH_WALL = {"class": "CounterTop", "at": [2.5, 4.69], "facing": "south", "size": [3.6, 0.62, 0.04]}
FRIDGE = {"class": "Fridge", "at": [0.4, 2.0], "facing": "east"}


def kitchen(*more, objects=()):
    return room([NORTH_WALL, FRIDGE, *more], objects, size=(5, 5), start=(2.5, 2.0), facing="north")


def following(loop, sentence):
    return Following(TaskRequest(sentence), load_predictor(), loop.body.capabilities, loop.view)


def follow(simulator, sentence, switches=""):
    loop = loop_in(simulator, switches=switches)
    return loop.carry_out(following(loop, sentence))


@pytest.mark.parametrize("has_legs", [False, True])
def test_a_panorama_puts_things_where_they_are_and_only_four_views_leave_gaps(has_legs):
    simulator = kitchen()
    panorama = take_panorama(simulator, stances(simulator, has_legs), lambda _: ground_truth(simulator))
    numbers = [n for n, it in enumerate(panorama.things, 1) if it.detection.label == "Fridge"]
    cells = np.isin(panorama.owners, numbers)
    assert cells.nonzero()[1].mean() == pytest.approx(32, abs=1)  # a quarter turn to the left
    assert np.median(panorama.in_map(panorama.points[cells]), axis=0)[:2] == pytest.approx((0.75, 2), abs=0.1)
    assert (panorama.ranges[10] > 0).all() == has_legs


@pytest.mark.parametrize("switches", ["", "walker=policy"])
def test_the_words_choose_the_end_of_the_counter(switches):
    left, right = kitchen(), kitchen()
    assert follow(left, "walk to the left end of the counter", switches).claimed
    assert follow(right, "Walk to the RIGHT end of the counter!", switches).claimed
    assert left.pose.x < 2.2 and right.pose.x > 2.8 and min(left.pose.y, right.pose.y) > 3.2


@pytest.mark.parametrize(("words", "x"), [("nearest the sink", 1.9), ("closest to the microwave", 3.1)])
def test_a_relation_chooses_among_things_of_one_class(words, x):
    simulator = kitchen(
        {"class": "SinkBasin", "at": [1.4, 4.64], "facing": "south"},
        {"class": "Microwave", "at": [3.6, 4.7], "facing": "south"},
        objects=[{"class": "Mug", "on": "CounterTop", "count": 2}],
    )
    mugs = [it for it in simulator.objects if it.category == "Mug"]
    for mug, place in zip(mugs, (1.9, 3.1), strict=True):
        simulator.scene.move(mug, np.array([place, 4.55, mug.centre[2]]), mug.rotation)
    simulator.scene.changed()
    assert follow(simulator, f"pick up the mug {words}").claimed and simulator.held is mugs[x > 2]


def test_a_thing_between_the_views_is_looked_for_and_one_that_is_absent_is_not_replaced():
    simulator = kitchen(
        {"class": "SideTable", "at": [4.3, 0.3]}, objects=[{"class": "Apple", "on": "SideTable"}]
    )
    assert (
        follow(simulator, "pick up the mug next to the apple").code == Code.NOT_FOUND and not simulator.held
    )
    simulator.teleport(simulator.scene.start, 30)
    assert follow(simulator, "pick up the apple").claimed and simulator.held.category == "Apple"


def test_a_walk_to_what_is_not_there_is_not_claimed():
    assert follow(kitchen(), "walk to the sofa").code == Code.NOT_FOUND
    assert "hand is empty" in follow(kitchen(), "take the mug to the fridge").message


def test_a_turn_is_only_a_turn():
    simulator = kitchen()
    assert follow(simulator, "Turn left.").steps == 1
    assert simulator.pose == pytest.approx(Pose(2.5, 2.0, math.pi))


def test_the_policy_finds_its_way_around_what_it_cannot_see():
    simulator = room([{"class": "DiningTable", "at": [2.5, 2]}], size=(5, 4))
    outcome = loop_in(simulator, switches="walker=policy").do_subgoal(
        Subgoal(Verb.GO_TO, point=(3.0, 0.0, 0.0))
    )
    assert outcome.code == Code.NONE and math.dist(simulator.pose[:2], (4, 2)) < 0.3


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("don't walk to the sink", "what not to do"),
        ("go to the unicorn", 'I do not know "unicorn"'),
        ("pick up the fridge", "nothing that I can pick up"),
        ("go to the window", "nothing that I can see"),
        ("...", "give from 1 to 50"),
        ("go left. " * 51, "give from 1 to 50"),
    ],
)
def test_what_cannot_be_followed_is_refused_before_it_moves(sentence, reason):
    with pytest.raises(BadInput, match=reason):
        following(loop_in(kitchen()), sentence)


def test_a_walk_may_have_legs_but_each_deed_is_a_direction_of_its_own():
    assert directions_in(
        "Turn left, then walk 1.5 m to the sink and pick up the mug. Put it on the table"
    ) == [
        "Turn left, then walk 1.5 m to the sink",
        "pick up the mug",
        "Put it on the table",
    ]


def test_the_first_step_sentence_tells_the_search_where_to_begin():
    def steps(first_step, switches=""):
        tables = [{"class": "DiningTable", "at": [x, 4.0]} for x in (0.8, 8.2)]
        simulator = room(
            tables, [{"class": "Pencil", "on": "DiningTable"}], size=(9, 5), start=(4.5, 1.0), facing="north"
        )
        side = "left" if simulator.objects[index_of(simulator, "Pencil")].centre[0] < 4.5 else "right"
        sentence = first_step.format(side=side, other={"left": "right", "right": "left"}[side])
        result = loop_in(simulator, switches=switches).do_task(
            Reading(TaskParameters(Verb.PICK_UP, "Pencil"), first_step=sentence)
        )
        assert result.claimed
        return result.steps

    helpful, misleading = "Turn {side} and walk to the table.", "Turn {other} and walk to the table."
    assert steps(helpful) < steps(misleading)
    assert steps(helpful, "goal_prior=off") == steps(misleading, "goal_prior=off")
