"""Text on images."""

from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from disco_core.geometry import Array
from disco_viz.colors import BACKGROUND, Color

_font = cache(ImageFont.load_default)


@lru_cache(1024)
def _lettered(text: str, color: Color, size: int) -> Array:
    font = _font(size)
    image = Image.new("RGB", (int(font.getlength(text)) + 4, round(1.25 * size)), BACKGROUND)
    ImageDraw.Draw(image).text((2, 0), text, color, font)
    return np.asarray(image)


def write(image: Array, text: str, left: int, top: int, color: Color, size: int) -> None:
    letters, window = _lettered(text, color, size), image[top:, left:]
    height, width = np.minimum(letters.shape, window.shape)[:2]
    window[:height, :width] = letters[:height, :width]


@lru_cache(256)
def wrapped(text: str, width: int, size: int) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and _font(size).getlength(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


class Tags:
    """Names on an image. One that would cover an earlier one is left out."""

    def __init__(self, image: Array) -> None:
        self._image, self._taken = image, np.zeros(image.shape[:2], bool)

    def keep_clear(self, x: int, y: int, radius: int) -> None:
        self._taken[max(y - radius, 0) : y + radius, max(x - radius, 0) : x + radius] = True

    def add(self, text: str, x: float, y: float, color: Color, size: int = 12) -> None:
        height, width = _lettered(text, color, size).shape[:2]
        left = max(min(round(x - width / 2), self._image.shape[1] - width), 0)
        top = max(min(round(y - height / 2), self._image.shape[0] - height), 0)
        if not (taken := self._taken[top : top + height, left : left + width]).any():
            taken[:] = True
            write(self._image, text, left, top, color, size)
