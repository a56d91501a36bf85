"""A trained network's convolutions in 8-bit integers, which a CPU multiplies twice as fast as floats."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d

from disco_core.geometry import Array

_LEAST_WORK = 1_000_000  # multiplications in a call; a smaller layer gains less than rounding costs
_GREATEST_WEIGHT = 63  # without VNNI, a sum of two larger products could overflow 16 bits


@contextmanager
def measuring_ranges(network: nn.Module) -> Iterator[dict[str, Tensor]]:
    """Run the network within it. Then each layer that is worth rounding has its input's least, greatest
    and mean value, as [3, channel].
    """
    seen, ranges = defaultdict[str, list[Tensor]](list), dict[str, Tensor]()

    def note(name: str, layer: nn.Conv2d, inputs: tuple[Tensor], output: Tensor) -> None:
        values = inputs[0].transpose(0, 1).flatten(1).float().cpu()
        is_worth_it = output.numel() * layer.weight[0].numel() >= _LEAST_WORK
        # Padding is with the integer 0, which stands for the least value.
        pads_rightly = layer.weight[0, 0].numel() == 1 or values.min() >= 0
        if is_worth_it and pads_rightly:
            seen[name].append(torch.stack([values.amin(1), values.amax(1), values.mean(1)]))

    hooks = [
        layer.register_forward_hook(partial(note, name))
        for name, layer in network.named_modules()
        if isinstance(layer, nn.Conv2d) and layer.groups == 1
    ]
    yield ranges
    for hook in hooks:
        hook.remove()
    for name, calls in seen.items():
        least, greatest, mean = torch.stack(calls, 1)
        ranges[name] = torch.stack([least.amin(0).clamp(max=0), greatest.amax(0), mean.mean(0)])


def _rounded(values: Tensor, *limits: Tensor, levels: int) -> Tensor:
    """OpenVINO's operation. The limits are the least and greatest of the input, then of the output."""
    return torch.onnx.ops.symbolic(
        "org.openvinotoolkit::FakeQuantize",
        (values, *limits),
        {"levels": levels},
        dtype=values.dtype,
        shape=values.shape,
        version=1,
    )


class _EightBitLayer(nn.Module):
    """For export alone. Each input channel gets its own scale, which goes into the weights."""

    def __init__(self, layer: nn.Conv2d, ranges: Tensor) -> None:
        super().__init__()
        self.stride, self.padding, weight = layer.stride, layer.padding, layer.weight.detach()
        least, greatest, mean = ranges.float()[:, None, :, None, None]
        # A channel that stayed silent while it was measured may yet speak.
        span = (greatest - least).clamp(min=0.05 * float((greatest - least).median()) + 1e-3)
        scaled = weight * span / 255
        step = scaled.abs().amax((1, 2, 3), keepdim=True).clamp(min=1e-9) / _GREATEST_WEIGHT
        scaled = (scaled / step).round() * step
        # It restores the offset, and cancels what rounding the weights does to the mean.
        bias = (weight * mean - scaled * (mean - least) * 255 / span).sum((1, 2, 3))
        self.constants = nn.ParameterList(
            [
                least,
                least + span,
                scaled,
                127 * step,
                -127 * step,
                bias + (0 if layer.bias is None else layer.bias),
            ]
        )

    def forward(self, x: Tensor) -> Tensor:
        least, greatest, weight, top, bottom, bias = self.constants
        x = _rounded(x, least, greatest, torch.tensor(0.0), torch.tensor(255.0), levels=256)
        weight = _rounded(weight, bottom, top, bottom, top, levels=255)
        return conv2d(x, weight, bias, self.stride, self.padding)


def in_eight_bits(network: nn.Module, ranges: Mapping[str, Array]) -> nn.Module:
    for name, of_input in ranges.items():
        layer = network.get_submodule(name)
        assert isinstance(layer, nn.Conv2d)
        network.set_submodule(name, _EightBitLayer(layer, torch.tensor(of_input)))
    return network
