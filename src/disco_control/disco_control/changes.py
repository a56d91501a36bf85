"""What an interaction did, by the pixels that changed, whatever perception makes of them."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from disco_control.sightings import Sighting, sightings_in
from disco_core.geometry import Array
from disco_core.records import Detection, Detections, Observation

_DIFFERENT = 12  # grey levels
_HAND_DEPTH = 0.62  # metres
_LARGEST = 4  # patches that are looked at
_LEAST_AREA = 8


def changed_pixels(before: Observation, after: Observation) -> Array:
    return cv2.absdiff(before.frame.color, after.frame.color).max(axis=2) > _DIFFERENT


class Change(NamedTuple):
    share: float  # of the target's pixels
    aside: float  # how far the middle of the target is from that of the frame; 1 at its edge


def change_to(mask: Array, changed: Array) -> Change:
    middle = np.nonzero(mask)[1].mean() / mask.shape[1]
    return Change(float(changed[mask].mean()), float(abs(2 * middle - 1)))


def appeared(before: Observation, after: Observation, detection: Detection) -> list[Sighting]:
    """The patches that differ, largest first, leaving out what was behind the held thing."""
    was_held = cv2.dilate((~(before.depth > _HAND_DEPTH)).view(np.uint8), np.ones((9, 9))) > 0
    changed = changed_pixels(before, after) & ~was_held
    changed = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3)))
    count, patches, stats, _ = cv2.connectedComponentsWithStats(changed)
    areas = stats[:, cv2.CC_STAT_AREA] * (np.arange(count) > 0)
    areas[patches[-1]] = 0  # the held thing again, if its depth was misjudged
    largest = np.argsort(-areas, kind="stable")[: min(_LARGEST, np.count_nonzero(areas >= _LEAST_AREA))]
    numbers = np.zeros(count, np.uint16)
    numbers[largest] = 1 + np.arange(len(largest))
    return sightings_in(replace(after, detections=Detections((detection,) * len(largest), numbers[patches])))
