"""Recordings to maps, and maps to answers."""

import os
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml

from disco_core.errors import BadInput
from disco_core.geometry import Intrinsics, Transform
from disco_core.records import Detection, Detections, Percept
from disco_core.vocabulary import CLASSES
from disco_lab.recorded_map import map_recording
from disco_mapping.obstacles import Obstacles
from disco_mapping.storage import export_for_nav2, load_map, save_map
from disco_perception.models import Oracle
from disco_robot_bridge.recording import Choices, open_recording
from support.bags import Rig, camera_info, compressed, image, link, msg, turning, write_bag
from support.commands import answer, disco, refusal
from support.scenes import room


def sofa_at(y):
    return Rig(room([{"class": "Sofa", "at": [2, y], "facing": "north" if y < 2 else "south"}]).scene)


class Recogniser(Oracle):
    """Knows the rigs' masks by their colour images."""

    def __init__(self, rigs, poses):
        views = [(rig.view(pose), rig.scene.things) for rig in rigs for pose in poses]
        self.known = {view.color.tobytes(): (view.instances, things) for view, things in views}

    def __call__(self, frame, truth):
        instances, things = self.known[frame.color.tobytes()]
        named = np.array([False, *(it.category in CLASSES for it in things)])
        items = tuple(Detection(it.category, 1.0, frozenset()) for it in things if it.category in CLASSES)
        masks = (np.cumsum(named) * named).astype(np.uint16)[instances]
        return Percept(frame.depth, Detections(items, masks), np.zeros_like(masks))


POSES = turning(2, 2)


def mapped(bag, rigs, **choices):
    with open_recording(bag, Choices(**choices)) as recording:
        shots, model = recording.shots(lambda _: None), Recogniser(rigs, POSES)
        return map_recording(shots, recording.stream, model, Obstacles(0.25, 1.5), 0).mapper


@pytest.fixture(scope="module")
def rig():
    return sofa_at(0.5)


@pytest.fixture(scope="module")
def messages(rig):
    return list(rig.tour(POSES))


@pytest.fixture(scope="module")
def mapper(rig, messages, tmp_path_factory):
    return mapped(write_bag(tmp_path_factory.mktemp("a bag") / "bag", messages), [rig])


def test_a_saved_map_is_whole_and_answers_in_everyday_words(mapper, tmp_path):
    save_map(file := tmp_path / "room.map", mapper, "odom")
    loaded, _ = load_map(file)
    assert np.array_equal(loaded.whole().probabilities, mapper.whole().probabilities)
    save_map(tmp_path / "again.map", loaded, "odom")
    assert (tmp_path / "again.map").read_bytes() == file.read_bytes()

    best = answer("where", file, "something to sit on")["places"][0]
    assert (
        best["label"] == "Sofa" and abs(best["x"] - 2) < 1 and best["y"] < 1.1 and best["probability"] > 0.7
    )
    absent = disco("where", file, "the fridge")
    assert absent.returncode == 1 and "has no fridge" in absent.stdout
    file.write_bytes(file.read_bytes()[:-100])
    assert "cut short" in refusal("where", file, "sofa")


def test_nav2_gets_the_obstacles_where_they_are(mapper, tmp_path):
    export_for_nav2(tmp_path / "room.yaml", mapper.obstacles)
    described = yaml.safe_load((tmp_path / "room.yaml").read_text())
    shades = 1 - cv2.imread(tmp_path / described["image"], cv2.IMREAD_UNCHANGED)[::-1] / 255

    def shade(*place):
        return shades[
            *((np.array(place) - described["origin"][:2]) // described["resolution"]).astype(int)[::-1]
        ]

    assert (
        shade(2, 3.5) < described["free_thresh"] < shade(2, 2) < described["occupied_thresh"] < shade(2, 0.7)
    )


def test_storage_compression_empty_frames_and_other_topics_change_nothing(rig, messages, mapper, tmp_path):
    others = [
        (
            12.5,
            "/camera/depth/image_raw/compressedDepth",
            compressed(np.zeros((240, 320), "u2"), "16UC1; compressedDepth", bytes(12), 12),
        )
    ]
    for seconds, topic, message in messages:
        if "depth" in topic:
            depth = compressed(
                message.data.view("u2").reshape(240, 320), "16UC1; compressedDepth", bytes(12), seconds
            )
            others += [(seconds, f"{topic}/compressedDepth", depth), (seconds, "/camera/ir/image", message)]
        else:
            others.append((seconds, topic, message))
    bag = write_bag(tmp_path / "bag", others, "SQLITE3")
    assert np.array_equal(
        mapped(next(bag.glob("*.db3")), [rig]).whole().probabilities, mapper.whole().probabilities
    )


def test_a_thing_that_has_been_moved_fades_from_its_old_place(rig, messages, tmp_path):
    moved = sofa_at(3.5)
    bag = write_bag(tmp_path / "bag", [*messages, *moved.tour(POSES * 3, start=20)])
    places, _ = mapped(bag, [rig, moved]).places("couch")
    assert places and all(place.y > 2.5 for place in places)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda topic: [] if topic == "/tf" else [topic], "only in 'base_link'"),
        (lambda topic: [] if "tf" in topic else [topic], "does not place 'camera'"),
        (lambda topic: [] if "depth" in topic else [topic], "no depth images"),
        (lambda topic: [] if "info" in topic else [topic], "no CameraInfo"),
        (
            lambda topic: [topic, f"/rear{topic}"] if "color/image" in topic else [topic],
            "give --color one of",
        ),
    ],
)
def test_what_is_missing_or_in_doubt_is_named(rig, messages, tmp_path, change, cause):
    changed = [(seconds, new, message) for seconds, topic, message in messages[:8] for new in change(topic)]
    with pytest.raises(BadInput, match=cause):
        mapped(write_bag(tmp_path / "bag", changed), [])


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_a_truncated_recording_overwrites_nothing(messages, tmp_path, storage):
    bag, out = write_bag(tmp_path / "bag", messages, storage), tmp_path / "room.map"
    (file,) = (it for it in bag.iterdir() if it.suffix != ".yaml")
    os.truncate(file, file.stat().st_size // 2)
    out.write_text("an earlier map")
    assert "is damaged" in refusal("map", bag, "--out", out) and out.read_text() == "an earlier map"
    assert "of their own" in refusal("map", bag, "--out", file)


@pytest.mark.skipif("KINECT_FRAMES" not in os.environ, reason="needs real Kinect frames: KINECT_FRAMES=DIR")
def test_real_frames_of_a_dining_room_give_its_chairs(tmp_path):
    folder, k = Path(os.environ["KINECT_FRAMES"]), Intrinsics(640, 480, 518, 519, 325.5, 253.5)
    level = Transform((0, 0, 1.408), (-0.802, 0.065, 0, 0.5938)).matrix  # the floor, fitted to these frames
    messages = [
        (1, "/rgb/camera_info", camera_info(k)),
        (1, "/tf_static", msg.TFMessage([link("map", "world", level)])),
    ]
    for n, pose in list(enumerate(np.loadtxt(folder / "pose.txt"), 1))[1:4]:
        color, depth = (
            cv2.imread(folder / f"{name}_{n}.png", cv2.IMREAD_UNCHANGED) for name in ("color", "depth")
        )
        tf = msg.TFMessage([link("world", "camera", Transform(pose[:3], pose[3:]).matrix, n)])
        messages += [
            (n, "/rgb/image", image(color, "bgr8", n)),
            (n, "/depth/image", image(depth, "16UC1", n)),
            (n, "/tf", tf),
        ]
    summary = answer("map", write_bag(tmp_path / "bag", messages), "--out", tmp_path / "room.map")
    assert summary["free_m2"] > 2 and not summary["dropped"]
    assert answer("where", tmp_path / "room.map", "something to sit on")["places"][0]["label"] == "ArmChair"
