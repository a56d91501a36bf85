"""What every training loop shares."""

from functools import partial
from typing import Any

import torch
from timm.optim import muon
from torch import Tensor


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated, it is many times slower than float32."""
    return device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device))


def muon_for(groups: list[dict[str, Any]], rate: float, device: torch.device) -> torch.optim.Optimizer:
    if not _has_bfloat16(device):  # timm's optimizer has no option for this
        muon.zeropower_via_newtonschulz = partial(muon.zeropower_via_newtonschulz, dtype=torch.float32)
    return muon.Muon(groups, rate, 0.04, 0.9, nesterov=True, ns_steps=4, fallback_lr_scale=0.6)


class Optimizer:
    """Steps with clipped gradients, at a share of each group's learning rate."""

    def __init__(self, inner: torch.optim.Optimizer) -> None:
        self.inner = inner
        self.peaks = [group["lr"] for group in inner.param_groups]
        self.parameters = [value for group in inner.param_groups for value in group["params"]]

    def step(self, loss: Tensor, scale: float) -> None:
        for group, peak in zip(self.inner.param_groups, self.peaks, strict=True):
            group["lr"] = peak * scale
        self.inner.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0, error_if_nonfinite=True)
        self.inner.step()
