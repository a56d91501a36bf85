"""Our readers, on sound files that have been spoiled at random. Each must read it, or refuse it clearly.

`FUZZ=N` gives each reader N files.
"""

import json
import os
import random
import re
import shutil
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from disco_core.errors import BadInput
from disco_core.records import POINT, PerceptionCapabilities, SemanticPoints
from disco_core.settings import Settings
from disco_core.weights import Trained, save_weights
from disco_lab.evaluation.results import read_lines
from disco_mapping.mapper import Mapper
from disco_mapping.obstacles import Obstacles
from disco_mapping.storage import load_map, save_map
from disco_robot_bridge.config import SHIPPED as ROBOTS
from disco_robot_bridge.config import load_config
from disco_robot_bridge.images import BadFrame, color_of, depth_of
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.alfred.requests import Parses
from disco_sim_bridge.embedded.home import build_home
from disco_sim_bridge.embedded.home_file import SHIPPED as HOMES
from disco_sim_bridge.embedded.home_file import load_home
from disco_sim_bridge.world import simulator_for
from support.bags import compressed
from support.tiny_alfred import path_of

COUNT = int(os.environ.get("FUZZ", 60))
TOKEN = re.compile(rb'"[^"\\]{0,40}"|-?[\d.]+|\w+')
ODD = b"0 -1 7 0.001 1e9 1e999 99999999999999999999 NaN .inf".split()
ODD += b'null true "" "x" [] [[]] {} ~ &a *a !!set \xff \0'.split()


def spoiled(content, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        tokens = list(TOKEN.finditer(content[:4000]))
        start = rng.randrange(len(content) + 1)
        start, end = (
            rng.choice(tokens).span() if tokens and rng.random() < 0.7 else (start, start + rng.randrange(9))
        )
        new = rng.choice(
            [rng.choice(ODD), rng.choice(tokens)[0] if tokens else b"", rng.randbytes(end - start), b""]
        )
        content = content[:start] + new + content[end:] * (rng.random() < 0.97)
    return content


def with_spoiled_header(content, rng):
    """Of a safetensors file, which begins with its header's length."""
    end = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(content[8:end])
    ((key, card),) = header["__metadata__"].items()
    if is_in_card := rng.random() < 0.6:
        header["__metadata__"][key] = spoiled(card.encode(), rng).decode(errors="replace")
    text = json.dumps(header).encode()
    if not is_in_card and rng.random() < 0.5:
        return content[:end] + content[end:][::-1] if rng.random() < 0.3 else spoiled(content, rng)
    text = text if is_in_card else spoiled(text, rng)
    return len(text).to_bytes(8, "little") + text + content[end:]


def fuzz(file, read, spoil=spoiled):
    sound, refusals = file.read_bytes(), 0
    read(file)
    for seed in range(COUNT):
        file.write_bytes(content := spoil(sound, random.Random(seed)))
        try:
            read(file)
        except BadInput as error:
            refusals += 1
            assert len(str(error)) < 1000
        except Exception as error:
            error.add_note(f"seed {seed}: {content[:1500]!r}")
            raise
    assert refusals > COUNT / 4


def test_homes(tmp_path):
    file = shutil.copy(HOMES / "bathroom.yaml", tmp_path / "home.yaml")
    fuzz(file, lambda it: build_home(load_home(str(it)), seed=0))


def test_robot_files(tmp_path):
    fuzz(shutil.copy(ROBOTS / "stretch.yaml", tmp_path / "robot.yaml"), lambda it: load_config(str(it)))


@pytest.mark.parametrize(
    "name",
    [
        f"data/json_2.1.0/{path_of(0)}/traj_data.json",
        "data/splits/oct21.json",
        "gen/layouts/FloorPlan1-layout.npy",
    ],
    ids=["episode", "splits", "layout"],
)
def test_alfreds_files(tiny_alfred, tmp_path, name):
    alfred = Alfred(shutil.copytree(tiny_alfred, tmp_path / "alfred"))

    def read(_):
        if "splits" in name:
            return [
                (it.task_type, it.room) for split in ("train", "valid_seen") for it in alfred.episodes(split)
            ]
        return simulator_for(alfred, alfred.trajectory(path_of(0))).view

    fuzz(alfred.root / name, read)


def test_parses(tmp_path):
    parse = {
        "task_type": "pick_and_place_simple",
        "object_target": "Mug",
        "parent_target": "Desk",
        "sliced": 0,
    }
    (file := tmp_path / "parses.json").write_text(json.dumps({"Move a mug.": parse}))
    fuzz(file, lambda it: Parses(it)["Move a mug."])


def test_results(tmp_path):
    lines = [json.dumps({"episode": path_of(0), "repeat": n, "success": True}) + "\n" for n in range(3)]
    (file := tmp_path / "episodes.jsonl").write_text("".join(lines))
    fuzz(file, lambda it: sorted(read_lines(it)))


def test_maps(tmp_path):
    mapper = Mapper(
        PerceptionCapabilities("test", ("Mug",), ("navigate",)), 0.2, Settings(), Obstacles(0.2, 1.4)
    )
    mapper.update(SemanticPoints(1, np.array([(1, 1, 0, 0, 1, 0)] * 600, POINT)))
    save_map(file := tmp_path / "room.map", mapper, "map")
    fuzz(file, lambda it: load_map(it)[0].places("mug"), with_spoiled_header)


def test_weights(tmp_path):
    card = {"body": "embedded", "family": "compact", "labels": ["Mug"]}
    save_weights(file := tmp_path / "w.safetensors", "perception", {"frame.bias": np.ones(3, "f")}, card)
    fuzz(file, lambda it: Trained.load(it, "perception", "embedded"), with_spoiled_header)


@pytest.mark.parametrize(
    ("read", "image", "kind", "header"),
    [
        (color_of, np.zeros((6, 8, 3), "u1"), "png", b""),
        (
            depth_of,
            np.full((6, 8), 3031, "u2"),
            "32FC1; compressedDepth",
            np.array([0, 10100, -1009], "f").tobytes(),
        ),
    ],
    ids=["colour", "depth"],
)
def test_compressed_images(read, image, kind, header):
    message = compressed(image, kind, header)
    sound, read_ones = bytes(message.data), []
    for seed in range(COUNT):
        with suppress(BadFrame):
            data = np.frombuffer(spoiled(sound, random.Random(seed)), "u1")
            read_ones.append(read(replace(message, data=data)))
    assert len(read_ones) < COUNT and all(np.isfinite(it).all() for it in read_ones)


def test_sentences(interpreter):
    sound = b"Heat a slice of the tomato, then put it in the bin and find 2 mugs."
    texts = [spoiled(sound, random.Random(seed)).decode(errors="replace") for seed in range(COUNT)]
    answers = interpreter.read_all(texts)
    assert {isinstance(it, BadInput) for it in answers} == {True, False}
