"""What to say to each version of AI2-THOR."""

from typing import Any

from disco_core.commands import Touch
from disco_sim_bridge.alfred.calls import Call, motion_call, touch_call
from disco_sim_bridge.alfred.episode import Setup
from disco_sim_bridge.alfred.rules import MOVE_STEP, REACH, TILT_STEP, TOUCH_NAMES, Motion
from disco_sim_bridge.thor.requirements import ALFRED_VERSION, NEWER_VERSION

_LOOKS = {Motion.UP: -TILT_STEP, Motion.DOWN: TILT_STEP}
_INITIALIZE = {
    "action": "Initialize",
    "gridSize": MOVE_STEP,
    "cameraY": 0.75,
    **dict.fromkeys(("renderImage", "renderDepthImage", "renderClassImage", "renderObjectImage"), True),
    "visibility_distance": REACH,
    "makeAgentsVisible": False,
}
_LOOK_FLAGS = {
    "tempRenderChange": True,
    "renderImage": True,
    **dict.fromkeys(
        ("renderNormalsImage", "renderClassImage", "renderObjectImage", "renderDepthImage"), False
    ),
}


def restoring(setup: Setup) -> list[Call]:
    """What ALFRED sends after the first Initialize."""
    fields = setup.model_dump(by_alias=True)
    calls = [_INITIALIZE]
    if setup.object_toggles:
        calls.append({"action": "SetObjectToggles", "objectToggles": fields["object_toggles"]})
    for change, force in (("CanBeDirty", True), ("CanBeFilled", False)) * setup.dirty_and_empty:
        calls.append({"action": "SetStateOfAllObjects", "StateChange": change, "forceAction": force})
    calls.append({"action": "SetObjectPoses", "objectPoses": fields["object_poses"]})
    return [*calls, {"action": "TeleportFull", **fields["init_action"]}]


class AlfredDialect:
    """2.1.0, word for word as ALFRED speaks to it."""

    depth_unit = 0.001  # metres
    after_reset: tuple[Call, ...] = (_INITIALIZE,)

    def move(self, motion: Motion, agent: dict[str, Any]) -> Call:
        if motion not in _LOOKS:
            return motion_call(motion)
        # Its own LookUp and LookDown go by 30 degrees.
        yaw, horizon = round(agent["rotation"]["y"], 4), round(agent["cameraHorizon"] + _LOOKS[motion], 3)
        return self.teleport(agent["position"], yaw, horizon) | _LOOK_FLAGS

    def teleport(self, position: dict[str, float], yaw: float, horizon: float) -> Call:
        return {"action": "TeleportFull", **position, "rotation": yaw, "horizon": horizon}

    def touch(self, verb: Touch, target_id: str, held_id: str) -> Call:
        return touch_call(verb, target_id, held_id)

    def forced(self, call: Call) -> Call:
        return call | {"forceAction": True, "forceVisible": True}

    def reachable(self, metadata: dict[str, Any]) -> list[dict[str, float]]:
        return metadata["reachablePositions"]


class NewerDialect(AlfredDialect):
    """5.0.0. It refuses arguments that it does not know, and a forced move would pass through walls."""

    depth_unit = 1.0
    after_reset = ()  # its controller sends Initialize

    def move(self, motion: Motion, agent: dict[str, Any]) -> Call:
        return {"action": motion.value, **({"degrees": TILT_STEP} if motion in _LOOKS else {})}

    def teleport(self, position: dict[str, float], yaw: float, horizon: float) -> Call:
        rotation = {"x": 0, "y": yaw, "z": 0}
        return super().teleport(position, yaw, horizon) | {"rotation": rotation, "standing": True}

    def touch(self, verb: Touch, target_id: str, held_id: str) -> Call:
        call = {"action": TOUCH_NAMES[verb], "objectId": target_id}
        return self.forced(call) if verb in (Touch.PUT, Touch.CLOSE) else call

    def forced(self, call: Call) -> Call:
        return call | {"forceAction": True}

    def reachable(self, metadata: dict[str, Any]) -> list[dict[str, float]]:
        return metadata["actionReturn"]


DIALECTS = {ALFRED_VERSION: AlfredDialect(), NEWER_VERSION: NewerDialect()}
