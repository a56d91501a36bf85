"""Past each limit there is a refusal, within little memory; and a misspelling is never passed over."""

import io
import json
import re
import resource
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from disco_core.errors import BadInput
from disco_robot_bridge.images import BadFrame, color_of
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.alfred.requests import Parses
from disco_sim_bridge.embedded.home_file import load_home
from support.bags import compressed
from support.commands import refusal
from support.tiny_alfred import path_of


def within_a_gigabyte():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["parse", "--file", "/dev/zero"], "over the limit of 20,000,000 bytes"),
        (["parse", "find a mug " * 10_000], "over the limit of 500 characters"),
        (["run", "find a mug", "--home", "/dev/zero"], "over the limit of 200,000 bytes"),
        (["robot", "/dev/zero"], "over the limit of 200,000 bytes"),
        (["where", "/dev/zero", "mug"], "no DISCO map"),
    ],
    ids=lambda it: str(it)[:30],
)
def test_endless_input_is_refused(arguments, message):
    assert message in refusal(*arguments, preexec_fn=within_a_gigabyte)


def test_a_home_that_multiplies_itself_by_aliases_is_refused(tmp_path):
    entry = f"&a {{class: Pen, on: [{', '.join(['Desk'] * 20_000)}]}}"
    (file := tmp_path / "home.yaml").write_text(
        f"size: [3, 3]\nstart: {{at: [1, 1]}}\nobjects: [{entry}{', *a' * 499}]"
    )
    with pytest.raises(BadInput, match="at most 20 items"):
        load_home(str(file))


def test_a_small_file_of_a_huge_image_is_refused_unopened():
    Image.new("1", (20_000, 20_000)).save(png := io.BytesIO(), "png")
    message = replace(compressed(np.zeros((1, 1, 3), "u1"), "png"), data=np.frombuffer(png.getvalue(), "u1"))
    with pytest.raises(BadFrame, match="40,000,000 pixels"):
        color_of(message)


@pytest.fixture
def edited(tiny_alfred, tmp_path):
    def read(old, new):
        alfred = Alfred(shutil.copytree(tiny_alfred, tmp_path / "mes données"))
        file = alfred.root / "data/json_2.1.0" / path_of(1) / "traj_data.json"
        text = json.dumps(json.loads(file.read_text()), indent=1)
        assert old in text
        file.write_text(text.replace(old, new), "utf-8-sig", newline="\r\n")
        return alfred.trajectory(path_of(1))

    return read


@pytest.mark.parametrize(
    ("old", "new"),
    [('"SinkBasin"', '"sink basin"'), ("dirty_and_empty", "Dirty_And_Empty"), ("pick_and", "Pick_And")],
)
def test_an_episode_as_people_edit_it_is_the_same(edited, tiny_alfred, old, new):
    assert edited(old, new) == Alfred(tiny_alfred).trajectory(path_of(1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("dirty_and_empty", "dirty_and_emtpy", "did you mean 'dirty_and_empty'"),
        ('"SinkBasin"', '"SinkBasn"', "pddl_params.parent_target: unknown class 'SinkBasn'; did you mean"),
        ('"object_sliced": false', '"object_sliced": false,', "line 9"),
    ],
)
def test_a_slip_in_an_episode_is_named(edited, old, new, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        edited(old, new)


def test_a_misspelt_key_in_a_parse_is_not_passed_over(tmp_path):
    parse = {"task_type": "pick_and_place_simple", "object_target": "Apple", "slised": 1, "confidence": 1}
    (file := tmp_path / "parses.json").write_text(json.dumps({"Slice it.": parse}))
    with pytest.raises(BadInput, match="did you mean 'sliced'"):
        Parses(file)
