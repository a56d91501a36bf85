"""Whether an action worked, told from the frames around it. ALFRED forbids reading the simulator's flag."""

import cv2
import numpy as np

from disco_core.commands import Command, Interact, Touch
from disco_core.geometry import Array

_BLOCK = 3  # pixels averaged, to drown the noise
_DIFFERENT = 5.0  # grey levels
_NOISE_MARGIN = 5.0  # times the typical difference, where frames are noisier than usual
_NOISIEST = 14.0
_MOTION_SHARE = 0.02  # of the blocks
_TOUCH_BLOCKS = 3
_STREAM = (45, 25)  # blocks that running water may cover: down, and across
_STREAM_MARGIN = 7
_HAND = np.s_[50:, 30:70]  # blocks where a held thing shows
_DOOR_SHARE = 0.1  # of its mask


def _blocks(image: Array) -> Array:
    return cv2.resize(image, None, fx=1 / _BLOCK, fy=1 / _BLOCK, interpolation=cv2.INTER_AREA).astype(
        np.float32
    )


def _changed(a: Array, b: Array) -> Array:
    flicker = np.clip(np.median((b[::5, ::5] + 1) / (a[::5, ::5] + 1)), 0.96, 1.04)
    # A saturated pixel does not flicker.
    difference = np.minimum(np.abs(b - a * flicker), np.abs(b - a))
    difference = np.maximum(np.maximum(*difference.T[:2]), difference.T[2]).T
    noise = _NOISE_MARGIN * np.median(difference[::3, ::3])
    return difference > np.clip(noise, _DIFFERENT, _NOISIEST)


def _busiest_patch(changed: Array) -> Array:
    counts = cv2.boxFilter(changed.astype(np.float32), -1, _STREAM[::-1], borderType=cv2.BORDER_CONSTANT)
    counts = cv2.GaussianBlur(counts, (0, 0), 4)  # so that the change lies in the middle of it
    patch = np.zeros(changed.shape, np.uint8)
    patch.flat[counts.argmax()] = 1
    return cv2.dilate(patch, np.ones(_STREAM)) > 0


class OutcomeReader:
    """A motion changes much of the frame; an interaction may change only a few pixels.

    Running water changes every frame, so while a tap is on, its place is left out.
    """

    def __init__(self) -> None:
        self._is_tap_on = False
        self._dry: Array | None = None  # the frame before it was turned on, until the camera moves
        self._stream: Array | None = None  # and the blocks that it changed

    def worked(self, command: Command, before: Array, after: Array) -> bool:
        a, b = _blocks(before), _blocks(after)
        changed = _changed(a, b)
        if not isinstance(command, Interact):
            calm = changed & ~_busiest_patch(changed) if self._is_tap_on else changed
            if has_moved := bool(calm.mean() >= _MOTION_SHARE):
                self._dry = self._stream = None
            return has_moved
        if self._is_tap_on:
            return self._worked_by_water(command, a, b, changed)
        worked = bool(changed.sum() >= _TOUCH_BLOCKS)
        if worked and (command.verb, command.label) == (Touch.TOGGLE_ON, "Faucet"):
            self._is_tap_on, self._dry = True, a
            self._stream = (
                cv2.dilate(
                    (changed & _busiest_patch(changed)).astype(np.uint8), np.ones((_STREAM_MARGIN,) * 2)
                )
                > 0
            )
        return worked

    def _worked_by_water(self, command: Interact, a: Array, b: Array, changed: Array) -> bool:
        if (command.verb, command.label) == (Touch.TOGGLE_OFF, "Faucet"):
            worked = bool(changed.sum() >= _TOUCH_BLOCKS)
            if self._dry is not None and self._stream is not None:
                was_wet, is_wet = ((_changed(self._dry, frame) & self._stream).sum() for frame in (a, b))
                worked = bool(is_wet < 0.8 * was_wet)
            self._is_tap_on = not worked
            return worked
        if self._stream is not None:
            return bool((changed & ~self._stream).sum() >= _TOUCH_BLOCKS)
        # Where the water is, is not known: look only where this verb must show.
        if command.verb in (Touch.PICK_UP, Touch.PUT):
            return bool(changed[_HAND].sum() >= _TOUCH_BLOCKS)
        target = _blocks(command.mask.astype(np.float32)) > 0
        return bool((changed & target).sum() >= max(_DOOR_SHARE * target.sum(), _TOUCH_BLOCKS))
