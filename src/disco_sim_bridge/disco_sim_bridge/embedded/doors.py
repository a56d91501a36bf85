"""The room that a door or a drawer needs in order to open."""

import numpy as np

from disco_core.geometry import Array
from disco_sim_bridge.embedded.containers import leaf_width, slide
from disco_sim_bridge.embedded.scene import BODY_HEIGHTS, BODY_RADIUS
from disco_sim_bridge.embedded.thing import Thing

_SWING = np.linspace(0, np.pi / 2, 10)[:, None, None]
_ALONG = np.linspace(0, 1, 8)[None, :, None]


def would_hit(thing: Thing, position: Array) -> bool:
    """Whether opening or closing it sweeps through a body that stands at `position` (x, y)."""
    if not thing.encloses or thing.box[0, 2] >= BODY_HEIGHTS[1]:
        return False
    body = thing.local(np.array([*position, thing.centre[2]]))[:2]
    half = thing.size[:2] / 2
    if "slides" in thing.traits:
        beyond = np.abs(body - (slide(thing.size), 0)) - half
        return bool(np.linalg.norm(np.maximum(beyond, 0)) < BODY_RADIUS)
    width = leaf_width(thing.category, thing.size, thing.hinge)
    for side in thing.hinge.value:
        direction = np.concatenate([np.sin(_SWING), -side * np.cos(_SWING)], axis=-1)
        swept = (half[0] - 0.03, side * half[1]) + direction * _ALONG * width
        if np.linalg.norm(swept - body, axis=-1).min() < BODY_RADIUS:
            return True
    return False
