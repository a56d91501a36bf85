"""The networks that use CUDA give there what they give on a CPU."""

import numpy as np
import pytest
import torch

from disco_core.inference import has_cuda
from disco_core.tasks import Verb
from disco_core.weights import Trained
from disco_lab.collection.scenes import Source
from disco_lab.collection.views import as_frame, samples_of, take_views
from disco_lab.goals.segments import stances, take_panorama
from disco_perception.compact.model import Compact, network_in
from disco_perception.models import SHIPPED_PERCEPTION, Oracle, load_model
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.oracle import ground_truth
from disco_task.goals.predictor import Predictor
from support.scenes import shipped

pytestmark = pytest.mark.skipif(not has_cuda(), reason="needs a GPU")


def in_floats_on_the_cpu(network):
    network.eval()
    return torch.no_grad()(
        lambda *inputs: [it.contiguous().numpy() for it in network(*map(torch.tensor, inputs))]
    )


def classes_of(percept):
    return np.array(["", *(item.label for item in percept.detections.items)])[percept.detections.masks]


def test_perception_sees_the_same_in_frame_after_frame(tiny_alfred):
    trained = Trained.load(SHIPPED_PERCEPTION, "perception", "embedded")
    networks = (in_floats_on_the_cpu(network_in(trained, name)) for name in ("frame", "closeup"))
    models = load_model("learned", "", "embedded"), Compact(*networks, Oracle.capabilities)
    samples = samples_of(take_views(Source.of(Alfred(tiny_alfred), "train"), 1))
    pairs = [[model(as_frame(it["color"], int(it["pitch"])), None) for model in models] for it in samples]
    assert len({len(ours.detections.items) for ours, _ in pairs}) > 3
    assert np.mean([classes_of(ours) != classes_of(plain) for ours, plain in pairs]) < 0.003
    assert max(np.median(np.abs(ours.depth - plain.depth)) for ours, plain in pairs) < 0.002


def test_the_goal_predictor_gives_the_same_odds():
    simulator = shipped("kitchen")
    panorama = take_panorama(simulator, stances(simulator, False), lambda _: ground_truth(simulator))
    predictor, answers = Predictor.load(), []
    assert predictor.network.floor.is_cuda
    for device in ("cuda", "cpu"):
        predictor.network.to(device)
        answers.append(predictor.predict(panorama, "walk to the left end of the counter", Verb.GO_TO).odds)
    assert answers[1].sum() > 0.1 and np.abs(answers[0] - answers[1]).sum() < 0.01
