"""The frame network's losses. They are taken on a sample of cells, which costs a fraction of all of them."""

import torch
from torch import Tensor
from torch.nn.functional import (
    avg_pool2d,
    binary_cross_entropy_with_logits,
    cross_entropy,
    max_pool2d,
    one_hot,
)

from disco_core.vocabulary import AFFORDANCES, Affordance
from disco_lab.training.frames import flags_of, jittered, planes_of
from disco_lab.training.pool import Batch
from disco_perception.compact.frame import Description, FrameNetwork, by_cell, places
from disco_perception.compact.proposals import MASK_FLOOR, MASK_SLOPE
from disco_perception.compact.rays import SLOPES, STRIDE
from disco_perception.depth_bins import BIN, BINS, refined_depth
from disco_sim_bridge.alfred.rules import CAMERA_HEIGHT

SEEDS = 28  # cells whose masks are trained, in each image
SAMPLES = 400  # cells drawn evenly, and as many again with small things favoured
_NAVIGATE = AFFORDANCES.index(Affordance.NAVIGATE)
_FLOOR, _CURVED = 3, -100


def _at(values: Tensor, cells: Tensor) -> Tensor:
    return values[torch.arange(len(cells), device=cells.device)[:, None], cells]


def _surfaces(depth: Tensor, planes: Tensor) -> Tensor:
    """Which distance stays the same around each cell, as an index of `Description.surfaces`."""
    distances = depth[:, None].log() - planes[:, SLOPES][:, :_FLOOR]
    spread, axis = (max_pool2d(distances, 3, 1, 1) + max_pool2d(-distances, 3, 1, 1)).min(1)
    is_floor = (depth * planes[:, 2] / 2 + CAMERA_HEIGHT).abs() < 0.02
    return torch.where(is_floor, _FLOOR, torch.where(spread < 0.003, axis, _CURVED))


def _mask_losses(out: Description, embeddings: Tensor, owners: Tensor, seeds: Tensor) -> dict[str, Tensor]:
    numbers = owners.gather(1, seeds)
    truth = (owners[:, None] == numbers[..., None]).float()
    weights = torch.cat([out.sharpness[:, :SEEDS] ** 2, torch.ones_like(embeddings[:, :SEEDS, 2:])], 2)
    centres = _at(embeddings, seeds)
    # The squared distance, expanded so that one product of matrices gives it for every pair.
    squares = torch.cat([weights, -2 * weights * centres], 2) @ torch.cat([embeddings**2, embeddings], 2).mT
    logits = (
        -MASK_SLOPE
        * (squares + (weights * centres**2).sum(2, keepdim=True) + MASK_FLOOR).clamp(min=0.05).log()
    )
    belief, size = logits.sigmoid(), truth.sum(2)
    dice = 1 - 2 * (belief * truth).sum(2) / (belief.square().sum(2) + size)
    entropy = binary_cross_entropy_with_logits(logits, truth, reduction="none").sum(2) / (size + 60)
    with torch.no_grad():
        both = (truth * (logits > 0)).sum(2)
        overlap = both / (size + (logits > 0).sum(2) - both)
    quality = binary_cross_entropy_with_logits(out.quality[:, :SEEDS], overlap, reduction="none")
    counts = (numbers > 0) * (size / 6).clamp(max=1)  # a speck counts for less
    counts = counts / counts.sum().clamp(min=1)
    return {"masks": ((3 * dice + 0.4 * entropy) * counts).sum(), "quality": 0.5 * (quality * counts).sum()}


def _centre_loss(embeddings: Tensor, owners: Tensor, areas: Tensor, places: Tensor) -> Tensor:
    index = owners[..., None].expand(-1, -1, 2)
    sums = torch.zeros(len(owners), 256, 2, device=owners.device).scatter_add(
        1, index, places.expand_as(index)
    )
    misses = (embeddings[..., :2] - sums.gather(1, index) / areas[..., None]).abs().sum(2)
    weights = (owners > 0) / areas**0.7
    return (weights * (misses * 37 / (areas.sqrt() + 2)).log1p()).sum() / weights.sum().clamp(min=1)


def _depth_loss(out: Description, depth: Tensor) -> Tensor:
    """Cross-entropy against the two nearest bins, in the shares whose mean is the true depth."""
    position = (depth / BIN - 0.5).clamp(0, BINS - 1.001)
    lower, share = position.long(), position.frac()[..., None]
    shares = one_hot(lower, BINS) * (1 - share) + one_hot(lower + 1, BINS) * share
    entropy = -(out.bins.log_softmax(2) * shares).sum(2)
    error = (refined_depth(out.bins) - (position + 0.5) * BIN).abs().clamp(max=0.2)
    planar = (out.planar_depth / depth.clamp(0.1, 6)).log().abs()
    return (0.5 * entropy.log1p() + 3 * error + 10 * planar).mean()


def frame_losses(network: FrameNetwork, batch: Batch) -> dict[str, Tensor]:
    instances, planes = batch["instances"], planes_of(batch["pitch"])
    # Instances are numbered from the largest, so a cell goes to the smallest thing in it.
    coarse = max_pool2d(instances.float(), STRIDE)
    owners = coarse.long().flatten(1)
    areas = torch.zeros(len(owners), 256, device=owners.device)
    areas = areas.scatter_add(1, owners, torch.ones_like(coarse.flatten(1))).gather(1, owners)
    is_owner = (instances == coarse.repeat_interleave(STRIDE, 1).repeat_interleave(STRIDE, 2)).float()
    depth = avg_pool2d(batch["depth_mm"] / 1000 * is_owner, STRIDE) / avg_pool2d(is_owner, STRIDE)
    depth = depth.clamp(min=0.05)

    odds = (owners > 0) / areas.clamp(min=4) ** 0.8 + 1e-9
    cells = torch.cat(
        [
            torch.multinomial(odds, SEEDS + SAMPLES, replacement=True),
            torch.randint(owners.shape[1], (len(owners), SAMPLES), device=owners.device),
        ],
        1,
    )
    features = network.features(jittered(batch["color"]), planes)
    embeddings = network.embed(features, planes)
    out = network.describe(_at(by_cell(features), cells).mT[..., None], _at(by_cell(planes), cells))

    labels, bits = (batch[name].long().gather(1, owners.gather(1, cells)) for name in ("labels", "bits"))
    affordances = flags_of(bits)
    affordances[..., _NAVIGATE] = _at(avg_pool2d(batch["navigable"].float(), STRIDE).flatten(1), cells)
    surfaces = _at(_surfaces(depth, planes).flatten(1), cells)
    with torch.autocast(owners.device.type, enabled=False):
        entropies = binary_cross_entropy_with_logits(out.affordances, affordances, reduction="none")
        is_floor = (surfaces == _FLOOR).float()
        return {
            "classes": 1.5 * cross_entropy(out.classes.flatten(0, 1), labels.flatten()),
            **_mask_losses(out, embeddings, owners, cells[:, :SEEDS]),
            "centres": _centre_loss(embeddings, owners, areas, places(planes)),
            "depth": _depth_loss(out, _at(depth.flatten(1), cells)),
            "surfaces": 0.4 * cross_entropy(out.surfaces.flatten(0, 1), surfaces.flatten())
            + 2
            * binary_cross_entropy_with_logits(
                out.surfaces[..., -1] - out.surfaces[..., :-1].logsumexp(2), is_floor
            ),
            "affordances": 3 * entropies.mean() + 8 * entropies[..., _NAVIGATE].mean(),
        }
