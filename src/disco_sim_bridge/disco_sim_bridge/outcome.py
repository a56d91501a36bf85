"""Whether an action worked, told from the frames around it. ALFRED forbids reading the simulator's flag."""

import cv2
import numpy as np

from disco_core.geometry import Array

_BLOCK = 3  # pixels averaged, to drown the noise
_DIFFERENT = 5.0  # grey levels
_MOTION_SHARE = 0.02  # of the blocks
_TOUCH_BLOCKS = 3


def frames_differ(before: Array, after: Array, moved: bool) -> bool:
    """A motion changes much of the frame; an interaction may change only a few pixels."""
    a, b = (
        cv2.resize(frame, None, fx=1 / _BLOCK, fy=1 / _BLOCK, interpolation=cv2.INTER_AREA).astype(np.float32)
        for frame in (before, after)
    )
    flicker = np.clip((b.sum() + 1) / (a.sum() + 1), 0.97, 1.03)
    # A saturated pixel does not flicker.
    difference = np.minimum(np.abs(b - a * flicker), np.abs(b - a))
    blocks = np.count_nonzero(np.maximum(np.maximum(*difference.T[:2]), difference.T[2]) > _DIFFERENT)
    return bool(blocks >= (_MOTION_SHARE * a.size / 3 if moved else _TOUCH_BLOCKS))
