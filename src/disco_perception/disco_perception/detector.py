"""Real images: a pretrained `transformers` model says what is where, and the sensor how far."""

import re
from typing import Any

import numpy as np

from disco_core.errors import BadInput
from disco_core.geometry import Array, floor_tolerance
from disco_core.names import class_called
from disco_core.records import Detection, Frame, Percept, PerceptionCapabilities
from disco_core.vocabulary import AFFORDANCES, usual_affordances
from disco_perception.canvas import Canvas

DEFAULT_DETECTOR = "facebook/detr-resnet-50"
MIN_SCORE = 0.8
_MIDDLE = 0.2  # of a box's sides, left out when its depth is taken
_NEAREST_SHARE = 0.3  # a chair has gaps, so its depth is nearer than the middle one
_LEAST_PIXELS = 20
# COCO numbers these, but has no examples of them.
_UNLEARNED = {
    "blender",
    "desk",
    "door",
    "eye glasses",
    "hat",
    "mirror",
    "plate",
    "shoe",
    "street sign",
    "window",
}


def label_for(name: str) -> str:
    """Our class if the model's label means just that, and else a new one. Empty for a placeholder."""
    words = re.findall(r"[^\W_]+", name.partition(",")[0].casefold())
    if words == ["n", "a"] or words[:1] == ["label"]:
        return ""
    return class_called(" ".join(words)) or "".join(word.capitalize() for word in words)


def _heights(frame: Frame, depth: Array) -> Array:
    k, (a, b, c, eye) = frame.intrinsics, frame.camera[2]
    xs, ys = (np.arange(k.width) - k.cx) / k.fx, (np.arange(k.height)[:, None] - k.cy) / k.fy
    return (a * xs + b * ys + c) * depth + eye


def cut_by_depth(depth: Array, standing: Array, focal: float) -> Array:
    """The pixels of a box that are its thing: off the floor, and about as deep as it is wide."""
    height, width = depth.shape
    top, left = round(_MIDDLE * height), round(_MIDDLE * width)
    middle = np.s_[top : height - top, left : width - left]
    if np.count_nonzero(standing[middle]) < _LEAST_PIXELS:
        return np.zeros_like(standing)
    distance = np.quantile(depth[middle][standing[middle]], _NEAREST_SHARE)
    return standing & (np.abs(depth - distance) < 0.04 + 0.02 * distance + 0.5 * width * distance / focal)


def _pipeline(name: str) -> Any:
    import transformers  # it takes seconds to import

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        kinds = " ".join(transformers.AutoConfig.from_pretrained(name).architectures or ())
        task = "image-segmentation" if "Segmentation" in kinds else "object-detection"
        if task == "object-detection" and "ForObjectDetection" not in kinds:
            raise BadInput(f"{name!r} neither detects nor segments; name a model such as {DEFAULT_DETECTOR}")
        return transformers.pipeline(task, name)
    except (OSError, ValueError) as error:
        raise BadInput(
            f"cannot load the detector {name!r}; give a model on huggingface.co, or its folder"
        ) from error


class Detector:
    def __init__(self, name: str = "") -> None:
        self._find = _pipeline(name or DEFAULT_DETECTOR)
        names = self._find.model.config.id2label.values()
        unlearned = _UNLEARNED if set(names) >= _UNLEARNED else set()
        self._labels = {name: label_for(name) * (name not in unlearned) for name in names}
        labels = tuple(dict.fromkeys(filter(None, self._labels.values())))
        self.capabilities = PerceptionCapabilities(name or DEFAULT_DETECTOR, labels, AFFORDANCES)

    def __call__(self, frame: Frame, truth: Percept | None = None) -> Percept:
        from PIL import Image

        depth = frame.depth
        assert depth is not None, "a detector needs a depth sensor"
        standing, canvas = (
            (depth > 0) & (_heights(frame, depth) > floor_tolerance(depth)),
            Canvas(depth.shape),
        )
        found = self._find(Image.fromarray(frame.color), threshold=MIN_SCORE)
        for it in sorted(found, key=lambda it: -(it["score"] or MIN_SCORE)):
            if label := self._labels[it["label"]]:
                item = Detection(label, float(it["score"] or MIN_SCORE), usual_affordances(label))
                canvas.add(item, *self._mask(it, frame, depth, standing))
        known = np.where(depth > 0, depth, np.float32("nan"))
        return Percept(known, canvas.detections, canvas.detections.affordances(AFFORDANCES))

    @staticmethod
    def _mask(found: dict[str, Any], frame: Frame, depth: Array, standing: Array) -> tuple[Array, int, int]:
        """And its top and left."""
        if "mask" in found:
            return (np.asarray(found["mask"]) > 0) & (depth > 0), 0, 0
        left, top, right, bottom = (max(found["box"][side], 0) for side in ("xmin", "ymin", "xmax", "ymax"))
        box = np.s_[top:bottom, left:right]
        return cut_by_depth(depth[box], standing[box], frame.intrinsics.fx), top, left
