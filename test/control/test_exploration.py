import json

import pytest

from disco_core.commands import Touch
from disco_lab.evaluation.exploration import at_random
from disco_sim_bridge.embedded.simulator import possible_touches
from disco_task.scripts import Exploring
from support.commands import answer
from support.scenes import loop_in, room, shipped


def test_it_finds_far_more_than_chance_and_lists_what_it_did():
    loop = loop_in(shipped("kitchen"))
    result, referee = loop.carry_out(Exploring(200)), loop.body.referee
    assert result.claimed and result.steps == 200 and len(referee.done) > 20
    assert len(result.subgoals) == pytest.approx(len(referee.done), abs=2)  # it may take one counter for two
    assert len(referee.done) > 0.7 * referee.touches and len(referee.done) > 5 * len(
        at_random(shipped("kitchen"), 200, 0).done
    )


def test_it_tries_each_affordance_of_each_thing():
    furniture = [
        {"class": "DiningTable", "at": [2.8, 2]},
        {"class": "Fridge", "at": [1, 3.6], "facing": "south"},
    ]
    things = [{"class": name, "on": "DiningTable"} for name in ("Apple", "Knife")]
    loop = loop_in(simulator := room(furniture, things))
    possible = possible_touches(simulator.objects)
    loop.carry_out(Exploring(150))
    assert {verb for verb, _ in loop.body.referee.done} >= {Touch.PICK_UP, Touch.PUT, Touch.OPEN, Touch.CLOSE}
    assert len(possible - loop.body.referee.done) <= 1


def test_it_is_scored_beside_chance(tiny_alfred, tmp_path):
    options = "--room", 1, "--steps", 200, "--perception", "oracle", "--out", tmp_path
    summary = answer("explore", "--alfred", tiny_alfred, *options)
    assert (
        summary["coverage"] > summary["random_coverage"]
        and summary["precision"] > 50 > summary["random_precision"]
    )
    assert (
        sum(summary["discovered"].values()) == json.loads((tmp_path / "episodes.jsonl").read_text())["found"]
    )
