"""What the close-up network is shown of each proposal."""

from typing import NamedTuple

import cv2
import numpy as np

from disco_core.geometry import Array
from disco_perception.compact.proposals import Proposals
from disco_perception.compact.rays import STRIDE

SIDE = 40  # pixels
MEASURES = 8  # the numbers in `facts` besides classes and affordances


class Crops(NamedTuple):
    color: Array  # [proposal, SIDE, SIDE, 3] uint8
    rough: Array  # [proposal, SIDE, SIDE] logits of the mask
    facts: Array  # the frame network's logits of classes and affordances, and then size and place


def windows_around(boxes: Array, side: int) -> Array:
    """Top, left, bottom and right in pixels: with a margin, at most twice as long as wide, in the image."""
    sizes = (boxes[:, 2:] - boxes[:, :2]) * STRIDE * 1.2 + 14
    sizes = np.minimum(np.maximum(sizes, sizes.max(axis=1, keepdims=True) / 2), side).astype(int)
    corners = np.clip((boxes[:, 2:] + boxes[:, :2]) * STRIDE // 2 - sizes // 2, 0, side - sizes)
    return np.hstack([corners, corners + sizes])


def cut(image: Array, window: Array) -> Array:
    top, left, bottom, right = window
    part = image[top:bottom, left:right]
    return cv2.resize(part, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def enlarged(logits: Array, window: Array, size: tuple[int, int]) -> Array:
    """A window of a mask of cells, at that width and height."""
    top, left, bottom, right = window
    across, down = (right - left) / size[0] / STRIDE, (bottom - top) / size[1] / STRIDE
    matrix = [[across, 0, left / STRIDE + (across - 1) / 2], [0, down, top / STRIDE + (down - 1) / 2]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(logits, np.array(matrix), size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def crops_of(color: Array, planes: Array, proposals: Proposals, windows: Array) -> Crops:
    """There must be a proposal."""
    rows, columns = ((windows[:, :2] + windows[:, 2:]) // (2 * STRIDE)).T
    sizes, depth = np.log((windows[:, 2:] - windows[:, :2]) / SIDE).T, np.log(proposals.depth)
    slope = planes[2, rows, columns]
    measures = [
        *sizes,
        *(sizes + depth),
        depth,
        slope,
        slope * proposals.depth / 2,
        4 * proposals.quality - 2,
    ]
    return Crops(
        np.array([cut(color, window) for window in windows]),
        np.array([enlarged(*pair, (SIDE, SIDE)) for pair in zip(proposals.logits, windows, strict=True)]),
        np.column_stack(
            [np.log(proposals.classes + 2e-3), np.clip(proposals.affordances, -6, 6), *measures]
        ).astype(np.float32),
    )
