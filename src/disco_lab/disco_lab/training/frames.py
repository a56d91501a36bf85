"""Labelled frames as the networks and losses take them."""

from functools import cache

import numpy as np
import torch
from torch import Tensor

from disco_core.vocabulary import AFFORDANCES
from disco_lab.collection.views import mount_at
from disco_lab.training.pool import Batch
from disco_perception.compact.rays import ray_planes
from disco_sim_bridge.alfred.rules import INTRINSICS, PITCHES, TILT_STEP


@cache
def _all_planes(device: torch.device) -> Tensor:
    planes = np.array([ray_planes(INTRINSICS, mount_at(pitch)) for pitch in PITCHES])
    return torch.tensor(planes, device=device)


def planes_of(pitches: Tensor) -> Tensor:
    planes = _all_planes(pitches.device)[(pitches - PITCHES[0]) // TILT_STEP]
    return planes.contiguous(memory_format=torch.channels_last)


def flags_of(bits: Tensor) -> Tensor:
    """[..., affordance], as 0 or 1."""
    return (bits[..., None] >> torch.arange(len(AFFORDANCES), device=bits.device) & 1).float()


def mirrored(batch: Batch) -> Batch:
    """Every second frame, left for right."""
    for name in ("color", "depth_mm", "instances", "navigable"):
        batch[name][::2] = batch[name][::2].flip(2)
    return batch


def jittered(color: Tensor) -> Tensor:
    """[batch, h, w, 3] in other light, so that a frame is not quite the same when it is drawn again."""
    gains = torch.rand(len(color), 1, 1, 1, device=color.device) * 0.3 + 0.81
    gains = gains + torch.rand(len(color), 1, 1, 3, device=color.device) * 0.08
    return (color * gains).clamp_(max=255)
