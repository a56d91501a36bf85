"""What every training loop shares."""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    native = device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


class Optimizer:
    """AdamW with a linear warm-up, a cosine decay and clipped gradients."""

    def __init__(self, groups: Iterable[dict[str, Any]], warm_up: float, weight_decay: float) -> None:
        self.adam = torch.optim.AdamW(groups, weight_decay=weight_decay, fused=True)
        self.peaks = [group["lr"] for group in self.adam.param_groups]
        self.parameters = [value for group in self.adam.param_groups for value in group["params"]]
        self.warm_up = warm_up

    def step(self, loss: Tensor, done: float) -> None:
        """`done` is the share of the whole run that is behind us."""
        scale = min(1.0, done / self.warm_up + 0.01) * (1 + math.cos(math.pi * done)) / 2
        for group, peak in zip(self.adam.param_groups, self.peaks, strict=True):
            group["lr"] = peak * scale
        self.adam.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0)
        self.adam.step()
