"""THOR's calls, carried out on the embedded simulator. A room that is not restored is a shipped home."""

import math
import os
import re
from pathlib import Path

from disco_core.commands import Touch
from disco_core.geometry import Pose
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.alfred.episode import Setup
from disco_sim_bridge.alfred.room import build_scene
from disco_sim_bridge.alfred.rules import TOUCH_NAMES, Motion
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.world import open_home
from support.unity.describe import describe, ids_of, to_thor

VERBS = {name: verb for verb, name in TOUCH_NAMES.items()}
HOMES = {0: "kitchen", 2: "living_room", 3: "bedroom", 4: "bathroom"}
# 5.0.0 matches a call's arguments against its method's.
NEWER_ARGUMENTS = {
    "TeleportFull": {"x", "y", "z", "rotation", "horizon", "standing", "forceAction"},
    "InitialRandomSpawn": {"randomSeed", "forceVisible", "placeStationary", "numPlacementAttempts"},
    "PutObject": {"objectId", "forceAction", "placeStationary"},
    **{name: {"objectId", "forceAction"} for name in VERBS if name != "PutObject"},
}


class Refused(Exception):
    def __init__(self, message, code=None):
        self.message, self.code = message, code


class Game:
    def __init__(self, is_newer):
        self.is_newer = is_newer
        self.reset({"sceneName": "FloorPlan1_physics"})

    def answer(self, call):
        name, result = call["action"], {"actionReturn": None, "errorCode": None, "errorMessage": ""}
        try:
            if self.is_newer and call.keys() - {"action", *NEWER_ARGUMENTS.get(name, call)}:
                raise Refused(f"{name} called with invalid arguments", "InvalidArgument")
            handler = self.touch if name in VERBS else self.move if name in tuple(Motion) else None
            handler = handler or getattr(
                self, re.sub("(?<=.)([A-Z])", r"_\1", name).lower().replace("pass", "wait"), None
            )
            if not handler:
                raise Refused(f"Invalid action: {name}", "InvalidAction")
            result["actionReturn"] = handler(call)
        except Refused as refusal:
            result |= {"errorMessage": refusal.message, "errorCode": refusal.code}
        if name == "GetReachablePositions" and not self.is_newer:
            result |= {"reachablePositions": result["actionReturn"], "actionReturn": None}
        metadata, images = describe(self.simulator, self.is_dirty, self.flags, self.is_newer)
        result |= {
            "lastAction": name,
            "lastActionSuccess": not result["errorMessage"],
            "sceneName": self.scene,
        }
        return metadata | result, images

    def is_dirty(self, thor_id):
        return self.was_soiled and thor_id not in self.cleaned

    def wait(self, call):
        pass

    change_quality = wait

    def get_scenes_in_build(self, call):
        return [f"FloorPlan{100 * kind + n}_physics" for kind in HOMES for n in range(1, 31)]

    def reset(self, call):
        self.scene, self.flags, self.toggles, self.poses = call["sceneName"], {}, [], None
        self.room, self.was_soiled, self.cleaned = int(re.search(r"\d+", self.scene)[0]), False, set()
        self.initial_random_spawn({"randomSeed": 0})

    def initial_random_spawn(self, call):
        self.simulator = open_home(Engine(), HOMES[self.room // 100], call["randomSeed"])

    def initialize(self, call):
        if call.get("fieldOfView", 90 if self.is_newer else 60) != 60 or call.get("gridSize") != 0.25:
            raise Refused("the stand-in has only ALFRED's camera and steps", "InvalidAction")
        self.flags = call
        return {"cameraNearPlane": 0.1, "cameraFarPlane": 20.0} if self.is_newer else None

    def set_object_toggles(self, call):
        self.toggles = call["objectToggles"]

    def set_state_of_all_objects(self, call):
        self.was_soiled |= call["StateChange"] == "CanBeDirty" and call["forceAction"]

    def set_object_poses(self, call):
        self.poses = call["objectPoses"]

    def clean_object(self, call):
        self.cleaned.add(call["objectId"])

    def get_reachable_positions(self, call):
        places, is_free = self.simulator.floor
        return [to_thor(x, y, 0.901) for x, y in places[is_free]]

    def teleport_full(self, call):
        simulator, yaw, pitch = self.simulator, round(call["rotation"]["y"]) % 360, round(call["horizon"])
        if self.is_newer and ("standing" not in call or not -30 <= call["horizon"] <= 60):
            raise Refused("TeleportFull needs `standing`, and a horizon in [-30:60]", "MissingArguments")
        pose = Pose(call["z"], -call["x"]).turned(-math.radians(yaw))
        if self.poses is not None:  # the room is built around where the episode starts
            start = call | {"rotation": yaw, "horizon": pitch}
            setup = Setup(
                scene_num=self.room,
                random_seed=0,
                init_action=start,
                object_toggles=self.toggles,
                object_poses=self.poses,
            )
            layout = Alfred(Path(os.environ["STAND_IN_ALFRED"])).layout(self.room)
            self.simulator, self.poses = EmbeddedSimulator(build_scene(setup, layout)), None
        elif call.get("tempRenderChange"):  # ALFRED's look
            self._check(simulator.move(Motion.DOWN if pitch > simulator.pitch else Motion.UP))
        elif call.get("forceAction") or simulator.has_room(pose, pitch):
            simulator.teleport(pose, pitch)
        else:
            raise Refused("the held object would collide")

    def move(self, call):
        motion = Motion(call["action"])
        if self.is_newer and motion == Motion.AHEAD and call.get("forceAction"):
            return self.simulator.teleport(self.simulator.pose.moved(0.25), self.simulator.pitch)
        is_look = motion in (Motion.UP, Motion.DOWN)
        for _ in range(2 if is_look and not (self.is_newer and call.get("degrees") == 15) else 1):
            self._check(self.simulator.move(motion))
        return None

    def touch(self, call):
        verb, ids, simulator = VERBS[call["action"]], ids_of(self.simulator), self.simulator
        target = call["receptacleObjectId" if verb == Touch.PUT and not self.is_newer else "objectId"]
        if target not in ids:
            raise Refused("Object ID appears to be invalid.")
        is_forced = call.get("forceAction" if self.is_newer else "forceVisible")
        if is_forced and simulator.touch_problem(verb, ids.index(target)) == "it is out of sight or reach":
            simulator.apply(verb, ids.index(target))
            simulator.wait()
        else:
            self._check(simulator.touch(verb, ids.index(target)))

    @staticmethod
    def _check(problem):
        if problem:
            raise Refused(problem)
