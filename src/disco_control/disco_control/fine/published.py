"""The fine policy from the paper's published checkpoint."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize
from torchvision.models import resnet50

from disco_control.fine.actions import Action
from disco_core.geometry import Array
from disco_core.inference import on_torch
from disco_core.published import filled, read_state
from disco_core.records import Frame
from disco_core.vocabulary import CLASSES

_THEIR_ORDER = "INTERACT AHEAD STEP_LEFT STEP_RIGHT BACK TURN_LEFT TURN_RIGHT LOOK_UP LOOK_DOWN"
_POSITIONS = [_THEIR_ORDER.split().index(action.name) for action in Action]
_BIN, _FARTHEST, _HAND = 0.1, 5.0, 0.45  # metres
_FEATURES = 2048


class _Cosine(nn.Module):
    """The last layer that their training offers in place of a linear one."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.weight, self.t = nn.Parameter(torch.empty(_FEATURES, outputs)), nn.Parameter(torch.empty(()))

    def forward(self, features: Tensor) -> Tensor:
        return self.t.exp() * normalize(features) @ normalize(self.weight)


class _Network(nn.Module):
    def __init__(self, is_cosine: bool) -> None:
        super().__init__()
        self.backbone = resnet50(num_classes=len(CLASSES) * len(Action))
        self.backbone.conv1 = nn.Conv2d(5, 64, 7, 2, 3, bias=False)
        if is_cosine:
            self.backbone.fc = _Cosine(len(CLASSES) * len(Action))

    def forward(self, images: Tensor) -> tuple[Tensor]:
        return (self.backbone(images).unflatten(1, (len(CLASSES), len(Action))),)


class PublishedPolicy:
    def __init__(self, file: Path) -> None:
        state = read_state(file)
        self._run = on_torch(filled(_Network("backbone.fc.t" in state), state, file))

    def logits(self, frame: Frame, depth: Array, mask: Array, label: str) -> Array:
        # It was shown the near edge of each depth bin, and the held thing too.
        edges = np.floor(np.nan_to_num(depth, nan=_HAND) / _BIN) * _BIN
        image = np.dstack([frame.color / 255, np.minimum(edges, _FARTHEST - _BIN) / _FARTHEST, mask])
        (logits,) = self._run(np.ascontiguousarray(image.transpose(2, 0, 1)[None], np.float32))
        return logits[0, CLASSES.index(label), _POSITIONS]
