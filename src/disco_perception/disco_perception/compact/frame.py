"""The frame network: one backbone and a feature pyramid, with heads for instances, depth and affordances.

It describes each cell of a quarter-size grid. Cells of one instance get embeddings near each other, so any
cell gives its instance's mask: the cells within a distance of 1, once scaled by that cell's sharpness.
"""

from typing import NamedTuple

import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, conv2d, interpolate, pixel_unshuffle, softplus

from disco_core.layers import Level, conv
from disco_perception.compact.rays import PLANES, SLOPES
from disco_perception.depth_bins import BIN, BINS, refined_depth

BACKBONE = "mobilenetv3_large_100.ra_in1k"
EMBEDDING = 12  # x and y of the instance's centre, and whatever else tells instances apart
_MEAN, _STD = (123.7, 116.3, 103.5), (58.4, 57.1, 57.4)


class Description(NamedTuple):
    """Each is [batch, cell, ...]; logits unless it says otherwise."""

    classes: Tensor  # 0 is none
    quality: Tensor  # of the IoU that this cell's mask is expected to have
    sharpness: Tensor  # factors for differences in x and y
    affordances: Tensor
    surfaces: Tensor  # facing ahead, facing aside, level, or the floor
    planar_depth: Tensor  # metres, from the surface's distance along its normal
    bins: Tensor


def places(like: Tensor) -> Tensor:
    """[cell, 2]: x and y from -1 to 1, for an image [..., row, column]."""
    ys, xs = ((torch.arange(n, device=like.device) + 0.5) * 2 / n - 1 for n in like.shape[-2:])
    return torch.cartesian_prod(ys, xs).flip(1)


def by_cell(image: Tensor) -> Tensor:
    return image.permute(0, 2, 3, 1).flatten(1, 2)


class _Halving(nn.Module):
    """A depthwise convolution of stride 2. A CPU finds its gradient far sooner at stride 1."""

    def __init__(self, layer: nn.Conv2d) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return self.layer(x)
        x = conv2d(x, self.layer.weight, None, 1, self.layer.padding, 1, self.layer.groups)
        return avg_pool2d(x, 1, 2)


class FrameNetwork(nn.Module):
    mean: Tensor
    std: Tensor

    def __init__(self, classes: int, affordances: int, pretrained: bool = False, base: str = "") -> None:
        super().__init__()
        source = {"pretrained_cfg_overlay": {"file": base}} if base else {}
        backbone = timm.create_model(BACKBONE, pretrained, features_only=True, **source)
        self.stem = nn.Sequential(backbone.conv_stem, backbone.bn1, backbone.act1)
        self.stages = backbone.blocks[:6]
        self.top = conv(160 + PLANES, 192, 1)
        attention = [timm.models.vision_transformer.Block(192, 4, 2.0) for _ in range(2)]
        self.whole = nn.Sequential(*attention)
        self.sixteenth = Level(192, 112 + PLANES, 128, 3)
        self.eighth = Level(128, 40 + PLANES, 80, 2)
        self.quarter = Level(80, 24 + 4 * 16 + PLANES, 64, 1)
        self.embedder = nn.Conv2d(64, EMBEDDING, 1)
        self.sizes = [1 + classes, 1, 2, affordances, 4, 3, 1, BINS]
        self.head = nn.Sequential(nn.Conv2d(64, 128, 1), nn.ReLU(), nn.Conv2d(128, sum(self.sizes), 1))
        self.register_buffer("mean", torch.tensor(_MEAN), persistent=False)
        self.register_buffer("std", torch.tensor(_STD), persistent=False)
        self._first_layers().requires_grad_(False)
        for layer in self.stages.modules():
            if (
                isinstance(layer, nn.Conv2d)
                and layer.groups > 1
                and (*layer.kernel_size, *layer.stride) != (3, 3, 1, 1)
            ):
                layer.requires_grad_(False)  # on a CPU their gradients cost as much as all the rest
        for stage in self.stages[3], self.stages[5]:
            stage[0].conv_dw = _Halving(stage[0].conv_dw)
        for block in attention:
            block.attn.fused_attn = False  # slower to train, for so few cells

    def _first_layers(self) -> nn.Module:
        """They stay as pretrained: they cost a third of a step, and already keep all that the image holds."""
        return nn.Sequential(self.stem, self.stages[:2], self.stages[2][0])

    def train(self, mode: bool = True) -> "FrameNetwork":
        super().train(mode)
        self._first_layers().eval()
        return self

    def features(self, color: Tensor, planes: Tensor) -> Tensor:
        """An image of them. `color` is [batch, h, w, 3] from 0 to 255; `planes` are `ray_planes`."""

        def placed(*images: Tensor) -> Tensor:
            rays = interpolate(planes, images[0].shape[2:]).to(images[0].dtype)
            return torch.cat([x.contiguous(memory_format=torch.channels_last) for x in (*images, rays)], 1)

        levels = [self.stem(((color - self.mean) / self.std).permute(0, 3, 1, 2))]
        for stage in self.stages:
            levels.append(stage(levels[-1]))
        _, halves, quarters, eighths, _, sixteenths, top = levels
        x = self.top(placed(top))
        x = self.whole(by_cell(x)).unflatten(1, x.shape[2:]).permute(0, 3, 1, 2)
        x = self.eighth(self.sixteenth(x, placed(sixteenths)), placed(eighths))
        return self.quarter(x, placed(quarters, pixel_unshuffle(halves, 2)))

    def embed(self, features: Tensor, planes: Tensor) -> Tensor:
        offsets, rest = torch.split(by_cell(self.embedder(features)).float(), [2, EMBEDDING - 2], 2)
        return torch.cat([places(planes) + 0.04 * offsets * (1 + offsets.abs()), 0.2 * rest], 2)

    def describe(self, features: Tensor, planes: Tensor) -> Description:
        """Of any cells: `features` is an image of them, and `planes` is [batch, cell, plane]."""
        outputs = torch.split(by_cell(self.head(features)).float(), self.sizes, 2)
        classes, quality, sharpness, affordances, surfaces, distances, doubt, bins = outputs
        distances = torch.cat([0.25 * distances, torch.zeros_like(doubt)], 2)  # the floor's is known
        depth = (surfaces.softmax(2) * (distances + planes[..., SLOPES])).sum(2).exp()
        centres = (torch.arange(BINS, device=bins.device) + 0.5) * BIN
        misses = (centres - depth.clamp(max=BINS * BIN)[..., None]) / (0.08 + 0.3 * softplus(doubt))
        bins = 0.2 * bins - misses.square()
        return Description(
            classes, quality[..., 0], 6 * (sharpness / 2).exp(), affordances, surfaces, depth, bins
        )

    def forward(self, color: Tensor, planes: Tensor) -> tuple[Tensor, ...]:
        """The fields of `proposals.Cells`."""
        features = self.features(color, planes)
        out = self.describe(features, by_cell(planes))
        return (
            out.classes.softmax(2),
            out.quality.sigmoid(),
            self.embed(features, planes).transpose(1, 2),
            out.sharpness,
            out.affordances,
            out.surfaces.softmax(2)[..., -1],
            refined_depth(out.bins),
        )
