"""One colour for each class, in every output and every run."""

import colorsys
import zlib
from functools import cache

from disco_core.vocabulary import CLASSES

Color = tuple[int, int, int]
BACKGROUND, FLOOR, OBSTACLE = (24, 26, 32), (74, 78, 88), (42, 45, 54)
TEXT, FAINT = (240, 240, 240), (150, 155, 165)
ROBOT, TRAIL, PATH, TARGET, HEAT, GUESS = (
    (255, 255, 255),
    (130, 170, 255),
    (70, 235, 120),
    (255, 60, 60),
    (255, 130, 0),
    (255, 230, 60),
)
PREDICTED = 255, 70, 255
_GOLDEN = 0.618034  # of the circle of hues: neighbours in the alphabet end up far apart


@cache
def color_of(label: str) -> Color:
    number = CLASSES.index(label) if label in CLASSES else zlib.crc32(label.encode())
    red, green, blue = colorsys.hsv_to_rgb(number * _GOLDEN % 1, (0.45, 0.7, 0.3)[number % 3], 0.92)
    return round(255 * red), round(255 * green), round(255 * blue)
