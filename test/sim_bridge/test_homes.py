import re

import pytest

from disco_core.errors import BadInput
from disco_sim_bridge.embedded.home import build_home
from disco_sim_bridge.embedded.home_file import load_home
from support.scenes import shipped

STUDY = """\
size: [3, 3]
start: {at: [1.5, 2], facing: south}
furniture:
  - {class: Desk, at: [1.5, 0.4]}
  - {class: DeskLamp, at: [1.0, 0.3]}
objects:
  - {class: Pen, on: Desk, count: 2}
"""


def scene_of(tmp_path, content):
    file = tmp_path / "my study.yaml"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return build_home(load_home(str(file)), seed=0)


@pytest.mark.parametrize("name", ["kitchen", "living_room", "bedroom", "bathroom"])
def test_a_shipped_home_has_room_for_everything_under_any_seed(name):
    expected = sum(entry.count for entry in load_home(name).objects)
    for seed in range(12):
        assert sum(thing.parent is not None for thing in shipped(name, seed).objects) == expected


def test_things_stand_on_the_furniture_under_them(tmp_path):
    things = scene_of(tmp_path, STUDY).things
    assert [t.box[0, 2] for t in things if t.category in ("DeskLamp", "Pen")] == pytest.approx(
        [0.78] * 3, abs=0.003
    )


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + STUDY.replace("\n", "\r\n").encode(),
        "# café\n\n"
        + STUDY.replace("DeskLamp", "desk lamp").replace("south", "South").replace("size", "Size"),
        STUDY.replace(": ", ":\xa0"),
        STUDY.replace("on: Desk", '"on": [desk]').replace("count: 2", 'count: "2"'),
    ],
)
def test_a_home_as_people_save_it_is_the_same_home(tmp_path, saved):
    def boxes(content):
        return [(thing.category, thing.box.tolist()) for thing in scene_of(tmp_path, content).things]

    assert boxes(saved) == boxes(STUDY)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (STUDY.replace("class: Pen,", "class: Pne,"), "line 7: objects: class: unknown object class 'Pne'"),
        (STUDY.replace("furniture", "furnature"), "did you mean 'furniture'"),
        (STUDY.replace("[1.5, 0.4]", "[1,5, 0,4]"), "line 4"),
        (STUDY.replace("[1.5, 0.4]", "[1.5, .nan]"), "line 4"),
        (STUDY + "objects: []\n", "line 8: 'objects' is given twice"),
        (STUDY.replace("[3, 3]", "[3, 3"), "line 2"),
        (STUDY.replace("on: Desk", "on: Bed"), "no such furniture for a Pen on Bed"),
        (STUDY.replace("Pen", "Pillow").replace("count: 2", "count: 50"), "no room for a Pillow"),
        (STUDY.replace("[1.5, 0.4]", "[2.9, 0.4]"), "goes through a wall"),
        (STUDY.replace("[1.5, 2]", "[1.5, 0.5]"), "the start"),
        (STUDY.replace("[3, 3]", "[300, 3]"), "less than or equal to 60"),
        ("format: 2\n" + STUDY, "format"),
        ("", "expected keys"),
        ("a: " + "[" * 5000, "nested"),
        ("#" * 300_000, "over the limit"),
        (STUDY.encode("utf-16"), "save it as UTF-8"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_broken_home_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        scene_of(tmp_path, content)
