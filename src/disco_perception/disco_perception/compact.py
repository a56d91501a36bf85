"""The compact network: one backbone and a feature pyramid, with heads for instances, depth and affordances.

Instances come from dynamic kernels. Each cell of a quarter-size grid proposes a kernel, and a kernel's
product with the half-size mask features is the mask of the thing under that cell.
"""

from typing import NamedTuple

import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, softplus

from disco_perception.heads import BIN, BINS, GEOMETRY

BACKBONE = "mobilenetv3_large_100.ra_in1k"
_MASK_CHANNELS = 16
_MEAN, _STD = (123.7, 116.3, 103.5), (58.4, 57.1, 57.4)


class Logits(NamedTuple):
    classes: Tensor  # [batch, 1 + class, h / 4, w / 4]
    quality: Tensor  # [batch, h / 4, w / 4]: the IoU that each cell's mask is expected to have
    kernels: Tensor  # [batch, feature, h / 4, w / 4]
    features: Tensor  # [batch, feature, h / 2, w / 2]
    depth: Tensor  # [batch, bin, h / 4, w / 4]
    affordances: Tensor  # [batch, affordance, h / 4, w / 4]


def _conv(inputs: int, outputs: int, size: int = 3, groups: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, 1, size // 2 * dilation, dilation, groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Level(nn.Module):
    """Adds what a coarser level knows to a finer one."""

    def __init__(self, coarse: int, fine: int, width: int, dilations: tuple[int, ...]) -> None:
        super().__init__()
        self.narrow, self.lateral = _conv(coarse, width, 1), _conv(fine, width, 1)
        self.blocks = nn.ModuleList(_conv(width, width, dilation=dilation) for dilation in dilations)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        x = self.lateral(fine) + interpolate(self.narrow(coarse), fine.shape[2:])
        for block in self.blocks:
            x = x + block(x)
        return x


def _places(like: Tensor) -> tuple[Tensor, Tensor]:
    """Each cell's x and y, from -1 to 1."""
    ys, xs = ((torch.arange(n, device=like.device) + 0.5) * 2 / n - 1 for n in like.shape[2:])
    return xs.expand(*like.shape[2:]), ys[:, None].expand(*like.shape[2:])


def refined_depth(logits: Tensor) -> Tensor:
    """The mean over the likeliest bin and those near it: the mean of all would blend two surfaces."""
    bins = torch.arange(BINS, device=logits.device)[:, None, None]
    is_near = (bins - logits.argmax(1, keepdim=True)).abs() <= 3
    return (torch.where(is_near, logits, -1e4).softmax(1) * (bins + 0.5) * BIN).sum(1)


class CompactNetwork(nn.Module):
    mean: Tensor
    std: Tensor

    def __init__(
        self, classes: int, affordances: int, pretrained: bool = False, weights_file: str = ""
    ) -> None:
        super().__init__()
        source = {"pretrained_cfg_overlay": {"file": weights_file}} if weights_file else {}
        self.backbone = timm.create_model(BACKBONE, pretrained, features_only=True, **source)
        halves, quarters, eighths, sixteenths, top = self.backbone.feature_info.channels()
        self.top = nn.Sequential(_conv(top, 192, 1), _conv(192, 192))
        self.whole = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(top, 192, 1))
        self.sixteenth = _Level(192, sixteenths + GEOMETRY, 128, (1, 2))
        self.eighth = _Level(128, eighths + GEOMETRY, 80, (1, 2))
        self.quarter = _Level(80, quarters + GEOMETRY, 64, (1,))
        self.finest = _Level(64, halves, 16, (1,))
        self.features = nn.Conv2d(16, _MASK_CHANNELS, 1)
        self.sizes = [1 + classes, 1, _MASK_CHANNELS, 5, BINS, affordances]
        self.head = nn.Sequential(_conv(64, 96, 1), nn.Conv2d(96, sum(self.sizes), 1))
        self.register_buffer("mean", torch.tensor(_MEAN)[:, None, None], persistent=False)
        self.register_buffer("std", torch.tensor(_STD)[:, None, None], persistent=False)

    def forward(self, color: Tensor, geometry: Tensor) -> Logits:
        """`color` is [batch, 3, h, w] from 0 to 255; `geometry` is from `heads.geometry_planes`."""
        halves, quarters, eighths, sixteenths, top = self.backbone((color - self.mean) / self.std)
        x = self.top(top) + self.whole(top)
        for level, fine in ((self.sixteenth, sixteenths), (self.eighth, eighths), (self.quarter, quarters)):
            x = level(x, torch.cat([fine, interpolate(geometry, fine.shape[2:]).to(fine.dtype)], 1))
        classes, quality, kernels, bump, depth, affordances = self.head(x).float().split(self.sizes, 1)
        features = self.features(self.finest(x, halves)).float()

        # Each kernel also has a bump about its own cell, which tells twins apart. Expanded, it is linear.
        xs, ys = _places(kernels)
        x0, y0 = xs + 0.2 * bump[:, 0], ys + 0.2 * bump[:, 1]
        ax, ay = (2 * softplus(bump[:, index] + 1) ** 2 for index in (2, 3))
        terms = [-ax, -ay, 2 * ax * x0, 2 * ay * y0, bump[:, 4] - ax * x0 * x0 - ay * y0 * y0]
        xs, ys = _places(features)
        powers = torch.stack([xs * xs, ys * ys, xs, ys, torch.ones_like(xs)]).expand(len(color), -1, -1, -1)
        kernels, features = torch.cat([kernels, torch.stack(terms, 1)], 1), torch.cat([features, powers], 1)
        return Logits(classes, quality[:, 0], kernels, features, depth, affordances)


class Inference(nn.Module):
    """The network's outputs as `heads.Heads`."""

    def __init__(self, network: CompactNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, color: Tensor, geometry: Tensor) -> tuple[Tensor, ...]:
        """`color` is [batch, h, w, 3] uint8."""
        out = self.network(color.permute(0, 3, 1, 2).float(), geometry)
        classes = out.classes.permute(0, 2, 3, 1).softmax(3)
        return (
            classes,
            out.quality.sigmoid(),
            out.kernels,
            out.features,
            refined_depth(out.depth),
            out.affordances,
        )
