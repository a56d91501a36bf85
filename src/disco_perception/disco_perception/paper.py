"""The paper's family: Mask R-CNN for instances, and a U-Net each for depth and affordances."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, max_pool2d
from torchvision.models.detection import maskrcnn_resnet50_fpn

from disco_core.inference import has_cuda
from disco_core.layers import conv
from disco_core.records import Detection, Frame, Percept, PerceptionCapabilities
from disco_core.vocabulary import Affordance
from disco_core.weights import Trained
from disco_perception.canvas import Canvas
from disco_perception.depth_bins import BINS, refined_depth

MIN_SCORE = 0.5
_WIDTHS = (32, 64, 128, 256, 512)


class UNet(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()

        def twice(inputs: int, width: int) -> nn.Module:
            return nn.Sequential(conv(inputs, width), conv(width, width))

        self.down = nn.ModuleList(twice(*pair) for pair in pairwise((3, *_WIDTHS)))
        self.up = nn.ModuleList(twice(wide + narrow, narrow) for wide, narrow in pairwise(_WIDTHS[::-1]))
        self.last = nn.Conv2d(_WIDTHS[0], outputs, 1)

    def forward(self, images: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for block in self.down:
            skips.append(block(max_pool2d(skips[-1], 2) if skips else images))
        x = skips.pop()
        for block in self.up:
            skip = skips.pop()
            x = block(torch.cat([interpolate(x, skip.shape[2:]), skip], 1))
        return self.last(x).float()


def as_images(color: Tensor) -> Tensor:
    """[batch, h, w, 3] from 0 to 255, as all three networks take it."""
    return color.permute(0, 3, 1, 2) / 255


def mask_rcnn(classes: int) -> nn.Module:
    return maskrcnn_resnet50_fpn(weights=None, weights_backbone=None, num_classes=1 + classes)


def percept_from(
    found: dict[str, Tensor], bins: Tensor, logits: Tensor, capabilities: PerceptionCapabilities
) -> Percept:
    """From the three networks' outputs for one image."""
    flags, names = (logits > 0).cpu().numpy(), np.array(capabilities.affordances)
    canvas = Canvas(flags.shape[1:])
    for label, score, mask in zip(
        found["labels"].tolist(), found["scores"].tolist(), found["masks"], strict=True
    ):
        if score >= MIN_SCORE and (inside := (mask[0] > 0.5).cpu().numpy()).any():
            has = (flags[:, inside].mean(axis=1) > 0.5) & (names != Affordance.NAVIGATE)
            canvas.add(
                Detection(capabilities.labels[label - 1], score, frozenset(names[has].tolist())), inside
            )
    bits = np.tensordot(1 << np.arange(len(flags)), flags, 1).astype(np.uint16)
    return Percept(refined_depth(bins.permute(1, 2, 0)).cpu().numpy(), canvas.detections, bits)


def paper_networks(classes: int, affordances: int) -> dict[str, nn.Module]:
    return {
        "instances": mask_rcnn(classes),
        "depth": UNet(BINS),
        "affordances": UNet(affordances),
    }


class Paper:
    def __init__(self, networks: Mapping[str, nn.Module], capabilities: PerceptionCapabilities) -> None:
        self.capabilities, self._device = capabilities, "cuda" if has_cuda() else "cpu"
        self._networks = {name: network.eval().to(self._device) for name, network in networks.items()}

    @staticmethod
    def load(trained: Trained, capabilities: PerceptionCapabilities) -> "Paper":
        networks = paper_networks(len(capabilities.labels), len(capabilities.affordances))
        return Paper({name: trained.fill(name, network) for name, network in networks.items()}, capabilities)

    @torch.inference_mode()
    def __call__(self, frame: Frame, truth: Percept | None = None) -> Percept:
        images = as_images(torch.tensor(frame.color[None], device=self._device))
        found, bins, logits = (
            self._networks[name](images)[0] for name in ("instances", "depth", "affordances")
        )
        return percept_from(found, bins, logits, self.capabilities)
