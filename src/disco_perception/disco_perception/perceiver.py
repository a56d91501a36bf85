"""A frame to a percept and its semantic points."""

import numpy as np
from numba import njit

from disco_core.geometry import Array
from disco_core.records import POINT, Detections, Frame, Percept, SemanticPoints
from disco_perception.held import without_held
from disco_perception.models import Model

MAX_DEPTH = 10.0  # metres


@njit(cache=True)
def _project(
    points: Array,
    color: Array,
    depth: Array,
    masks: Array,
    labels: Array,
    affordances: Array,
    camera: Array,
    k: Array,
) -> int:
    xs = (np.arange(depth.shape[1]) - k[2]) / k[0]
    count = 0
    for row in range(depth.shape[0]):
        y = (row - k[3]) / k[1]
        ax, ay, az = (
            camera[0, 1] * y + camera[0, 2],
            camera[1, 1] * y + camera[1, 2],
            camera[2, 1] * y + camera[2, 2],
        )
        for column in range(depth.shape[1]):
            z = depth[row, column]
            if 0 < z < MAX_DEPTH:
                point, pixel = points[count], color[row, column]
                point.x = (camera[0, 0] * xs[column] + ax) * z + camera[0, 3]
                point.y = (camera[1, 0] * xs[column] + ay) * z + camera[1, 3]
                point.z = (camera[2, 0] * xs[column] + az) * z + camera[2, 3]
                point.rgb = pixel[0] << 16 | pixel[1] << 8 | pixel[2]
                point.label, point.affordances = labels[masks[row, column]], affordances[row, column]
                count += 1
    return count


def _nothing(shape: tuple[int, ...]) -> Percept:
    blank = np.zeros(shape, np.uint16)
    return Percept(np.full(shape, np.nan, np.float32), Detections((), blank), blank)


class Perceiver:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._numbers = {label: number for number, label in enumerate(model.capabilities.labels, 1)}

    def perceive(self, frame: Frame, truth: Percept | None = None) -> tuple[Percept, SemanticPoints]:
        is_known = self.model.capabilities.knows(frame.body.pitch)
        percept = (
            without_held(self.model(frame, truth), frame) if is_known else _nothing(frame.color.shape[:2])
        )
        labels = np.array([0, *(self._numbers[item.label] for item in percept.detections.items)], np.uint16)
        points = np.empty(percept.depth.size, POINT)
        count = _project(
            points,
            frame.color,
            percept.depth,
            percept.detections.masks,
            labels,
            percept.affordances,
            frame.camera,
            np.array(frame.intrinsics[2:]),
        )
        return percept, SemanticPoints(frame.stamp, points[:count])
