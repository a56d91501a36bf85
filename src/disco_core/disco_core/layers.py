"""Layers that the networks share."""

from torch import Tensor, nn
from torch.nn.functional import interpolate


def conv(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.block = conv(width, width)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.block(x)


class Level(nn.Module):
    """Adds what a coarser level knows to a finer one."""

    def __init__(self, coarse: int, fine: int, width: int, blocks: int) -> None:
        super().__init__()
        self.narrow, self.lateral = conv(coarse, width, 1), conv(fine, width, 1)
        self.blocks = nn.Sequential(*(Residual(width) for _ in range(blocks)))

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.blocks(self.lateral(fine) + interpolate(self.narrow(coarse), fine.shape[2:]))
