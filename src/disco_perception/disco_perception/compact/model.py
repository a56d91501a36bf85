"""The two networks and the steps between them, as one model."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
from scipy.special import expit, softmax

from disco_core.geometry import Array
from disco_core.inference import Runner, has_cuda, on_cpu, on_torch
from disco_core.records import Detection, Frame, Percept, PerceptionCapabilities
from disco_core.vocabulary import Affordance
from disco_core.weights import Trained
from disco_perception.canvas import Canvas
from disco_perception.compact.crops import MEASURES, SIDE, crops_of, enlarged, windows_around
from disco_perception.compact.painting import depth_within, navigable_pixels
from disco_perception.compact.proposals import Cells, Proposals, propose
from disco_perception.compact.rays import PLANES, STRIDE, floor_cells, ray_planes

if TYPE_CHECKING:
    from torch import nn

MIN_SCORE = 0.35
RANGES = "_ranges"  # after a network's name, in a file of weights
_RIVALS = 3
_CODE = [Path(__file__).parent / name for name in ("frame.py", "closeup.py", "../depth_bins.py")]


def network_in(trained: Trained, name: str) -> "nn.Module":
    from disco_perception.compact.closeup import CloseUpNetwork
    from disco_perception.compact.frame import FrameNetwork

    kind = {"frame": FrameNetwork, "closeup": CloseUpNetwork}[name]
    return trained.fill(name, kind(len(trained.card["labels"]), len(trained.card["affordances"])))


class Compact:
    def __init__(self, frame: Runner, closeup: Runner, capabilities: PerceptionCapabilities) -> None:
        self._frame, self._closeup, self.capabilities = frame, closeup, capabilities
        self._navigate = capabilities.affordances.index(Affordance.NAVIGATE)

    @staticmethod
    def load(trained: Trained, capabilities: PerceptionCapabilities) -> "Compact":
        if has_cuda():
            frame, closeup = (on_torch(network_in(trained, name)) for name in ("frame", "closeup"))
            return Compact(frame, closeup, capabilities)
        classes, affordances, side = (
            len(capabilities.labels),
            len(capabilities.affordances),
            trained.card["side"],
        )

        image = np.zeros((1, side, side, 3), np.uint8), np.zeros((1, PLANES, *[side // STRIDE] * 2), "f")
        crops = (
            np.zeros((2, SIDE, SIDE, 3), np.uint8),
            np.zeros((2, SIDE, SIDE), "f"),
            np.zeros((2, 1 + classes + affordances + MEASURES), "f"),
        )
        frame, closeup = (
            on_cpu(
                name,
                partial(network_in, trained, name),
                example,
                trained.content,
                *_CODE,
                ranges=trained.under(name + RANGES),
            )
            for name, example in (("frame", image), ("closeup", crops))
        )
        return Compact(frame, closeup, capabilities)

    def __call__(self, frame: Frame, truth: Percept | None = None) -> Percept:
        planes = ray_planes(frame.intrinsics, frame.mount)
        cells = Cells(*(values[0] for values in self._frame(frame.color[None], planes[None])))
        shape, canvas = planes.shape[1:], Canvas(frame.color.shape[:2])
        if len((proposals := propose(cells, shape[1])).boxes):
            self._look_closer(frame.color, planes, proposals, canvas)
        floor = navigable_pixels(
            cells.floor.reshape(shape),
            cells.affordances[:, self._navigate].reshape(shape),
            floor_cells(frame.intrinsics, frame.mount),
            canvas.masks,
        )
        return Percept(
            depth_within(canvas.masks, cells.depth.reshape(shape), canvas.areas),
            canvas.detections,
            canvas.detections.affordances(self.capabilities.affordances)
            | floor * np.uint16(1 << self._navigate),
        )

    def _look_closer(self, color: Array, planes: Array, proposals: Proposals, canvas: Canvas) -> None:
        windows = windows_around(proposals.boxes, len(color))
        changes, logits, quality = self._closeup(*crops_of(color, planes, proposals, windows))
        classes, affordances = np.split(logits, [1 + len(self.capabilities.labels)], axis=1)
        classes, has = softmax(classes, axis=1)[:, 1:], affordances > 0
        has[:, self._navigate] = False
        scores, names = classes * expit(quality)[:, None], np.array(self.capabilities.affordances)
        best = scores.max(axis=1)
        for index in np.argsort(-best, kind="stable")[: np.count_nonzero(best >= MIN_SCORE)]:
            top, left, bottom, right = windows[index].tolist()
            size = right - left, bottom - top
            mask = (
                enlarged(proposals.logits[index], windows[index], size) + cv2.resize(changes[index], size) > 0
            )
            first, *rivals = (
                (self.capabilities.labels[label], float(scores[index, label]))
                for label in np.argsort(-scores[index])[: 1 + _RIVALS]
            )
            canvas.add(
                Detection(*first, frozenset(names[has[index]].tolist()), tuple(rivals)), mask, top, left
            )
