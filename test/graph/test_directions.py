"""Directions and exploration through the five processes."""

import json

import numpy as np
from PIL import Image

from disco_core.tasks import TaskRequest
from disco_task.goals.following import Following, load_predictor
from disco_task.scripts import Exploring
from support.commands import answer, disco
from support.scenes import loop_in, shipped

SENTENCE = "walk to the fridge"


def test_the_goal_is_shown_first_and_only_a_yes_sets_it_off(tmp_path):
    flags = "--directions", "--confirm", "--perception", "oracle", "--json", "--video", tmp_path / "run.gif"
    done = disco("run", *flags, input=f"{SENTENCE}\nn\n{SENTENCE}\nYes\n{SENTENCE}\n")
    declined, confirmed, unanswered = map(json.loads, done.stdout.splitlines())
    assert done.stderr.count("Go on?") == 3 and declined["steps"] == 4
    assert "turned down" in declined["reason"] and "turned down" in unanswered["reason"]

    loop = loop_in(shipped("kitchen"))
    alone = loop.carry_out(
        Following(TaskRequest(SENTENCE), load_predictor(), loop.body.capabilities, loop.view)
    )
    assert confirmed["success"] and not confirmed["judged"] and confirmed["steps"] == alone.steps > 8

    with Image.open(tmp_path / "run.gif") as video:
        for step, is_shown in ((2, False), (4, True)):
            video.seek(step)
            red, green, blue = np.moveaxis(np.asarray(video.convert("RGB"), int), 2, 0)
            pinkness = np.minimum(red, blue) - green
            assert (pinkness[:100, :400].max() > 100) == (pinkness[:, 400:800].max() > 170) == is_shown


def test_an_exploration_lists_what_the_single_loop_discovers():
    report = answer("explore", "--home", "bathroom", "--steps", 60, "--perception", "oracle")
    alone = loop_in(shipped("bathroom")).carry_out(Exploring(60))
    assert report["steps"] == 60 and report["discovered"] == list(alone.subgoals) != []
