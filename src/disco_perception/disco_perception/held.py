"""Leaves the held object out, or it would be mapped as an obstacle wherever the robot goes."""

import cv2
import numpy as np

from disco_core.geometry import Array
from disco_core.records import Detections, Frame, Percept
from disco_core.vocabulary import Affordance

IN_HAND = 0.7  # metres from the camera, at most
_AT_HAND = 0.55  # nearer than this, what has no class is taken to be held
_LOAD_MARGIN = 0.07  # what lies this near the held object's box is carried with it


def _in_hand(percept: Percept, frame: Frame) -> Array:
    """For each mask's number, whether it is the held thing or its load."""
    items, masks = percept.detections.items, percept.detections.masks
    rows, columns = np.nonzero((percept.depth[::2, ::2] < IN_HAND + 0.2) & (masks[::2, ::2] > 0))
    numbers, is_held = masks[2 * rows, 2 * columns], np.zeros(len(items) + 1, bool)
    boxes: dict[int, Array] = {}
    for number in np.flatnonzero(np.bincount(numbers)).tolist():
        if Affordance.PICK_UP in items[number - 1].affordances or items[number - 1].label == frame.body.held:
            r, c = 2 * rows[numbers == number][::3], 2 * columns[numbers == number][::3]
            points = frame.intrinsics.unproject(r, c, percept.depth[r, c], np.eye(4))
            boxes[number] = np.quantile(points, [0.02, 0.98], axis=0)
    # The nearest, whatever its class: a mask can pick up something other than what it was meant for.
    held = min(boxes.values(), key=lambda box: box[:, 2].mean(), default=None)
    if held is not None and held[0, 2] <= IN_HAND:
        for number, box in boxes.items():
            is_held[number] = ((box[0] < held[1] + _LOAD_MARGIN) & (box[1] > held[0] - _LOAD_MARGIN)).all()
    if is_held.any():
        # A part of it may be taken for another of its class, and given the depth of what lies behind.
        around = cv2.dilate(is_held.take(masks[::3, ::3]).view(np.uint8), np.ones((5, 5))) > 0
        for number in np.unique(masks[::3, ::3][around]).tolist():
            item = items[number - 1]
            is_held[number] |= number > 0 and item.label == frame.body.held and item.score < 1
    return is_held


def without_held(percept: Percept, frame: Frame) -> Percept:
    if not frame.body.held or frame.depth is not None:  # a robot's bridge blanks its own body and load
        return percept
    items, masks, kept = percept.detections.items, percept.detections.masks, ~_in_hand(percept, frame)
    # A network may miss the held thing, or part of it, and blurs its edge into what lies behind.
    is_hidden = ~kept.take(masks) | ((masks == 0) & (percept.depth < _AT_HAND))
    is_hidden |= (cv2.dilate(is_hidden.view(np.uint8), np.ones((7, 7))) > 0) & (masks == 0)
    renumbered = ((np.cumsum(kept) - 1) * kept).astype(np.uint16)
    areas = np.bincount(masks[::3, ::3].ravel(), minlength=len(kept)) * ~kept
    return Percept(
        np.where(is_hidden, np.float32("nan"), percept.depth),
        Detections(
            tuple(item for item, keep in zip(items, kept[1:], strict=True) if keep),
            renumbered.take(masks),
            items[areas.argmax() - 1] if areas.any() else None,
        ),
        percept.affordances * ~is_hidden,
    )
