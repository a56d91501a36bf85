"""Depth as a choice among bins, as in the paper."""

import torch
from torch import Tensor

BINS, BIN = 50, 0.1  # and their width in metres


def refined_depth(logits: Tensor) -> Tensor:
    """The mean over the likeliest bin and those near it: the mean of all would blend two surfaces."""
    bins = torch.arange(BINS, device=logits.device, dtype=logits.dtype)
    likeliest = (bins * (logits == logits.amax(-1, keepdim=True))).amax(-1, keepdim=True)  # argmax is slow
    is_near = (bins - likeliest).abs() <= 3
    return torch.where(is_near, logits, -1e4).softmax(-1) @ ((bins + 0.5) * BIN)
