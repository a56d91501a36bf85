"""Colours, textures and light. Palettes overlap, so that a colour never gives a class away."""

import colorsys
import random
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from disco_core.geometry import Array

TEXTURE_SIZE = 128
TEXTURES = (
    "mottle", "speckle", "grain", "planks", "tiles", "stripes", "weave", "veins", "checks", "bricks",
    "diagonals", "dots", "waves",
)  # fmt: skip
UNSEEN_TEXTURES = frozenset(TEXTURES[-3:])
SEEN_VARIANTS = 2

# A material is two colours, then these.
TEXTURE, REPEATS_PER_METRE, GLOSS, GLOW = range(6, 10)

Range = tuple[float, float]
Shade = tuple[Range, Range, Range]  # hue in degrees, saturation, value
_ANY: Shade = ((0, 360), (0.25, 0.9), (0.3, 0.95))
_MUTED: Shade = ((0, 360), (0.1, 0.55), (0.3, 0.85))
_PALE: Shade = ((0, 360), (0.0, 0.22), (0.75, 0.98))
_GREY: Shade = ((180, 260), (0.0, 0.1), (0.4, 0.85))
_DARK: Shade = ((0, 360), (0.0, 0.5), (0.1, 0.3))
_BROWN: Shade = ((15, 38), (0.4, 0.75), (0.3, 0.8))
_RED: Shade = ((-12, 14), (0.7, 0.92), (0.5, 0.9))
_YELLOW: Shade = ((38, 56), (0.55, 0.85), (0.7, 0.95))
_GREEN: Shade = ((70, 130), (0.45, 0.8), (0.35, 0.8))
_CREAM: Shade = ((30, 52), (0.1, 0.38), (0.8, 0.97))
_BLUISH: Shade = ((130, 220), (0.15, 0.45), (0.55, 0.9))

_PLAIN = ("mottle", "speckle")
_PALETTES: dict[str, tuple[tuple[Shade, ...], tuple[str, ...], float]] = {  # shades, textures, gloss
    "any": ((_ANY, _ANY, _PALE, _DARK, _GREY, _BROWN), (*_PLAIN, "mottle", "stripes", "dots"), 0.3),
    "brown": ((_BROWN, _BROWN, _CREAM, _YELLOW), _PLAIN, 0.05),
    "cream": ((_CREAM, _PALE, _BROWN), _PLAIN, 0.1),
    "dark": ((_DARK, _DARK, _GREY, _BROWN), _PLAIN, 0.3),
    "enamel": ((_PALE, _PALE, _GREY, _GREY, _CREAM, _DARK), ("mottle",), 0.5),
    "fabric": ((_MUTED, _ANY, _PALE, _BROWN), ("weave", "mottle", "stripes", "checks", "dots", "waves"), 0.0),
    "floor": ((_BROWN, _GREY, _CREAM, _MUTED), ("planks", "tiles", "checks", "weave", "diagonals"), 0.15),
    "fruit": ((_RED, _RED, _YELLOW, _GREEN), _PLAIN, 0.35),
    "glass": ((_BLUISH, _GREEN, _BROWN, _PALE), ("mottle",), 0.8),
    "green": ((_GREEN, _GREEN, _YELLOW), ("veins", "mottle"), 0.1),
    "joinery": ((_BROWN, _BROWN, _PALE, _MUTED, _DARK), ("grain", "mottle"), 0.15),
    "metal": ((_GREY, _GREY, _PALE, _DARK, _YELLOW, _ANY), ("mottle", "grain"), 0.6),
    "pale": ((_PALE, _PALE, _CREAM, _BLUISH, _MUTED), _PLAIN, 0.3),
    "stone": ((_PALE, _GREY, _DARK, _BROWN, _MUTED), ("speckle", "veins", "tiles", "grain", "waves"), 0.3),
    "wall": ((_PALE, _CREAM, _MUTED), ("mottle", "stripes", "tiles", "bricks", "diagonals", "dots"), 0.0),
    "wood": ((_BROWN, _BROWN, _BROWN, _DARK, _PALE), ("grain", "grain", "planks", "diagonals"), 0.2),
}
_NAMED: dict[str, tuple[Shade, float]] = {  # shade, glow
    "cream": (_CREAM, 0.0),
    "dark": (((0, 360), (0.0, 0.2), (0.06, 0.18)), 0.0),
    "glass": (_BLUISH, 0.0),
    "leaf": (_GREEN, 0.0),
    "lit": (((40, 55), (0.15, 0.45), (1.0, 1.0)), 0.9),
    "metal": (_GREY, 0.0),
    "red": (_RED, 0.0),
    "shade": (((20, 60), (0.0, 0.4), (0.5, 0.72)), 0.0),
    "sky": (((190, 225), (0.1, 0.4), (0.85, 1.0)), 0.9),
    "water": (((195, 210), (0.35, 0.5), (0.95, 1.0)), 0.7),
    "white": (((0, 360), (0.0, 0.06), (0.86, 0.98)), 0.0),
    "wood": (_BROWN, 0.0),
    "yellow": (_YELLOW, 0.0),
}


@cache
def textures() -> Array:
    """[texture, row, column] in 0..1; each repeats seamlessly."""
    rng = np.random.default_rng(0)
    v, u = np.mgrid[:TEXTURE_SIZE, :TEXTURE_SIZE] / TEXTURE_SIZE

    def noise(across: float, down: float) -> Array:
        tiled = np.tile(rng.random((TEXTURE_SIZE, TEXTURE_SIZE), np.float32), (3, 3))
        smooth = cv2.GaussianBlur(tiled, (0, 0), across, sigmaY=down)
        middle = smooth[TEXTURE_SIZE:-TEXTURE_SIZE, TEXTURE_SIZE:-TEXTURE_SIZE]
        return (middle - middle.min()) / np.ptp(middle)

    def joints(position: Array, count: int) -> Array:
        return position * count % 1 < 0.02 * count

    patterns = {
        "mottle": noise(4, 4),
        "speckle": noise(0.9, 0.9),
        "grain": noise(14, 0.9),
        "planks": np.maximum(noise(14, 0.9) * 0.5 + (v * 6 // 1 * 0.37 % 0.3), joints(v, 6)),
        "tiles": joints(u, 3) | joints(v, 3),
        "stripes": u * 6 % 1 < 0.4,
        "weave": (np.sin(u * 32 * np.pi) * np.sin(v * 32 * np.pi) + 1) / 2,
        "veins": np.exp(-np.abs(noise(6, 6) - 0.5) * 18),
        "checks": (u * 4 // 1 + v * 4 // 1) % 2,
        "bricks": joints(v, 8) | joints(u + v * 8 // 1 / 8, 4),
        "diagonals": (np.abs(u * 2 % 1 - 0.5) + v * 2) * 3 % 1 < 0.25,
        "dots": np.hypot(u * 6 % 1 - 0.5, v * 6 % 1 - 0.5) < 0.22,
        "waves": (np.sin(v * 12 * np.pi + 2 * np.sin(u * 6 * np.pi)) + 1) / 2,
    }
    return np.array([0.7 * patterns[name] + 0.3 * noise(3, 3) for name in TEXTURES], np.float32)


def _material(
    rng: random.Random, shade: Shade, texture: str, scale: float, gloss: float, glow: float
) -> Array:
    hue, saturation, value = (rng.uniform(*limits) for limits in shade)
    first = colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)
    contrast = rng.uniform(0.16, 0.34) * (-1 if value > 0.35 else 0.7)
    second = colorsys.hsv_to_rgb((hue + rng.uniform(-10, 10)) / 360 % 1, saturation, value + contrast)
    return np.array([*first, *second, TEXTURES.index(texture), scale, gloss, glow], np.float32)


class Look(dict[str, Array]):
    """One thing's variant and its materials, each drawn from the seed when it is first needed."""

    def __init__(self, model: str, instance: str, palette: str, small: bool, unseen: bool) -> None:
        self.model, self.palette, self.small, self.unseen = model, palette, small, unseen
        self.variant = random.Random(model).randrange(SEEN_VARIANTS + unseen)
        rng = random.Random(f"{model}/{instance}")
        self.tint = rng.uniform(0.88, 1.06) * np.tile([rng.uniform(0.95, 1.05) for _ in range(3)], 2)

    def __missing__(self, name: str) -> Array:
        rng = random.Random(f"{self.model}/{name}")
        scale = rng.uniform(3, 6) if self.small else rng.uniform(0.8, 1.6)
        if name in _NAMED:
            (shade, glow), texture, gloss = _NAMED[name], "mottle", 0.6 if name in ("metal", "glass") else 0.1
        else:
            shades, patterns, gloss = _PALETTES[{"main": self.palette, "trim": "any"}[name]]
            texture = rng.choice([p for p in patterns if self.unseen or p not in UNSEEN_TEXTURES])
            shade, glow = rng.choice(shades), 0.0
        self[name] = _material(rng, shade, texture, scale, gloss, glow)
        self[name][:TEXTURE] *= self.tint
        return self[name]


@dataclass(frozen=True)
class Style:
    """How a room looks."""

    seed: str
    unseen: bool = False  # may use the variants and textures that are kept out of training

    def look(self, model: str, instance: str, palette: str, small: bool) -> Look:
        return Look(f"{self.seed}/{model}", instance, palette, small, self.unseen)

    def light(self, room: Array) -> Array:
        """The ceiling light's position, its colour, its strength, and the ambient level."""
        rng = random.Random(f"{self.seed}/light")
        x, y = (low + (high - low) * rng.uniform(0.3, 0.7) for low, high in room[:, :2].T)
        warmth = rng.uniform(-0.06, 0.14)
        tint = (1 + warmth / 2, 1.0, 1 - warmth)
        return np.array([x, y, 2.35, *tint, rng.uniform(0.45, 0.85), rng.uniform(0.42, 0.66)], np.float32)
