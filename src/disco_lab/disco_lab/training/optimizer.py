"""What every training loop shares."""

import torch
from torch import Tensor


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    native = device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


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
