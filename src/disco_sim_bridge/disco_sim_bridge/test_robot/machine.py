"""The test robot's body in a home: wheels, a tilting RGB-D camera and an arm, each with its errors."""

import math

import numpy as np

from disco_core.commands import Touch
from disco_core.geometry import Array, Intrinsics, Pose, Transform
from disco_sim_bridge.alfred.referee import Referee, select
from disco_sim_bridge.embedded.collide import between, clearances
from disco_sim_bridge.embedded.placement import Placement
from disco_sim_bridge.embedded.scene import BODY_HEIGHTS, Scene
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_sim_bridge.embedded.thing import Thing

RADIUS, HEIGHT, CAMERA_HEIGHT = 0.18, 1.4, 1.3  # metres
CAMERA = Intrinsics(640, 480, 554.0, 554.0, 319.5, 239.5)
TILT_RANGE = (-0.5, 1.2)
_ACCELERATIONS = np.array([1.0, 3.0])  # metres and radians, a second squared
_TILT_RATE = 1.5
_COMMAND_LIFE = 0.5  # seconds, as on a Stretch
_ODOMETRY_BIAS, _ODOMETRY_NOISE = (0.01, 0.005), 0.005  # the deviations of its scales, and after one unit
_DEPTH_NOISE = 0.001, 0.0025  # metres, and metres for each square metre of depth
_DEPTH_RANGE = 0.25, 8.0
_HOLES, _STRAYS = 0.03, 0.002  # shares of the pixels
_AIM = 0.2  # metres by which the arm's point may miss
_BRUSH = 0.003  # metres: where one contact ends


class Machine(EmbeddedSimulator):
    intrinsics = CAMERA

    def __init__(self, scene: Scene, seed: int) -> None:
        super().__init__(scene)
        self._rng = rng = np.random.default_rng(seed)
        self.pose = self.pose.turned(rng.uniform(-math.pi, math.pi))  # no one starts square to the walls
        self.referee = Referee(self)
        self.odometry, self.velocity = Pose(), np.zeros(2)
        self.tilt = self.tilt_goal = math.radians(scene.start_pitch)
        self.contacts, self._is_touching = 0, False
        self._command, self._command_age = np.zeros(2), 0.0
        self._scales = 1 + rng.normal(0, _ODOMETRY_BIAS)
        # A frame takes a slice of these at a random offset, since fresh noise would cost more than drawing.
        shape = 2 * CAMERA.height, 2 * CAMERA.width
        self._noise = rng.standard_normal(shape, np.float32)
        holes = np.kron(rng.random((shape[0] // 8, shape[1] // 8)) < _HOLES, np.ones((8, 8), bool))
        self._flaws = np.where(rng.random(shape) < _STRAYS, rng.uniform(0.2, 2, shape), ~holes).astype("f")

    @property
    def mount(self) -> Transform:
        return Transform.of_camera(CAMERA_HEIGHT, self.tilt)

    def _camera(self) -> Array:
        return self.pose.matrix @ self.mount.matrix

    def _grip(self, held: Thing) -> Placement:
        """Stowed behind the camera's mast."""
        return np.array([*self.pose.moved(-0.2)[:2], 0.8]), held.rotation

    def command(self, ahead: float, turn: float) -> None:
        self._command, self._command_age = np.nan_to_num([ahead, turn], posinf=0, neginf=0), 0.0

    def advance(self, seconds: float) -> None:
        self._command_age += seconds
        wanted = self._command * (self._command_age < _COMMAND_LIFE)
        self.velocity += np.clip(wanted - self.velocity, -_ACCELERATIONS * seconds, _ACCELERATIONS * seconds)
        self.tilt += float(np.clip(self.tilt_goal - self.tilt, -_TILT_RATE * seconds, _TILT_RATE * seconds))
        motion = self.velocity * seconds
        if motion[0] and self._would_touch(self.pose.moved(motion[0])):
            motion[0] = self.velocity[0] = 0
        self.pose = self.pose.moved(motion[0]).turned(motion[1])
        felt = motion * self._scales + self._rng.normal(0, _ODOMETRY_NOISE * np.sqrt(np.abs(motion)))
        self.odometry = self.odometry.moved(felt[0]).turned(felt[1])
        self.wait()

    def _would_touch(self, pose: Pose) -> bool:
        solids = between(self.scene.obstacles, BODY_HEIGHTS[0], HEIGHT)
        gap = clearances(solids, np.array([pose[:2]]))[0] - RADIUS
        self.contacts += gap < 0 and not self._is_touching
        self._is_touching = gap < _BRUSH * self._is_touching
        return bool(gap < 0)

    def sensed_depth(self) -> Array:
        """Millimetres, and 0 where unknown."""
        top, left = self._rng.integers(CAMERA.height), self._rng.integers(CAMERA.width)
        window, true = np.s_[top : top + CAMERA.height, left : left + CAMERA.width], self.view.depth
        depth = (
            true + self._noise[window] * (_DEPTH_NOISE[0] + _DEPTH_NOISE[1] * true * true)
        ) * self._flaws[window]
        return (depth * ((true > _DEPTH_RANGE[0]) & (true < _DEPTH_RANGE[1])) * 1000).astype(np.uint16)

    def manipulate(self, verb: Touch, point: Array, mask: Array) -> str:
        """The point is in the base's frame. Gives why it failed."""
        if mask.shape != self.view.depth.shape:
            return "the mask is not the size of the image"
        if (index := select(self, mask)) is not None:
            place = (self.pose.matrix @ np.append(point, 1))[:3]
            if np.linalg.norm(np.clip(place, *self.objects[index].box) - place) > _AIM:
                return "the point is not on the thing"
        return self.referee.touch(verb, index)

    def obstruct(self, distance: float) -> None:
        """A bin appears that far ahead."""
        model = next((it for it in self.objects if it.category == "GarbageCan"), self.objects[0])
        centre = np.array([*self.pose.moved(distance)[:2], 0.3])
        size = np.array([0.3, 0.3, 0.6])
        self.scene.things.append(Thing("GarbageCan|new", "GarbageCan", centre, np.eye(3), size, model.look))
        self.scene.changed()
