"""Leaves the held object out, or it would be mapped as an obstacle wherever the robot goes."""

import numpy as np

from disco_core.geometry import Array
from disco_core.records import Detections, Frame, Percept
from disco_core.vocabulary import Affordance

IN_HAND = 0.7  # metres from the camera, at most
_LOAD_MARGIN = 0.07  # what lies this near the held object's box is carried with it


def without_held(percept: Percept, frame: Frame) -> Percept:
    if not frame.body.held:
        return percept
    items, masks = percept.detections.items, percept.detections.masks
    rows, columns = np.nonzero((percept.depth < IN_HAND + 0.2) & (masks > 0))
    numbers = masks[rows, columns]
    boxes: dict[int, Array] = {}
    for number in np.flatnonzero(np.bincount(numbers)).tolist():
        if Affordance.PICK_UP in items[number - 1].affordances or items[number - 1].label == frame.body.held:
            r, c = rows[numbers == number][::7], columns[numbers == number][::7]
            points = frame.intrinsics.unproject(r, c, percept.depth[r, c], np.eye(4))
            boxes[number] = np.array([points.min(axis=0), points.max(axis=0)])
    # The nearest, whatever its class: a mask can pick up something other than what it was meant for.
    held = min(boxes.values(), key=lambda box: box[:, 2].mean(), default=None)
    if held is None or held[0, 2] > IN_HAND:
        return percept
    kept = np.ones(len(items) + 1, bool)
    for number, box in boxes.items():
        kept[number] = not ((box[0] < held[1] + _LOAD_MARGIN) & (box[1] > held[0] - _LOAD_MARGIN)).all()
    renumbered = ((np.cumsum(kept) - 1) * kept).astype(np.uint16)
    visible = kept.take(masks)
    return Percept(
        np.where(visible, percept.depth, np.float32("nan")),
        Detections(
            tuple(item for item, keep in zip(items, kept[1:], strict=True) if keep), renumbered.take(masks)
        ),
        percept.affordances * visible,
    )
