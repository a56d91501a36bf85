"""The room that a door or a drawer needs in order to open."""

from dataclasses import replace

from disco_core.geometry import Array
from disco_sim_bridge.alfred.rules import BODY_RADIUS
from disco_sim_bridge.embedded.collide import between, clearances
from disco_sim_bridge.embedded.scene import BODY_HEIGHTS
from disco_sim_bridge.embedded.thing import Thing

_PLAY = 0.04  # metres; experts also open cabinets whose door, as we hang it, would just brush them


def room_left(thing: Thing, position: Array) -> float:
    """Between it, once open, and a body that stands at `position` (x, y)."""
    prisms = between(replace(thing, is_open=True).solids["prism"], *BODY_HEIGHTS)
    return float(clearances(prisms, position[None])[0]) - BODY_RADIUS


def would_hit(thing: Thing, position: Array) -> bool:
    """Its swing does not count: ALFRED's experts open doors 1 m wide from 0.3 m away."""
    return thing.encloses and room_left(thing, position) < -_PLAY
