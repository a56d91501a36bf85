"""Files laid out as the paper's authors save theirs, with weights set so that the right answers are known."""

import math

import numpy as np
import pytest
import torch
from torchvision.models import resnet50

from disco_control.fine.actions import Action
from disco_control.fine.policy import policy_file, policy_for
from disco_core.errors import BadInput
from disco_core.published import PERCEPTION_FILES
from disco_core.settings import Settings
from disco_core.vocabulary import AFFORDANCES, CLASSES, usual_affordances
from disco_lab.collection.views import as_frame
from disco_perception.models import load_model
from disco_perception.paper import mask_rcnn
from disco_perception.perceiver import Perceiver
from disco_sim_bridge.oracle import ground_truth
from support.scenes import shipped

COLOR = np.full((96, 96, 3), 90, np.uint8)


def constant_unet(outputs, hot):
    """Whatever the image, output `hot` is the only one above zero."""
    layers = {f"conv{n}": (3, 3, 256) if n == 1 else (256, 256, 256) for n in range(1, 7)}
    layers |= {f"deconv{n}": (256 if n == 1 else 512, 256, 256) for n in range(1, 6)}
    state = {}
    for name, (inputs, middle, width) in (layers | {"deconv6": (512, outputs, outputs)}).items():
        for part, shape in (("conv1", (middle, inputs)), ("conv2", (width, middle))):
            state[f"{name}.{part}.weight"] = torch.zeros(1).expand(*shape, 3, 3)
            state[f"{name}.{part}.bias"] = torch.zeros(shape[0])
    state["deconv6.conv2.bias"] = 40 * (torch.arange(outputs) == hot) - 20.0
    return state


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, policy = tmp_path_factory.mktemp("weights"), resnet50(num_classes=85 * 9)
    policy.conv1 = torch.nn.Conv2d(5, 64, 7, 2, 3, bias=False)
    policy.fc.weight.data.zero_()
    policy.fc.bias.data[9 * CLASSES.index("Mug") + 4] = 5  # their fifth action is a step back
    for name, state in {
        "mrcnn": mask_rcnn(85).state_dict(),
        "depth_horizon0": constant_unet(50, 30),
        "depth_horizon45": constant_unet(50, 12),
        "affordance": constant_unet(9, 8),
        "finepolicy": {f"backbone.{key}": value for key, value in policy.state_dict().items()},
    }.items():
        torch.save({"model": state, "lr_scheduler": {"last_epoch": 3}}, folder / f"{name}.pth")
    return str(folder)


def test_each_pitch_has_its_own_depth_and_the_others_have_none(folder):
    model = load_model.__wrapped__("learned", folder, "ai2thor")
    model._instances.transform.min_size = (96,)  # a quicker test
    assert model.capabilities.pitches == (0, math.radians(45))
    (level, _), (between, cloud), (down, _) = (
        Perceiver(model).perceive(as_frame(COLOR, n)) for n in (0, 30, 45)
    )
    assert np.allclose(level.depth, 3.05) and np.allclose(down.depth, 1.25)
    assert np.isnan(between.depth).all() and not len(cloud.points)
    assert (down.affordances == 1 << AFFORDANCES.index("open")).all()


def test_the_folder_holds_the_policy_too_and_its_actions_are_put_in_our_order(folder):
    policy = policy_for(Settings(), policy_file(Settings(), "", folder), "ai2thor")
    logits = policy.logits(as_frame(COLOR, 45), np.ones((96, 96), "f"), np.ones((96, 96), bool), "Mug")
    assert logits.argmax() == Action.BACK and logits.max() > 4


def test_a_missing_damaged_swapped_or_misplaced_file_is_named(folder, tmp_path):
    def refused(message, body="ai2thor"):
        with pytest.raises(BadInput, match=message):
            load_model("learned", str(tmp_path), body)

    refused(r"has no mrcnn\.pth, depth_horizon0\.pth")
    for name in PERCEPTION_FILES:
        (tmp_path / name).write_bytes(b"<html>Quota exceeded</html>")
    refused("trained for ai2thor, and will not work on embedded", "embedded")
    refused(r"mrcnn\.pth is damaged")
    torch.save({"model": {}, "code": Perceiver}, tmp_path / "mrcnn.pth")
    refused("holds more than tensors")
    torch.save({"model": constant_unet(9, 0)}, tmp_path / "mrcnn.pth")
    refused(r"mrcnn\.pth does not hold the network")


def test_the_usual_affordances_are_ones_that_the_things_have():
    items = [it for home in ("kitchen", "bedroom") for it in ground_truth(shipped(home)).detections.items]
    assert len(items) > 10 and all(usual_affordances(it.label) <= it.affordances for it in items)
    assert all(("pick_up" in usual_affordances(it.label)) == ("pick_up" in it.affordances) for it in items)
