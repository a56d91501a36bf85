"""The calls that ALFRED makes of AI2-THOR 2.1.0. A leaderboard file is a list of them."""

from typing import Any

from disco_core.commands import Touch
from disco_sim_bridge.alfred.rules import TOUCH_NAMES, Motion

Call = dict[str, Any]

_FLAGS: dict[Touch, Call] = {
    Touch.OPEN: {"moveMagnitude": 1.0},
    Touch.CLOSE: {"forceAction": True},
    Touch.PUT: {"forceAction": True, "placeStationary": True},
}


def motion_call(motion: Motion) -> Call:
    return {"action": motion.value, "forceAction": True}


def touch_call(verb: Touch, target_id: str, held_id: str) -> Call:
    ids = (
        {"objectId": held_id, "receptacleObjectId": target_id}
        if verb == Touch.PUT
        else {"objectId": target_id}
    )
    return {"action": TOUCH_NAMES[verb], **ids, **_FLAGS.get(verb, {})}
