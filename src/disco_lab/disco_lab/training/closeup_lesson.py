"""What the close-up network learns from: the frame network's own proposals, right and wrong."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from disco_core.geometry import Array
from disco_core.vocabulary import AFFORDANCES, CLASSES
from disco_lab.collection.views import Sample, Shard, samples_of, stacked
from disco_lab.training.checkpoint import read_checkpoint
from disco_lab.training.frames import flags_of, jittered, planes_of
from disco_lab.training.optimizer import best_device, mixed_precision
from disco_lab.training.pool import Batch, as_batch
from disco_perception.compact.closeup import CloseUpNetwork
from disco_perception.compact.crops import crops_of, cut, enlarged, windows_around
from disco_perception.compact.frame import FrameNetwork
from disco_perception.compact.proposals import Cells, propose
from disco_sim_bridge.alfred.referee import overlaps_with

_LEAST_OVERLAP = 0.1  # a proposal that matches nothing better is of no class
_COMMON = {"Cabinet", "CounterTop", "Drawer", "Shelf", "StoveBurner"}
_AT_ONCE = 8  # frames


def _share_kept(label: int, overlap: float, area: int) -> float:
    """Most of the training goes to small things that can be told apart, and to the rarer furniture."""
    if not area:
        return 0.2
    if overlap < 2 * _LEAST_OVERLAP:
        return 0.1  # it is hardly more of this thing than of nothing
    return (0.3 if CLASSES[label - 1] in _COMMON else 1.0) * min(area / 70, 1.0)


def _crop_samples(frame: Sample, cells: Cells, planes: Array, rng: np.random.Generator) -> Iterator[Sample]:
    proposals = propose(cells, planes.shape[2])
    if not len(proposals.boxes):
        return
    windows = windows_around(proposals.boxes, len(frame["color"]))
    areas = np.bincount(frame["instances"].ravel())
    crops = crops_of(frame["color"], planes, proposals, windows)
    for window, logits, color, rough, facts in zip(windows, proposals.logits, *crops, strict=True):
        top, left, bottom, right = window.tolist()
        inside = enlarged(logits, window, (right - left, bottom - top)) > 0
        overlaps = overlaps_with(frame["instances"][top:bottom, left:right][inside], areas)
        overlaps[0] = _LEAST_OVERLAP
        number = overlaps.argmax()
        if rng.random() > _share_kept(
            int(frame["labels"][number]), overlaps[number], areas[number] * (number > 0)
        ):
            continue
        truth = cut((frame["instances"] == number) * np.uint8(255), window) * (number > 0)
        yield {
            "color": color,
            "rough": rough.astype(np.float16),
            "facts": facts,
            "truth": truth,
            "area": np.array(areas[number] * (number > 0) * truth.size / inside.size, np.float32),  # whole
            "label": frame["labels"][number],
            "bits": frame["bits"][number],
        }


@lru_cache(maxsize=1)
def _frame_network(checkpoint: Path, written_at: float) -> FrameNetwork:
    network = FrameNetwork(len(CLASSES), len(AFFORDANCES)).eval()
    network.load_state_dict(read_checkpoint(checkpoint)["network"])
    return network.to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]


def crops_in(checkpoint: Path, shard: Shard) -> Batch:
    """Follows the frame network's checkpoint, so the two can be trained side by side."""
    device, network = best_device(), _frame_network(checkpoint, checkpoint.stat().st_mtime)
    rng = np.random.default_rng(int(torch.randint(2**31, ())))
    samples: list[Sample] = []
    for first in range(0, len(shard.get("color", ())), _AT_ONCE):
        color, pitches = (
            torch.tensor(shard[n][first : first + _AT_ONCE], device=device) for n in ("color", "pitch")
        )
        planes = planes_of(pitches)
        with torch.inference_mode(), mixed_precision(device):
            outputs = [
                values.float().contiguous().cpu().numpy() for values in (planes, *network(color, planes))
            ]
        for frame, rays, *cells in zip(samples_of(shard)[first:], *outputs, strict=False):
            samples += _crop_samples(frame, Cells(*cells), rays, rng)
    return as_batch(stacked(samples))


def closeup_losses(network: CloseUpNetwork, batch: Batch) -> dict[str, Tensor]:
    for name in ("color", "rough", "truth"):
        batch[name][::2] = batch[name][::2].flip(2)
    rough, truth, label, facts = (
        batch["rough"].float(),
        batch["truth"] / 255,
        batch["label"].long(),
        batch["facts"],
    )
    # Without the frame network's opinion now and then, it learns to judge by the crop and not to copy.
    facts[::5, : 1 + len(CLASSES) + len(AFFORDANCES)] = -4.0
    change, logits, quality = network(jittered(batch["color"]), rough, facts)
    masks, is_thing = rough + change, label > 0
    belief = masks.sigmoid()
    dice = 1 - 2 * (belief * truth).sum((1, 2)) / ((belief.square() + truth.square()).sum((1, 2)) + 1)
    entropy = binary_cross_entropy_with_logits(masks, truth, reduction="none").mean((1, 2))
    with torch.no_grad():
        both = (truth * (masks > 0)).sum((1, 2))
        overlap = both / (batch["area"] + (masks > 0).sum((1, 2)) - both + 1)
        is_match = ((overlap - 0.5) * 12).sigmoid()
    classes, affordances = logits.split([1 + len(CLASSES), len(AFFORDANCES)], 1)
    return {
        "classes": (cross_entropy(classes, label, reduction="none") * (2 - is_thing.float())).mean(),
        "masks": ((2 * dice + 3 * entropy) * is_thing).mean(),
        "quality": (binary_cross_entropy_with_logits(quality, is_match, reduction="none") * is_thing).mean(),
        "affordances": 2 * binary_cross_entropy_with_logits(affordances, flags_of(batch["bits"].long())),
    }
