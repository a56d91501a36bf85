"""How well percepts match labelled frames, and a sheet of them to look at."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from disco_core.records import Detections
from disco_core.vocabulary import CLASSES
from disco_lab.collection.scenes import Source
from disco_lab.collection.views import NAVIGATE_BIT, Sample, Shard, as_frame, samples_of, take_views
from disco_perception.models import LEARNED, Model, load_model
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator

MIN_AREA = 100  # pixels
NEAR = 3.0  # metres
_GREEN = np.array([0, 140, 0], np.uint8)

Judged = list[tuple[str, bool]]  # each instance's class, and whether it is matched


def match_instances(frame: Sample, detections: Detections) -> tuple[Judged, Judged]:
    """The true instances and the detected ones. A match is of one class, at mask IoU 0.5.

    Those under MIN_AREA are left out, though they can be another's match.
    """
    guesses = ["", *(item.label for item in detections.items)]
    truths = [("", *CLASSES)[label] for label in frame["labels"]]
    pairs = frame["instances"].astype(int) * len(guesses) + detections.masks
    shared = np.bincount(pairs.ravel(), minlength=len(truths) * len(guesses)).reshape(len(truths), -1)
    true_areas, areas = shared.sum(axis=1), shared.sum(axis=0)
    matches = (3 * shared >= true_areas[:, None] + areas) & np.equal.outer(truths, guesses) & (shared > 0)
    wanted, offered = (
        [(name, bool(hit)) for name, size, hit in zip(*columns, strict=True) if name and size >= MIN_AREA]
        for columns in ((truths, true_areas, matches.any(axis=1)), (guesses, areas, matches.any(axis=0)))
    )
    return wanted, offered


def score_perception(model: Model, shards: Iterable[Shard]) -> dict[str, Any]:
    wanted, recalled, offered, right = (Counter[str]() for _ in range(4))
    errors, both, either = [], 0, 0
    for frame in (frame for shard in shards for frame in samples_of(shard)):
        percept = model(as_frame(frame["color"], int(frame["pitch"])), None)
        judged = match_instances(frame, percept.detections)
        for instances, total, good in zip(judged, (wanted, offered), (recalled, right), strict=True):
            total.update(name for name, _ in instances)
            good.update(name for name, is_matched in instances if is_matched)
        depth = frame["depth_mm"] / 1000
        errors.append(np.abs(percept.depth - depth)[depth < NEAR][::37].astype(np.float32))
        floor = percept.affordances & NAVIGATE_BIT > 0
        both += int((floor & frame["navigable"]).sum())
        either += int((floor | frame["navigable"]).sum())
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
        "frames": len(errors),
        "classes": len(by_class),
        "recall": recall,
        "precision": precision,
        "median_depth_error_cm": round(100 * float(np.median(np.concatenate(errors))), 2),
        "navigable_iou": round(float(both / max(either, 1)), 3),
        "recall_precision_count": by_class,
    }


def score_on_split(
    root: Path, split: str, scenes: int, weights: str, on_progress: Callable[[float], None]
) -> dict[str, Any]:
    source = replace(Source.of(Alfred(root), split), varied=False)
    model = load_model(LEARNED, weights, EmbeddedSimulator.name)

    def shards() -> Iterator[Shard]:
        for seed in range(scenes):
            yield take_views(source, seed)
            on_progress((seed + 1) / scenes)

    return {"simulator": EmbeddedSimulator.name, "split": split, **score_perception(model, shards())}


def sheet(model: Model, shards: Iterable[Shard]) -> bytes:
    """A PNG with a column for each shard: a frame, its instances over a green floor, and its depth."""
    columns = []
    for shard in shards:
        color = shard["color"][-1]
        percept = model(as_frame(color, int(shard["pitch"][-1])), None)
        masks = percept.detections.masks
        tints = np.random.default_rng(0).integers(40, 256, (len(percept.detections.items) + 1, 3), np.uint8)
        tints[0] = 0
        overlay = np.where((percept.affordances & NAVIGATE_BIT > 0)[..., None], _GREEN, tints[masks])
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
