"""The paper's losses, schedules and starting weights for its three perception networks (section 3.1)."""

import timm
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torchvision.models.detection import MaskRCNN_ResNet50_FPN_Weights
from torchvision.ops import masks_to_boxes

from disco_core.errors import BadInput
from disco_core.vocabulary import AFFORDANCES, Affordance
from disco_lab.training.frames import flags_of
from disco_lab.training.lesson import Schedule
from disco_lab.training.pool import Batch
from disco_perception.depth_bins import BIN, BINS
from disco_perception.paper import as_images

EPOCH = 1_051_308  # the frames of ALFRED's train trajectories
SCHEDULES = {
    "instances": Schedule(60, 2e-4, 15 * EPOCH, warm_up=1000),
    "depth": Schedule(80, 1e-3, 15 * EPOCH),
    "affordances": Schedule(80, 1e-3, 25 * EPOCH),
}


def pretrain(network: nn.Module, base: str) -> None:
    """From torchvision's COCO weights; or, given a timm name or a file, from that ResNet-50 alone."""
    try:
        if base:
            start = (
                load_file(base)
                if base.endswith(".safetensors")
                else timm.create_model(base, True).state_dict()
            )
            start = {f"backbone.body.{name}": values for name, values in start.items()}
        else:
            start = MaskRCNN_ResNet50_FPN_Weights.COCO_V1.get_state_dict(progress=False, weights_only=True)
    except (OSError, RuntimeError) as error:
        cure = "try --base resnet50.a1_in1k"
        raise BadInput(
            f"cannot get the weights of {base or 'Mask R-CNN on COCO'} ({error}); {cure}"
        ) from error
    own = network.state_dict()
    fitting = {
        name: values for name, values in start.items() if name in own and own[name].shape == values.shape
    }
    if "backbone.body.layer4.2.conv3.weight" not in fitting:
        raise BadInput(f"{base} is not a ResNet-50; try --base resnet50.a1_in1k")
    network.load_state_dict(fitting, strict=False)


def instance_losses(network: nn.Module, batch: Batch) -> dict[str, Tensor]:
    targets = []
    for instances, labels in zip(batch["instances"], batch["labels"], strict=True):
        numbers = instances.unique()
        numbers = numbers[numbers > 0]
        masks = instances == numbers[:, None, None]
        boxes = masks_to_boxes(masks) + torch.tensor([0, 0, 1, 1], device=masks.device)
        targets.append({"boxes": boxes, "labels": labels[numbers.long()].long(), "masks": masks.byte()})
    with torch.autocast(
        batch["color"].device.type, enabled=False
    ):  # boxes need more digits than bfloat16 has
        losses = network(as_images(batch["color"]), targets)
    return {name.removeprefix("loss_"): loss for name, loss in losses.items()}


def depth_losses(network: nn.Module, batch: Batch) -> dict[str, Tensor]:
    bins = (batch["depth_mm"] / 1000 / BIN).long().clamp(max=BINS - 1)
    return {"depth": cross_entropy(network(as_images(batch["color"])), bins)}


def affordance_losses(network: nn.Module, batch: Batch) -> dict[str, Tensor]:
    bits = batch["bits"].gather(1, batch["instances"].long().flatten(1)).view_as(batch["instances"])
    flags = flags_of(bits)
    flags[..., AFFORDANCES.index(Affordance.NAVIGATE)] = batch["navigable"]
    return {
        "affordances": binary_cross_entropy_with_logits(
            network(as_images(batch["color"])), flags.movedim(3, 1)
        )
    }


LOSSES = {"instances": instance_losses, "depth": depth_losses, "affordances": affordance_losses}
