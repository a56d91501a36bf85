"""Perception from the paper's published checkpoints."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import instance_norm, interpolate, leaky_relu

from disco_core.inference import has_cuda
from disco_core.published import filled, read_state
from disco_core.records import Detections, Frame, Percept, PerceptionCapabilities
from disco_core.vocabulary import AFFORDANCES, CLASSES, usual_affordances
from disco_perception.depth_bins import BINS
from disco_perception.paper import as_images, mask_rcnn, percept_from

PITCHES = (0.0, math.radians(45))  # there is a depth network for each
_WIDTH, _LEVELS = 256, 6


def _pair(inputs: int, middle: int, outputs: int, stride: int) -> nn.ModuleList:
    return nn.ModuleList([nn.Conv2d(inputs, middle, 3, stride, 1), nn.Conv2d(middle, outputs, 3, 1, 1)])


class Hourglass(nn.Module):
    """The U-Net of their depth and affordances."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.down = nn.ModuleList(_pair(n, n, _WIDTH, 2) for n in (3, *[_WIDTH] * (_LEVELS - 1)))
        widths = [(_WIDTH, _WIDTH), *[(2 * _WIDTH, _WIDTH)] * (_LEVELS - 2), (2 * _WIDTH, outputs)]
        self.up = nn.ModuleList(_pair(wide, narrow, narrow, 1) for wide, narrow in widths)

    def forward(self, x: Tensor) -> Tensor:
        skips = []
        for level, (first, second) in enumerate(self.down):  # type: ignore[misc]
            skips.append(x)
            x = leaky_relu(second(leaky_relu(first(x))))  # type: ignore[has-type]
            x = instance_norm(x) if level < _LEVELS - 1 else x
        for level, (first, second) in enumerate(self.up):  # type: ignore[misc]
            skip = skips.pop()
            x = second(interpolate(leaky_relu(first(x)), scale_factor=2))  # type: ignore[has-type]
            x = x[..., : skip.shape[2], : skip.shape[3]]
            if skips:
                x = torch.cat([skip, instance_norm(leaky_relu(x)) if level else leaky_relu(x)], 1)
        return x

    @staticmethod
    def load(file: Path, outputs: int) -> "Hourglass":
        def ours(key: re.Match[str]) -> str:
            return f"{'up' if key[1] else 'down'}.{int(key[2]) - 1}.{int(key[3]) - 1}"

        state = {
            re.sub(r"^(de)?conv(\d)\.conv(\d)", ours, key): value for key, value in read_state(file).items()
        }
        return filled(Hourglass(outputs), state, file)


class Published:
    def __init__(self, source: str, instances: Path, level: Path, downward: Path, affordances: Path) -> None:
        self.capabilities = PerceptionCapabilities(source, CLASSES, AFFORDANCES, PITCHES)
        self._device = "cuda" if has_cuda() else "cpu"
        self._instances = filled(mask_rcnn(len(CLASSES)), read_state(instances), instances).to(self._device)
        self._depths = [Hourglass.load(file, BINS).to(self._device) for file in (level, downward)]
        self._affordances = Hourglass.load(affordances, len(AFFORDANCES)).to(self._device)

    @torch.inference_mode()
    def outputs(self, frame: Frame) -> tuple[dict[str, Tensor], Tensor, Tensor]:
        """Mask R-CNN's, and the logits of depth and of affordances."""
        color = torch.tensor(frame.color[None], device=self._device)
        depth = self._depths[int(np.abs(np.array(PITCHES) - frame.body.pitch).argmin())]
        images = as_images(color).contiguous()
        bins = depth(color.permute(0, 3, 1, 2).float().contiguous())  # these alone take 0 to 255
        return self._instances(images)[0], bins[0], self._affordances(images)[0]

    def __call__(self, frame: Frame, truth: Percept | None = None) -> Percept:
        percept = percept_from(*self.outputs(frame), self.capabilities)
        # Their affordances show only within reach, and control needs a thing's from any distance.
        items = tuple(replace(it, affordances=usual_affordances(it.label)) for it in percept.detections.items)
        return replace(percept, detections=Detections(items, percept.detections.masks))
