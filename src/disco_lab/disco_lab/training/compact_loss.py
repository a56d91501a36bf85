"""The compact network's losses."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, binary_cross_entropy_with_logits, cross_entropy, max_pool2d

from disco_core.vocabulary import AFFORDANCES, Affordance
from disco_perception.compact import Logits, refined_depth
from disco_perception.heads import BIN, BINS, STRIDE

PROPOSALS = 32  # kernels trained in each image

Batch = dict[str, Tensor]


def _mask_losses(out: Logits, instances: Tensor, owners: Tensor, areas: Tensor) -> tuple[Tensor, Tensor]:
    """Each instance gets about as many proposals as another, whatever its size."""
    cells = torch.multinomial((owners > 0) / areas**0.85 + 1e-9, PROPOSALS, replacement=True)
    numbers = owners.gather(1, cells)
    kernels = out.kernels.flatten(2).gather(2, cells[:, None].expand(-1, out.kernels.shape[1], -1))
    logits = kernels.transpose(1, 2) @ out.features.flatten(2)
    wanted = numbers[..., None].to(instances.dtype)
    quarters = [instances[:, None, i::2, j::2].flatten(2) == wanted for i in (0, 1) for j in (0, 1)]
    truth = sum(quarter.view(torch.uint8) for quarter in quarters) / 4
    assert isinstance(truth, Tensor)
    belief, size = logits.sigmoid(), truth.sum(2)
    dice = 1 - (2 * (belief * truth).sum(2) + 0.5) / (belief.square().sum(2) + truth.square().sum(2) + 0.5)
    entropy = binary_cross_entropy_with_logits(logits, truth, reduction="none").mean(2)
    with torch.no_grad():
        both = (truth * (logits > 0)).sum(2)
        overlap = both / (size + (logits > 0).sum(2) - both + 1e-3)
    quality = binary_cross_entropy_with_logits(
        out.quality.flatten(1).gather(1, cells), overlap, reduction="none"
    )
    counts = (numbers > 0) * (size / 10).clamp(max=1)  # a speck counts for less
    total = counts.sum().clamp(min=1)
    return ((dice + 3 * entropy) * counts).sum() / total, (quality * (numbers > 0)).sum() / total


def _depth_loss(logits: Tensor, depth: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy against the two nearest bins, in the shares whose mean is the true depth."""
    position = (depth / BIN - 0.5).clamp(0, BINS - 1.001)
    lower, share = position.long()[:, None], position.frac()
    logs = logits.log_softmax(1)
    entropy = -logs.gather(1, lower)[:, 0] * (1 - share) - logs.gather(1, lower + 1)[:, 0] * share
    error = (refined_depth(logits) - (position + 0.5) * BIN).abs().clamp(max=0.3)
    return ((0.5 * entropy + 4 * error) * weights).mean()


def compact_losses(out: Logits, batch: Batch) -> dict[str, Tensor]:
    instances = batch["instances"]
    # Instances are numbered from the largest, so a cell goes to the smallest thing in it.
    coarse = max_pool2d(instances.float(), STRIDE)
    owners = coarse.long().flatten(1)
    areas = torch.zeros_like(batch["labels"], dtype=torch.float).scatter_add(
        1, owners, torch.ones_like(coarse.flatten(1))
    )
    areas = areas.gather(1, owners)
    weights = (areas.clamp(min=6) ** -0.5).view_as(coarse)
    weights = weights / weights.mean()

    is_owner = (instances == coarse.repeat_interleave(STRIDE, 1).repeat_interleave(STRIDE, 2)).float()
    depth = avg_pool2d(batch["depth_mm"] / 1000 * is_owner, STRIDE) / avg_pool2d(is_owner, STRIDE)
    labels, bits = (batch[name].long().gather(1, owners).view_as(coarse) for name in ("labels", "bits"))
    affordances = (
        bits[:, None] >> torch.arange(len(AFFORDANCES), device=bits.device)[:, None, None] & 1
    ).float()
    navigate = AFFORDANCES.index(Affordance.NAVIGATE)
    affordances[:, navigate] = avg_pool2d(batch["navigable"].float(), STRIDE)
    entropies = binary_cross_entropy_with_logits(out.affordances, affordances, reduction="none")

    masks, quality = _mask_losses(out, instances, owners, areas)
    return {
        "classes": 2 * (cross_entropy(out.classes, labels, reduction="none") * weights).mean(),
        "masks": 3 * masks,
        "quality": 0.5 * quality,
        "depth": _depth_loss(out.depth, depth, (weights + 1) / 2),
        "affordances": 3 * (entropies * weights[:, None]).mean() + 3 * entropies[:, navigate].mean(),
    }
