from dataclasses import replace

import numpy as np
import pytest
import torch

from disco_core.errors import BadInput
from disco_core.vocabulary import AFFORDANCES, CLASSES
from disco_core.weights import load_weights, save_weights
from disco_perception.compact import CompactNetwork
from disco_perception.heads import Heads, geometry_planes, to_percept
from disco_perception.learned import _on_onnx, on_torch
from disco_perception.models import Oracle, load_model
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.oracle import ground_truth
from support.scenes import shipped


def perfect_heads(truth):
    """What a network that made no mistake would give: a mask feature for each instance."""
    masks, items = truth.detections.masks, truth.detections.items
    owners = masks.reshape(75, 4, 75, 4).max(axis=(1, 3))
    labels = np.array([0, *(1 + CLASSES.index(item.label) for item in items)])
    shares = np.eye(len(labels), dtype=np.float32)[masks].reshape(150, 2, 150, 2, -1).mean(axis=(1, 3))
    is_owner = (masks == owners.repeat(4, 0).repeat(4, 1)).reshape(75, 4, 75, 4)
    bits = (truth.affordances.reshape(75, 4, 75, 4) * is_owner).max(axis=(1, 3))
    return Heads(
        np.eye(1 + len(CLASSES), dtype=np.float32)[labels[owners]],
        np.ones((75, 75), np.float32),
        np.ascontiguousarray(np.eye(len(labels), dtype=np.float32)[owners].transpose(2, 0, 1)),
        np.ascontiguousarray(6 * shares.transpose(2, 0, 1) - 2.9),
        np.average(truth.depth.reshape(75, 4, 75, 4), (1, 3), is_owner).astype(np.float32),
        (bits >> np.arange(len(AFFORDANCES))[:, None, None] & 1).astype(np.float32) * 2 - 1,
    )


def test_perfect_heads_decode_to_the_true_instances_and_depth():
    truth = ground_truth(shipped("kitchen"))
    percept = to_percept(perfect_heads(truth), Oracle.capabilities)
    checked = 0
    for number, item in enumerate(truth.detections.items, 1):
        if (mask := truth.detections.masks == number).sum() >= 100:
            found = np.bincount(percept.detections.masks[mask]).argmax()
            guess = percept.detections.masks == found
            assert (mask & guess).sum() / (mask | guess).sum() > 0.7, item.label
            assert replace(percept.detections.items[found - 1], score=1.0) == item
            checked += 1
    assert checked >= 8 and np.median(np.abs(percept.depth - truth.depth)) < 0.01


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    torch.manual_seed(0)
    network, file = (
        CompactNetwork(len(CLASSES), len(AFFORDANCES)),
        tmp_path_factory.mktemp("weights") / "w.safetensors",
    )
    card = {"body": "embedded", "side": 300, "labels": CLASSES, "affordances": AFFORDANCES}
    save_weights(
        file, "perception", {name: value.numpy() for name, value in network.state_dict().items()}, card
    )
    return network, file


def test_onnx_runtime_and_torch_agree(untrained, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    frame = SimulatedBody(shipped("bedroom")).frame
    inputs = frame.color[None], geometry_planes(frame.intrinsics, frame.mount)[None]
    exported, eager = (Heads(*run(*inputs)) for run in (_on_onnx(*untrained, 300), on_torch(untrained[0])))
    for name in set(Heads._fields) - {"depth"}:  # an untrained network's likeliest bin is a toss-up
        np.testing.assert_allclose(getattr(exported, name), getattr(eager, name), atol=1e-3)


def test_wrong_weights_are_refused_and_nothing_falls_back(untrained, tmp_path):
    tensors, card = load_weights(untrained[1], "perception")
    save_weights(tmp_path / "short.safetensors", "perception", dict(list(tensors.items())[1:]), card)
    (tmp_path / "cut.safetensors").write_bytes(untrained[1].read_bytes()[:5000])
    for weights, body, message in (
        ("", "embedded", "needs --weights"),
        (untrained[1], "ai2thor", "trained for embedded"),
        (tmp_path / "short.safetensors", "embedded", "do not fit"),
        (tmp_path / "cut.safetensors", "embedded", "damaged"),
    ):
        with pytest.raises(BadInput, match=message):
            load_model("learned", str(weights), body)
