"""One scene of a running AI2-THOR, behind the same interface as the embedded simulator."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from disco_core.commands import Touch
from disco_core.errors import SimulatorDied
from disco_core.geometry import CELL, Array, Pose
from disco_core.vocabulary import LAMPS
from disco_sim_bridge.alfred.calls import Call
from disco_sim_bridge.alfred.episode import Setup
from disco_sim_bridge.alfred.rules import Motion, camera_at
from disco_sim_bridge.engines import THOR
from disco_sim_bridge.simulator import View
from disco_sim_bridge.thor.dialects import DIALECTS, restoring
from disco_sim_bridge.thor.objects import Objects, ThorObject
from disco_sim_bridge.thor.unity import Unity

_MARGIN = 2  # cells of the lattice beyond the reachable ones


class ThorSimulator:
    name = THOR

    def __init__(self, unity: Unity, room: int, setup: Setup | None = None, seed: int = 0) -> None:
        """With no `setup`, the room is as it ships with its lamps off, and a nonzero `seed` moves things."""
        self._unity, self._dialect = unity, DIALECTS[unity.version]
        self.version: int | str = unity.version
        spawn = {"action": "InitialRandomSpawn", "randomSeed": seed % 2**31, "placeStationary": True}
        event = unity.reset(room)
        for call in (*self._dialect.after_reset, *(restoring(setup) if setup else [spawn] * bool(seed))):
            event = unity.step(call)
        self.objects = Objects()  # only now, since placing things gives them new ids
        self._take(event)
        if not setup:
            self._make_ready()

    def _make_ready(self) -> None:
        """Steps at an angle would be snapped to THOR's grid, and a lamp that is on cannot be switched on."""
        if abs(askew := math.remainder(self.pose.yaw, math.pi / 2)) > 0.01:
            self.teleport(self.pose.turned(-askew), self.pitch)
        for index, thing in enumerate(self.objects):
            if thing.category in LAMPS and thing.is_on:
                self.apply(Touch.TOGGLE_OFF, index)

    def _take(self, event: Any) -> str:
        if event.instance_segmentation_frame is None or event.depth_frame is None:
            raise SimulatorDied(f"AI2-THOR sent no instance or depth image; use a build of {self.version}")
        self._event, self._agent = event, event.metadata["agent"]
        self.objects.update(event.metadata["objects"])
        self.pose = Pose(self._agent["position"]["z"], -self._agent["position"]["x"])
        self.pose = self.pose.turned(-math.radians(round(self._agent["rotation"]["y"], 2)))
        self.pitch: int = round(math.remainder(self._agent["cameraHorizon"], 360))
        self.__dict__.pop("view", None)
        return (
            "" if event.metadata["lastActionSuccess"] else event.metadata["errorMessage"] or "it was refused"
        )

    def _send(self, call: Call) -> str:
        return self._take(self._unity.step(call))

    def _touch_call(self, verb: Touch, index: int) -> Call:
        return self._dialect.touch(verb, self.objects[index].id, self.held.id if self.held else "")

    @property
    def held(self) -> ThorObject | None:
        inventory = self._event.metadata["inventoryObjects"]
        return self.objects[self.objects.index_of[inventory[0]["objectId"]]] if inventory else None

    @cached_property
    def view(self) -> View:
        return View(
            np.ascontiguousarray(self._event.frame),
            np.ascontiguousarray(self._event.depth_frame * np.float32(self._dialect.depth_unit)),
            self.objects.instances(self._event),
            camera_at(self.pose, self.pitch),
        )

    def move(self, motion: Motion) -> str:
        return self._send(self._dialect.move(motion, self._agent))

    def touch(self, verb: Touch, index: int) -> str:
        self.__dict__.pop("floor", None)
        return self._send(self._touch_call(verb, index))

    def rinse(self, basin: int) -> None:
        self._send({"action": "Pass"})
        for thing in [self.objects[index] for index in self.contents(basin)]:
            if thing.entry["dirtyable"] and thing.entry["isDirty"]:
                self._send({"action": "CleanObject", "objectId": thing.id})

    def wait(self) -> None:
        """ALFRED takes no new frame then."""

    def is_visible(self, index: int) -> bool:
        return bool(self.objects[index].entry["visible"])

    def contents(self, index: int) -> list[int]:
        ids, index_of = self.objects[index].entry["receptacleObjectIds"] or (), self.objects.index_of
        return [index_of[thor_id] for thor_id in ids if thor_id in index_of]

    @cached_property
    def floor(self) -> tuple[Array, Array]:
        found = self._dialect.reachable(self._unity.step({"action": "GetReachablePositions"}).metadata)
        here = np.array(self.pose[:2])
        cells = np.rint(
            (np.array([here, *((at["z"], -at["x"]) for at in found or ())]) - here) / CELL
        ).astype(int)
        first, end = cells.min(axis=0) - _MARGIN, cells.max(axis=0) + _MARGIN + 1
        is_free = np.zeros(end - first, bool)
        is_free[tuple((cells - first).T)] = True
        return here + CELL * np.moveaxis(np.mgrid[first[0] : end[0], first[1] : end[1]], 0, -1), is_free

    def _teleport_call(self, pose: Pose, pitch: int) -> Call:
        position = {"x": -float(pose.y), "y": self._agent["position"]["y"], "z": float(pose.x)}
        return self._dialect.teleport(position, round(-math.degrees(pose.yaw), 3) % 360, int(pitch))

    def teleport(self, pose: Pose, pitch: int) -> None:
        self._send(self._teleport_call(pose, pitch) | {"forceAction": True})

    def apply(self, verb: Touch, index: int) -> None:
        self.__dict__.pop("floor", None)
        if self.held or verb != Touch.PUT:
            self._send(self._dialect.forced(self._touch_call(verb, index)))

    def vary(self, rng: np.random.Generator) -> None:
        """AI2-THOR's rooms are learned as they are."""

    def touch_problem(self, verb: Touch, index: int) -> str:
        """THOR cannot be asked, so a door is tried and shut again; the rest need only be in reach."""
        if not self.is_visible(index):
            return "it is out of sight or reach"
        if verb != Touch.OPEN:
            return ""
        if not (problem := self._send(self._touch_call(verb, index))):
            self._send(self._dialect.forced(self._touch_call(Touch.CLOSE, index)))
        return problem

    def has_room(self, pose: Pose, pitch: int) -> bool:
        if not self.held:
            return True
        stance = self.pose, self.pitch
        problem = self._send(self._teleport_call(pose, pitch))
        self.teleport(*stance)
        return not problem

    def is_shut_away(self, index: int) -> bool:
        shut = (number for number, it in enumerate(self.objects) if it.encloses and not it.is_open)
        return any(index in self.contents(number) for number in shut)
