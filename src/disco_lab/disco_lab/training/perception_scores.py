"""How well percepts match labelled frames, and a sheet of them to look at."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import cv2
import numpy as np

from disco_core.geometry import Array
from disco_core.records import Percept
from disco_core.vocabulary import AFFORDANCES, CLASSES, Affordance
from disco_lab.training.views import Shard

MIN_AREA = 100  # pixels
NEAR = 3.0  # metres
_GREEN = np.array([0, 140, 0], np.uint8)
_NAVIGATE = 1 << AFFORDANCES.index(Affordance.NAVIGATE)

Perceive = Callable[[Array, int], Percept]  # from a colour image and its pitch in degrees


def score_perception(perceive: Perceive, shards: Iterable[Shard]) -> dict[str, Any]:
    """An instance is matched by one of its class at mask IoU 0.5. Smaller ones count neither way."""
    wanted, recalled, offered, right = (Counter[str]() for _ in range(4))
    errors, both, either, frames = [], 0, 0, 0
    for shard in shards:
        for index, instances in enumerate(shard["instances"]):
            percept = perceive(shard["color"][index], int(shard["pitch"][index]))
            guesses = ["", *(item.label for item in percept.detections.items)]
            truths = [("", *CLASSES)[label] for label in shard["labels"][index]]
            pairs = instances.astype(int) * len(guesses) + percept.detections.masks
            shared = np.bincount(pairs.ravel(), minlength=len(truths) * len(guesses)).reshape(len(truths), -1)
            true_areas, areas = shared.sum(axis=1), shared.sum(axis=0)
            matches = (
                (3 * shared >= true_areas[:, None] + areas) & np.equal.outer(truths, guesses) & (shared > 0)
            )
            for names, sizes, hits, total, good in (
                (truths, true_areas, matches.any(axis=1), wanted, recalled),
                (guesses, areas, matches.any(axis=0), offered, right),
            ):
                for name, size, hit in zip(names, sizes, hits, strict=True):
                    if name and size >= MIN_AREA:
                        total[name] += 1
                        good[name] += int(hit)
            depth = shard["depth_mm"][index] / 1000
            errors.append(np.abs(percept.depth - depth)[depth < NEAR][::37])
            floor, true_floor = percept.affordances & _NAVIGATE > 0, shard["navigable"][index]
            both, either, frames = (
                both + (floor & true_floor).sum(),
                either + (floor | true_floor).sum(),
                frames + 1,
            )
    by_class = {
        name: [
            round(recalled[name] / wanted[name], 3),
            round(right[name] / max(offered[name], 1), 3),
            wanted[name],
        ]
        for name in sorted(wanted)
    }
    recall, precision, _ = np.mean(list(by_class.values()), axis=0).round(3).tolist()
    return {
        "frames": frames,
        "recall": recall,
        "precision": precision,
        "median_depth_error_cm": round(100 * float(np.median(np.concatenate(errors))), 2),
        "navigable_iou": round(float(both / max(either, 1)), 3),
        "recall_precision_count": by_class,
    }


def sheet(perceive: Perceive, shards: Iterable[Shard]) -> bytes:
    """A PNG with a column for each shard: a frame, its instances over a green floor, and its depth."""
    columns = []
    for shard in shards:
        color = shard["color"][-1]
        percept = perceive(color, int(shard["pitch"][-1]))
        masks = percept.detections.masks
        tints = np.random.default_rng(0).integers(40, 256, (len(percept.detections.items) + 1, 3), np.uint8)
        tints[0] = 0
        overlay = np.where((percept.affordances & _NAVIGATE > 0)[..., None], _GREEN, tints[masks])
        overlay = cv2.addWeighted(overlay, 0.65, color, 0.35, 0)
        for number, item in enumerate(percept.detections.items, 1):
            if len(pixels := np.argwhere(masks == number)) >= MIN_AREA:
                row, column = np.median(pixels, axis=0).astype(int).tolist()
                cv2.putText(
                    overlay, item.label, (column - 20, row), cv2.FONT_HERSHEY_SIMPLEX, 0.4, (255, 255, 255)
                )
        depth = cv2.applyColorMap(cv2.convertScaleAbs(percept.depth, alpha=255 / 4), cv2.COLORMAP_TURBO)
        columns.append(np.vstack([color[..., ::-1], overlay[..., ::-1], depth]))
    return cv2.imencode(".png", np.hstack(columns))[1].tobytes()
