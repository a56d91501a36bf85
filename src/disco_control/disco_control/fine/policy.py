"""The fine policy: what it is shown, and its trained weights."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import cv2
import numpy as np

from disco_core.errors import BadInput, known_name
from disco_core.geometry import Array
from disco_core.inference import Runner, has_cuda, on_cpu, on_torch
from disco_core.published import POLICY_FILE, is_published, published_files
from disco_core.records import Frame
from disco_core.settings import Settings
from disco_core.vocabulary import CLASSES
from disco_core.weights import FAMILIES, Trained, WrongBody

if TYPE_CHECKING:
    from torch import nn

PART = "fine-policy"
SHIPPED_POLICY = Path(__file__).parent.parent / "weights" / "fine-policy.safetensors"
SIDE = 150  # pixels
_RANGE_UNIT = 0.0125  # metres


def policy_view(frame: Frame, depth: Array, mask: Array) -> Array:
    """[SIDE, SIDE, 5] uint8: colour, depth and the target's mask.

    Depth is measured along the floor, as reach is, so that it means the same at every pitch.
    """
    k, axes = frame.intrinsics, frame.mount.matrix[:2, :3].astype(np.float32)
    xs, ys = (
        (np.arange(k.width, dtype="f") - k.cx) / k.fx,
        (np.arange(k.height, dtype="f")[:, None] - k.cy) / k.fy,
    )
    ahead, left = (x * xs + y * ys + z for x, y, z in axes)
    ranges = np.nan_to_num(depth * np.sqrt(ahead * ahead + left * left) / _RANGE_UNIT)
    color, shares = (
        cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        for image in (frame.color, mask * np.uint8(255))
    )
    ranges = cv2.resize(cv2.convertScaleAbs(ranges), (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)
    return np.dstack([color, ranges, (shares > 0) * np.uint8(255)])


class Policy(Protocol):
    def logits(self, frame: Frame, depth: Array, mask: Array, label: str) -> Array:
        """Of each action."""


class TrainedPolicy:
    def __init__(self, run: Runner, labels: list[str]) -> None:
        self._run, self.labels = run, labels

    def logits(self, frame: Frame, depth: Array, mask: Array, label: str) -> Array:
        return self.logits_of(policy_view(frame, depth, mask), label)

    def logits_of(self, view: Array, label: str) -> Array:
        return self._run(view[None], np.array([self.labels.index(label)]))[0][0]


def policy_file(settings: Settings, policy: str, weights: str) -> str:
    """A folder of the paper's checkpoints, given as perception's weights, holds the policy too."""
    return policy or weights * (settings.uses_policy and is_published(weights))


def policy_files(settings: Settings, file: str, body: str) -> list[Path]:
    """None if no policy is used. Raises if it is missing or for another body."""
    if not settings.uses_policy:
        if file:
            raise BadInput(f"fine_control={settings.fine_control} uses no policy; leave out --policy")
        return []
    if is_published(file):
        return published_files(file, (POLICY_FILE,), body)
    try:
        return [Trained.load(Path(file or SHIPPED_POLICY), PART, body).file]
    except WrongBody as error:
        if not file and settings.fine_control == "combined":
            return []  # geometry does the work alone
        raise BadInput(f"{error}; give --policy, or --switches fine_control=geometric") from error


@cache
def policy_for(settings: Settings, file: str, body: str) -> Policy | None:
    if not (files := policy_files(settings, file, body)):
        return None
    if is_published(file):
        from disco_control.fine.published import PublishedPolicy

        return PublishedPolicy(files[0])
    trained = Trained.load(files[0], PART, body)
    family, labels = (
        known_name(trained.card["family"], FAMILIES, "family of networks"),
        trained.card["labels"],
    )
    if unknown := set(CLASSES) - set(labels):
        raise BadInput(
            f"the policy {trained.file} does not know {min(unknown)}; run `disco train fine-policy`, "
            "or give --switches fine_control=geometric"
        )

    def build() -> "nn.Module":
        from disco_control.fine.network import PolicyNetwork

        return trained.fill("policy", PolicyNetwork(family, len(labels)))

    if family == "paper" and has_cuda():  # the compact one is too small to repay starting CUDA
        return TrainedPolicy(on_torch(build()), labels)
    example = np.zeros((1, SIDE, SIDE, 5), np.uint8), np.zeros(1, np.int64)
    code = Path(__file__).with_name("network.py")
    return TrainedPolicy(on_cpu("policy", build, example, trained.content, code), labels)
