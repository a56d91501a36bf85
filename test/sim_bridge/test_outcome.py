"""Outcomes read from frames, with what real frames add: noise, flicker and running water."""

import json
import os
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest

from disco_core.commands import Interact, Move, Touch
from disco_sim_bridge.alfred.rules import TOUCH_NAMES
from disco_sim_bridge.outcome import OutcomeReader
from support.scenes import shipped

VERBS = {name: verb for verb, name in TOUCH_NAMES.items()}
STREAM = np.s_[60:140, 205:230]
NOISES = (0, 2, 5)  # grey levels, one standard deviation


def touch(verb, label="Mug"):
    mask = np.zeros((300, 300), bool)
    mask[60:160, 20:120] = True
    return Interact(verb, label, (0, 0, 0), mask, "")


def spoiled(frame, rng, noise, water=False):
    frame = frame * rng.uniform(0.985, 1.015) + rng.normal(0, noise, frame.shape)
    if water:
        ripples = cv2.GaussianBlur(rng.normal(0, 120, frame[STREAM].shape[:2]), (0, 0), 1.5)
        frame[STREAM] = 0.4 * frame[STREAM] + (70, 110, 150) + ripples[..., None]
    return frame.clip(0, 255).astype(np.uint8)


def with_speck(frame, row, column):
    """A pen's worth of pixels, 30 grey levels off."""
    frame, patch = frame.copy(), np.s_[row : row + 4, column : column + 14]
    frame[patch] = frame[patch].astype(int) + np.where(frame[patch] > 128, -30, 30)
    return frame


def real_pairs():
    """Each real step as its frames and its command."""
    for meta in sorted(Path(os.environ["THOR_FRAMES"]).glob("*/meta.json")):
        for first, second in pairwise(json.loads(meta.read_text())):
            frames = [cv2.imread(str(meta.with_name(step["file"]))) for step in (first, second)]
            is_still = first["agent"] == second["agent"]
            yield *frames, touch(VERBS.get(second["lastAction"], Touch.PUT)) if is_still else Move(0.25)


@pytest.fixture(scope="module", params=["drawn", "real"])
def steps(request):
    if request.param == "real":
        if not os.environ.get("THOR_FRAMES"):
            pytest.skip("needs real AI2-THOR frames in $THOR_FRAMES")
        return list(real_pairs())
    simulator = shipped("kitchen")
    before = simulator.view.color
    simulator.teleport(simulator.pose.moved(0.25), simulator.pitch)
    return [
        (before, simulator.view.color, Move(0.25)),
        (before, with_speck(before, 220, 140), touch(Touch.PUT)),
    ]


@pytest.mark.parametrize("noise", NOISES)
def test_a_change_however_small_is_told_from_none(steps, noise):
    rng = np.random.default_rng(noise)

    def worked(command, *frames):
        return OutcomeReader().worked(command, *(spoiled(frame, rng, noise) for frame in frames))

    assert len(steps) > 1
    for before, after, command in steps:
        assert worked(command, before, after)
        assert not worked(command, after, after) and not worked(touch(Touch.PICK_UP), before, before)
        assert worked(touch(Touch.SLICE), after, with_speck(after, 100, 60))


@pytest.mark.parametrize("noise", NOISES)
def test_running_water_is_not_taken_for_success(steps, noise):
    rng = np.random.default_rng(noise)
    for before, after, command in steps:
        reader = OutcomeReader()

        def worked(command, first, second, wet=(True, True), reader=reader):
            frames = (
                spoiled(frame, rng, noise, water) for frame, water in zip((first, second), wet, strict=True)
            )
            return reader.worked(command, *frames)

        assert worked(touch(Touch.TOGGLE_ON, "Faucet"), before, before, (False, True))
        for failed in (touch(Touch.PICK_UP), Move(0.25), touch(Touch.TOGGLE_OFF, "Faucet")):
            assert not worked(failed, before, before)
        assert worked(touch(Touch.PICK_UP), before, with_speck(before, 220, 140))
        if isinstance(command, Move):
            assert worked(command, before, after)
            assert not any(worked(touch(verb), after, after) for verb in (Touch.PICK_UP, Touch.OPEN))
            assert worked(touch(Touch.PUT), after, with_speck(after, 220, 140))
            before = after
        assert worked(touch(Touch.TOGGLE_OFF, "Faucet"), before, before, (True, False))
