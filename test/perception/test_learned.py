"""The shipped networks, and the steps around them."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from disco_core.errors import BadInput
from disco_core.inference import has_cuda, on_torch
from disco_core.records import Detection
from disco_core.vocabulary import AFFORDANCES, CLASSES
from disco_core.weights import Trained, load_weights, save_weights
from disco_lab.collection.views import NAVIGATE_BIT, as_frame
from disco_perception.canvas import Canvas
from disco_perception.compact.model import Compact, network_in
from disco_perception.models import SHIPPED_PERCEPTION, Oracle, load_model
from disco_sim_bridge.oracle import ground_truth
from support.scenes import Puppet, index_of, room, shipped


def see(simulator, model=None):
    return (model or load_model("learned", "", "embedded"))(
        as_frame(simulator.view.color, simulator.pitch), None
    )


def found_as(percept, mask):
    """The detection that matches a true mask at IoU 0.5, if any."""
    number = np.bincount(percept.detections.masks[mask]).argmax()
    guess = percept.detections.masks == number
    return (
        percept.detections.items[number - 1]
        if number and 2 * (mask & guess).sum() >= (mask | guess).sum()
        else None
    )


def perfect_frame_network(truth):
    """One that makes no mistake: each instance has an embedding of its own."""
    masks, items = truth.detections.masks, truth.detections.items
    owners = masks.reshape(75, 4, 75, 4).max(axis=(1, 3))
    labels = np.array([0, *(1 + CLASSES.index(item.label) for item in items)])
    is_owner = (masks == owners.repeat(4, 0).repeat(4, 1)).reshape(75, 4, 75, 4)
    bits = (truth.affordances.reshape(75, 4, 75, 4) * is_owner).max(axis=(1, 3)).ravel()
    cells = (
        np.eye(1 + len(CLASSES))[labels[owners.ravel()]],
        np.ones(75 * 75),
        2 * np.eye(len(labels))[:, owners.ravel()],
        np.ones((75 * 75, 2)),
        (bits[:, None] >> np.arange(len(AFFORDANCES)) & 1) * 8 - 4,
        bits & NAVIGATE_BIT,
        np.average(truth.depth.reshape(75, 4, 75, 4), (1, 3), is_owner).ravel(),
    )
    return lambda *_: [np.ascontiguousarray(values[None], np.float32) for values in cells]


def test_perfect_networks_decode_to_the_true_instances_depth_and_floor():
    simulator = shipped("kitchen")
    truth = ground_truth(simulator)

    def agreeing(color, rough, facts):
        return 0 * rough, 3 * facts[:, : 1 + len(CLASSES) + len(AFFORDANCES)], np.full(len(facts), 9)

    percept = see(simulator, Compact(perfect_frame_network(truth), agreeing, Oracle.capabilities))
    large = [n for n in range(len(truth.detections.items)) if (truth.detections.masks == n + 1).sum() >= 300]
    for index in large:
        assert (
            replace(found_as(percept, truth.detections.masks == index + 1), score=1, rivals=())
            == truth.detections.items[index]
        )
    assert len(large) >= 6 and np.median(np.abs(percept.depth - truth.depth)) < 0.01
    assert ((percept.affordances ^ truth.affordances) & NAVIGATE_BIT > 0).mean() < 0.02


def test_a_small_thing_shows_on_a_table_and_a_second_mask_of_it_is_dropped():
    canvas = Canvas((40, 40))
    for label, side, corner in (
        ("Desk", 30, 0),
        ("Pen", 6, 10),
        ("Pencil", 6, 11),
        ("Desk", 10, 18),
        ("Mug", 6, 32),
    ):
        canvas.add(Detection(label, 0.9, frozenset()), np.ones((side, side), bool), corner, corner)
    assert [item.label for item in canvas.items] == ["Desk", "Pen", "Mug"]
    assert np.bincount(canvas.masks.ravel())[1:].tolist() == canvas.areas[1:4].tolist() == [864, 36, 36]


@pytest.mark.parametrize("label", ["Knife", "Pen", "KeyChain"])
def test_a_small_thing_is_found_at_working_distance(label):
    found = []
    furniture, objects = [{"class": "DiningTable", "at": [2, 0.6]}], [{"class": label, "on": "DiningTable"}]
    for seed in range(12):
        # A room's size seeds its looks, so each has another model of the thing.
        puppet = Puppet(room(furniture, objects, size=(4, 4 + seed / 100), seed=seed))
        puppet.face(index := index_of(puppet.simulator, label), distance=0.8)
        found.append(found_as(see(puppet.simulator), puppet.simulator.view.instances == index + 1))
    assert sum(item is not None and item.label == label for item in found) >= 7


def test_cabinets_that_touch_are_told_apart():
    simulator = room([{"class": "Cabinet", "at": [x, 0.3], "size": [0.5, 0.55, 0.8]} for x in (1.5, 2, 2.5)])
    Puppet(simulator).face(1, distance=1.4)
    percept = see(simulator)
    found = [found_as(percept, simulator.view.instances == number) for number in (1, 2, 3)]
    assert [item and item.label for item in found] == ["Cabinet"] * 3


def test_eight_bits_under_openvino_and_floats_under_torch_see_the_same():
    trained = Trained.load(SHIPPED_PERCEPTION, "perception", "embedded")
    networks = network_in(trained, "frame"), network_in(trained, "closeup")
    simulator = shipped("bedroom")
    exported, eager = see(simulator), see(simulator, Compact(*map(on_torch, networks), Oracle.capabilities))
    labels = [
        np.array(["", *(item.label for item in it.detections.items)])[it.detections.masks]
        for it in (exported, eager)
    ]
    assert (labels[0] != "").mean() > 0.1 and (labels[0] != labels[1]).mean() < 0.03
    assert np.median(np.abs(exported.depth - eager.depth)) < 0.015


def test_seeing_imports_neither_torch_nor_telemetry():
    load_model("learned", "", "embedded")  # exports it
    code = (
        "import sys; from disco_perception.models import load_model; load_model('learned', '', 'embedded');"
        "print(*(name for name in ('openvino', 'openvino_telemetry', 'torch') if sys.modules.get(name)))"
    )
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert imported.split() == ["torch" if has_cuda() else "openvino"]


@pytest.mark.skipif(has_cuda(), reason="nothing is compiled for CUDA")
def test_networks_are_compiled_again_for_new_tensors_but_not_for_a_new_card(tmp_path, monkeypatch):
    load_model("learned", "", "embedded")
    monkeypatch.setattr("disco_core.inference._export", lambda *_: 1 / 0)
    tensors, card = load_weights(SHIPPED_PERCEPTION, "perception")
    save_weights(tmp_path / "rescored", "perception", tensors, card | {"held_out": {}})
    load_model("learned", str(tmp_path / "rescored"), "embedded")

    tensors["closeup.mask.bias"] += 1
    save_weights(tmp_path / "retrained", "perception", tensors, card)
    with pytest.raises(ZeroDivisionError):
        load_model("learned", str(tmp_path / "retrained"), "embedded")


def test_wrong_weights_are_refused_and_nothing_falls_back(tmp_path):
    tensors, card = load_weights(SHIPPED_PERCEPTION, "perception")
    save_weights(
        tmp_path / "short", "perception", {n: t for n, t in tensors.items() if "frame.head" not in n}, card
    )
    save_weights(tmp_path / "other", "perception", tensors, card | {"family": "paper"})
    save_weights(tmp_path / "bare", "perception", tensors, {})
    (tmp_path / "cut").write_bytes(SHIPPED_PERCEPTION.read_bytes()[:500_000])
    for weights, body, message in (
        ("", "ai2thor", "trained for embedded"),
        (tmp_path / "absent", "embedded", "missing or damaged"),
        (tmp_path / "cut", "embedded", "missing or damaged"),
        (tmp_path / "bare", "embedded", "names no"),
        (tmp_path / "short", "embedded", "do not fit the frame network"),
        (tmp_path / "other", "embedded", "do not fit the instances network"),
    ):
        with pytest.raises(BadInput, match=message):
            load_model("learned", str(weights), body)
