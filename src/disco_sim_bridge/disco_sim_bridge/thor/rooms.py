"""The names of iTHOR's rooms."""

import re

from disco_core.errors import BadInput, known_name

_FIRST_ROOMS = {"kitchen": 1, "living_room": 201, "bedroom": 301, "bathroom": 401}


def thor_room(home: str) -> int:
    if not (number := re.fullmatch(r"(?:floor ?plan ?)?(\d{1,9})(?:_physics)?", home.strip().lower())):
        return _FIRST_ROOMS[known_name(home, _FIRST_ROOMS, "AI2-THOR room (FloorPlanN, or a kind of room)")]
    if not any(0 <= int(number[1]) - first < 30 for first in _FIRST_ROOMS.values()):
        rooms = "FloorPlan1 to 30, 201 to 230, 301 to 330 and 401 to 430"
        raise BadInput(f"AI2-THOR has no room {home}; it has {rooms}")
    return int(number[1])
