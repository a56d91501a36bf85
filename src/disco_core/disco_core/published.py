"""The checkpoints published with the paper, at github.com/AllenXuuu/DISCO. They are for AI2-THOR."""

from pathlib import Path
from typing import TYPE_CHECKING

from disco_core.errors import BadInput

if TYPE_CHECKING:
    from torch import Tensor, nn

BODY = "ai2thor"
PERCEPTION_FILES = ("mrcnn.pth", "depth_horizon0.pth", "depth_horizon45.pth", "affordance.pth")
POLICY_FILE = "finepolicy.pth"
_CURE = "download the checkpoints that github.com/AllenXuuu/DISCO links to, and unzip them there"


def is_published(weights: str) -> bool:
    """Ours are single files."""
    return bool(weights) and Path(weights).is_dir()


def published_files(folder: str, names: tuple[str, ...], body: str) -> list[Path]:
    if missing := [name for name in names if not (Path(folder) / name).is_file()]:
        raise BadInput(f"{folder} has no {', '.join(missing)}; {_CURE}")
    if body != BODY:
        raise BadInput(f"the checkpoints in {folder} were trained for {BODY}, and will not work on {body}")
    return [Path(folder) / name for name in names]


def read_state(file: Path) -> dict[str, "Tensor"]:
    import torch

    try:
        return dict(torch.load(file, "cpu", weights_only=True)["model"])
    except Exception as error:  # torch raises half a dozen kinds
        raise BadInput(f"{file} is damaged, or holds more than tensors and numbers; {_CURE}") from error


def filled[Network: "nn.Module"](network: Network, state: dict[str, "Tensor"], file: Path) -> Network:
    try:
        network.load_state_dict(state)
    except RuntimeError as error:
        raise BadInput(f"{file} does not hold the network that its name says; {_CURE}") from error
    return network.eval()
