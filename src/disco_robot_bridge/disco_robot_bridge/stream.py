"""Pairs depth and colour images with each other, and with where the cameras were. It never blocks."""

import math
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from disco_core.geometry import Array, DepthView, Pose, Transform
from disco_core.records import BodyState, Frame, Outcome, stamp_of
from disco_robot_bridge.config import SLACK
from disco_robot_bridge.images import BadFrame, color_of, depth_of
from disco_robot_bridge.registration import Lens, pinhole, registered, upright
from disco_robot_bridge.transforms import JUMP, SECOND, NoTransform, Transforms, frame_of

_WAITING = 30  # images of each kind, for their partners and their transforms
_WAITING_LIVE = 10
_HOLD = SECOND // 20  # for which a pose stands, when no later one has come
_FLOOR_FRAME = "base_footprint"


@dataclass(frozen=True)
class Shot:
    """Its images are decoded only on request, so a shot costs nothing to skip. Both may raise BadFrame."""

    stamp: int
    depth_message: Any
    depth_info: Any
    depth_camera: Array  # the optical frame over the floor of the map, 4 x 4
    color_message: Any
    color_info: Any
    color_camera: Array

    def depth_view(self, scale: float) -> DepthView:
        depth, intrinsics = pinhole(depth_of(self.depth_message, scale), Lens.of(self.depth_info))
        return DepthView(cv2.medianBlur(depth, 3), intrinsics, self.depth_camera)  # without lone outliers

    def frame(self, view: DepthView, base: Pose | None = None) -> Frame:
        """With no `base`, one is imagined under the camera."""
        color, k, camera = upright(
            *pinhole(color_of(self.color_message), Lens.of(self.color_info)), self.color_camera
        )
        depth = registered(view.depth, view.intrinsics, np.linalg.inv(camera) @ view.camera, k)
        base = base or Pose(*camera[:2, 3].tolist())
        on_base = np.linalg.inv(base.matrix) @ camera
        mount = Transform(tuple(on_base[:3, 3]), tuple(Rotation.from_matrix(on_base[:3, :3]).as_quat()))
        body = BodyState(Outcome.NO_ACTION, "", self.pitch)
        return Frame(self.stamp, color, k, Transform.of_pose(base), mount, body, depth)

    @property
    def pitch(self) -> float:
        return float(-np.arcsin(np.clip(self.color_camera[2, 2], -1, 1)))


@dataclass
class Pace:
    """Lets a shot through when the camera has moved or turned enough, or enough time has passed."""

    metres: float = 0.4
    radians: float = 0.3
    seconds: float = math.inf
    count: int = 0
    _last: Shot | None = None

    def is_due(self, shot: Shot) -> bool:
        if not self._last:
            return True
        before, now = self._last.depth_camera, shot.depth_camera
        return bool(
            np.linalg.norm(now[:3, 3] - before[:3, 3]) >= self.metres
            or now[:3, 2] @ before[:3, 2] <= np.cos(self.radians)
            or abs(shot.stamp - self._last.stamp) >= self.seconds * SECOND
        )

    def done(self, shot: Shot) -> None:
        self._last, self.count = shot, self.count + 1


class RgbdStream:
    def __init__(
        self, transforms: Transforms, map_frame: str, slack: float = SLACK, floor: float | None = None
    ) -> None:
        """`floor` is its height in the map frame; by default that of `base_footprint`, or else 0."""
        self.transforms, self.map_frame, self.slack, self.floor = transforms, map_frame, slack, floor
        self.color_info: Any = None
        self.depth_info: Any = None
        self.dropped = Counter[str]()  # depth images, by the reason
        self._colors, self._depths = deque[Any](maxlen=2 * _WAITING), deque[Any]()

    def add_color(self, message: Any) -> None:
        if self._colors and stamp_of(message) < stamp_of(self._colors[-1]) - JUMP:
            self._colors.clear()
        self._colors.append(message)

    def add_depth(self, message: Any) -> None:
        if self._depths and stamp_of(message) < stamp_of(self._depths[-1]) - JUMP:
            self.dropped["the clock went back"] += len(self._depths)
            self._depths.clear()
        self._depths.append(message)

    def shots(self, is_over: bool = False) -> Iterator[Shot]:
        """Those that are complete, oldest first. Call it after adding anything."""
        while self._depths:
            waited = stamp_of(self._depths[-1]) - stamp_of(self._depths[0])
            is_last_chance = is_over or len(self._depths) > _WAITING or waited > 2 * SECOND
            try:
                shot = self._shot(self._depths[0], is_last_chance, _HOLD * is_last_chance)
            except (BadFrame, NoTransform) as error:
                if not is_last_chance:
                    return
                self.dropped[str(error)] += 1
                self._depths.popleft()
            else:
                self._depths.popleft()
                yield shot

    def newest(self) -> Shot | None:
        """For a live camera: the latest that is complete. It drops older ones, and raises if all wait."""
        while len(self._depths) > _WAITING_LIVE:
            self._depths.popleft()
        for index in reversed(range(len(self._depths))):
            try:
                shot = self._shot(self._depths[index], is_last_chance=True, hold=1)
            except (BadFrame, NoTransform):
                if not index:
                    raise
            else:
                for _ in range(index + 1):
                    self._depths.popleft()
                return shot
        return None

    def _shot(self, depth: Any, is_last_chance: bool, hold: int) -> Shot:
        stamp = stamp_of(depth)
        color = min(self._colors, key=lambda it: abs(stamp_of(it) - stamp), default=None)
        is_nearest = color and (is_last_chance or stamp_of(self._colors[-1]) >= stamp)
        if not is_nearest or abs(stamp_of(color) - stamp) > self.slack * SECOND:
            raise BadFrame(f"no colour image is within {self.slack} s of the depth; allow more slack")
        if self.color_info is None:
            raise BadFrame("the colour images have no CameraInfo")
        if self.depth_info is None and frame_of(depth) != frame_of(color):
            raise BadFrame(
                f"the depth is in {frame_of(depth)!r}, not the colour's frame, and has no CameraInfo"
            )
        cameras = [
            self.transforms.lookup(self.map_frame, frame_of(it), stamp_of(it), hold) for it in (depth, color)
        ]
        floor = self._floor_height(stamp, hold)
        for camera in cameras:
            camera[2, 3] -= floor
        return Shot(
            stamp, depth, self.depth_info or self.color_info, cameras[0], color, self.color_info, cameras[1]
        )

    def _floor_height(self, stamp: int, hold: float) -> float:
        tree = self.transforms
        if self.floor is None and tree.lineage(_FLOOR_FRAME)[-1] == tree.lineage(self.map_frame)[-1]:
            return float(tree.lookup(self.map_frame, _FLOOR_FRAME, stamp, hold)[2, 3])
        return self.floor or 0.0
