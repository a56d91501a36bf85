"""The fine policy's networks: an encoder, and a head for each class of target."""

import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool2d

from disco_control.fine.actions import Action
from disco_core.layers import Residual, conv

RESNET = "resnet50.a1_in1k"


class _CompactEncoder(nn.Module):
    num_features = 192

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            conv(8, 24, 4, 2), conv(24, 40, 3, 2), conv(40, 64, 3, 2), Residual(64), conv(64, 96, 3, 2)
        )

    def forward(self, images: Tensor) -> Tensor:
        mask = max_pool2d(images[:, 4:], 3)
        x = images[:, :4, 1::3, 1::3]
        ramp = torch.linspace(-1, 1, x.shape[2], device=x.device)
        nearness = max_pool2d(images[:, 4:] * (2.5 - images[:, 3:4]), 3)
        places = mask * ramp, mask * ramp[:, None]
        x = self.layers(torch.cat([x, 3 * mask, 3 * nearness, *(3 * place for place in places)], 1))
        return torch.cat([x.mean((2, 3)), x.amax((2, 3))], 1)


class PolicyNetwork(nn.Module):
    def __init__(self, family: str, classes: int, pretrained: bool = False) -> None:
        super().__init__()
        self.encoder: nn.Module = (
            timm.create_model(RESNET, pretrained, in_chans=5, num_classes=0)
            if family == "paper"
            else _CompactEncoder()
        )
        width = self.encoder.num_features
        assert isinstance(width, int)
        self.shared = nn.Linear(width, len(Action))  # which a rare class falls back on
        self.heads = nn.Parameter(torch.zeros(classes, 1, width * len(Action)))

    def forward(self, views: Tensor, labels: Tensor) -> tuple[Tensor]:
        """From `policy_view`s and the targets' classes, the logits of the actions."""
        scales = torch.tensor([128.0, 128.0, 128.0, 80.0, 255.0], device=views.device)
        features = self.encoder((views / scales).permute(0, 3, 1, 2))
        own = features[:, None] @ self.heads[labels].view(len(labels), -1, len(Action))
        return ((self.shared(features) + 0.1 * own[:, 0]).float(),)
