"""The close-up network: a second look at one proposal, which corrects its mask, class and affordances.

A pen is three pixels wide, under one cell of the frame network, and takes a thousandth of a frame's training.
In a crop it fills the image.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pixel_shuffle

from disco_core.layers import Level, Residual, conv
from disco_perception.compact.crops import MEASURES


class CloseUpNetwork(nn.Module):
    def __init__(self, classes: int, affordances: int) -> None:
        super().__init__()
        self.known = 1 + classes + affordances
        self.half_size = nn.Sequential(conv(4, 32, 4, 2), Residual(32))
        self.quarter = nn.Sequential(conv(32, 64, 3, 2), Residual(64))
        self.eighth = nn.Sequential(conv(64, 112, 3, 2), Residual(112))
        self.top = conv(112, 192, 3, 2)
        self.facts = nn.Sequential(nn.Linear(self.known + MEASURES, 112), nn.ReLU())
        self.head = nn.Sequential(nn.Linear(192 + 112, 256), nn.ReLU(), nn.Linear(256, self.known + 1))
        self.up_to_quarter = Level(112, 64, 48, 1)
        self.up_to_half = Level(48, 32, 32, 0)
        self.mask = nn.Conv2d(32, 4, 3, padding=1)

    def forward(self, color: Tensor, rough: Tensor, facts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From `Crops`: what to add to the mask's logits, new logits for `facts`, and that of the IoU."""
        color = color.permute(0, 3, 1, 2).float() / 64
        color = color - 0.7 * color.mean((1, 2, 3), keepdim=True) - 0.6
        half = self.half_size(
            torch.cat([color, rough[:, None] / 4], 1).contiguous(memory_format=torch.channels_last)
        )
        quarter = self.quarter(half)
        context = self.facts(torch.cat([facts[:, : self.known] / 4 + 1.3, facts[:, self.known :]], 1))
        eighth = self.eighth[1](self.eighth[0](quarter) + context[..., None, None])
        answer = self.head(torch.cat([self.top(eighth).mean((2, 3)), context], 1)).float()
        change = pixel_shuffle(self.mask(self.up_to_half(self.up_to_quarter(eighth, quarter), half)), 2)
        return 2 * change[:, 0].float(), 0.6 * facts[:, : self.known] + 2 * answer[:, :-1], answer[:, -1]
