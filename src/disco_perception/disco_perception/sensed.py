"""The shipped masks with a sensor's depth, for the test robot, whose images are the simulator's."""

from dataclasses import replace

import cv2
import numpy as np

from disco_core.geometry import Array, Intrinsics
from disco_core.records import Frame, Percept
from disco_perception.models import Model

_SIDE = 300  # pixels, as the networks were trained


class WithSensorDepth:
    def __init__(self, model: Model) -> None:
        self._model, self.capabilities = model, model.capabilities

    def __call__(self, frame: Frame, truth: Percept | None = None) -> Percept:
        assert frame.depth is not None
        size = frame.intrinsics[:2]
        k = frame.intrinsics.resized(*(round(side * _SIDE / max(size)) for side in size))
        top, left = (_SIDE - k.height) // 2, (_SIDE - k.width) // 2
        margins = top, _SIDE - k.height - top, left, _SIDE - k.width - left
        small = cv2.resize(frame.color, k[:2], interpolation=cv2.INTER_AREA)
        square = Intrinsics(_SIDE, _SIDE, k.fx, k.fy, k.cx + left, k.cy + top)
        color = cv2.copyMakeBorder(small, *margins, cv2.BORDER_REFLECT)
        seen = self._model(replace(frame, color=color, intrinsics=square), None)

        def restored(image: Array) -> Array:
            inside = image[top : top + k.height, left : left + k.width]
            return cv2.resize(inside, size, interpolation=cv2.INTER_NEAREST_EXACT)

        return Percept(
            np.where(frame.depth > 0, frame.depth, np.float32("nan")),
            replace(seen.detections, masks=restored(seen.detections.masks)),
            restored(seen.affordances),
        )
