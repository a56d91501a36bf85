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

    def pink_pixels(step):
        """In the panorama, and on the map."""
        with Image.open(tmp_path / "run.gif") as video:
            video.seek(step)
            red, green, blue = np.moveaxis(np.asarray(video.convert("RGB"), int), 2, 0)
        is_pink = np.minimum(red, blue) - green > 60
        return np.array([is_pink[:100, :400].sum(), is_pink[:, 400:800].sum()])

    assert (pink_pixels(8) > pink_pixels(7) + 100).all()


def test_an_exploration_lists_what_the_single_loop_discovers():
    report = answer("explore", "--home", "bathroom", "--steps", 60, "--perception", "oracle")
    alone = loop_in(shipped("bathroom")).carry_out(Exploring(60))
    assert report["steps"] == 60 and report["discovered"] == list(alone.subgoals) != []
