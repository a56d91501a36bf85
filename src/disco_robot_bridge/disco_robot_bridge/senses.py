"""The robot's inputs as they arrive: where it is, what it last saw, and what has fallen silent."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from disco_core.findings import Finding, Level
from disco_core.geometry import OBSTACLE_SAMPLES, Array, DepthView, Pose, floor_tolerance
from disco_core.records import MAP_FRAME, Frame, stamp_of
from disco_robot_bridge.config import RobotConfig
from disco_robot_bridge.images import BadFrame
from disco_robot_bridge.stream import RgbdStream, Shot
from disco_robot_bridge.transforms import (
    SECOND,
    Link,
    NoTransform,
    Transforms,
    frame_of,
    matrix_of,
    numbers_of,
)

DEPTH, ODOMETRY = "depth", "odometry"
_SETTLING = 1.5  # seconds in which localisation must show itself, if there is any
_ASIDE = 0.35  # radians by which the camera may face away from the way ahead
_LEAST_KNOWN = 0.1  # of the depth's pixels, or the camera is blind


def _without_body(view: DepthView, base: Pose, radius: float) -> tuple[DepthView, Array]:
    """Blanks the robot's own arm and load. Also gives the points of the rest."""
    points, depth = view.points(), view.depth.copy()
    is_own = (np.hypot(*(points[:, :2] - base[:2]).T) < radius) & (points[:, 2] > floor_tolerance(1.0))
    depth[depth != 0] *= ~is_own
    return view._replace(depth=depth), points[~is_own]


@dataclass(frozen=True)
class Sight:
    shot: Shot
    view: DepthView
    thinned: DepthView  # for obstacles
    points: Array  # of that, in the map
    base: Pose  # in the map
    drift: Array  # the odometry's frame in the map, 4 x 4

    @property
    def is_blind(self) -> bool:
        return len(self.points) < _LEAST_KNOWN * self.thinned.depth.size

    def frame(self, radius: float) -> Frame:
        return self.shot.frame(_without_body(self.view, self.base, radius)[0], self.base)


class Senses:
    def __init__(self, config: RobotConfig, clock: Callable[[], float]) -> None:
        """The clock gives real seconds."""
        self.config, self.clock = config, clock
        self.stream = RgbdStream(Transforms(), config.map_frame, config.slack, config.floor or None)
        self.sight: Sight | None = None
        self.pose, self.pose_stamp = Pose(), 0  # by the latest odometry
        self.speed = self.turn_rate = 0.0
        self.odom_frame = self.base_frame = ""
        self.color_fault = ""  # colour is decoded only for the frames that are sent on
        self._odometry = Link("", is_static=False)  # TF may come from a filter, and so differ from it
        self._heard: dict[str, float] = {}
        self._started, self._trouble, self._is_new = math.inf, "", False

    def hear(self, name: str) -> None:
        self._heard[name] = self.clock()

    def silence(self, name: str) -> float:
        return self.clock() - self._heard.get(name, -math.inf)

    def add_color(self, message: Any) -> None:
        self.stream.add_color(message)
        self._arrived(self.config.color)

    def add_depth(self, message: Any) -> None:
        self.stream.add_depth(message)
        self._arrived(self.config.depth)

    def add_tf(self, message: Any, is_static: bool = False) -> None:
        self.stream.transforms.add(message.transforms, is_static)
        self._is_new = True

    def add_odometry(self, message: Any) -> None:
        pose = numbers_of(message.pose.pose.position, message.pose.pose.orientation)
        if pose is None or stamp_of(message) == self.pose_stamp:  # a driver that repeats itself has hung
            return
        self.pose, self.pose_stamp = Pose.of(matrix_of(pose)), stamp_of(message)
        self.speed, self.turn_rate = message.twist.twist.linear.x, message.twist.twist.angular.z
        self.odom_frame, self.base_frame = (
            frame_of(message),
            message.child_frame_id.lstrip("/") or "base_link",
        )
        self._odometry.add(self.pose_stamp, pose)
        self._started = min(self._started, self.clock())
        self._arrived(ODOMETRY)

    def _arrived(self, name: str) -> None:
        self.hear(name)
        self._is_new = True

    def look(self) -> Sight | None:
        """A new one, if one has become complete."""
        stream, self._is_new, is_new = self.stream, False, self._is_new
        if not (is_new and self.odom_frame):
            return None
        if not stream.map_frame:
            if MAP_FRAME in stream.transforms.lineage(self.base_frame):
                stream.map_frame = MAP_FRAME
            elif self.clock() - self._started > _SETTLING:
                stream.map_frame = self.odom_frame
            else:
                return None
        try:
            if not (shot := stream.newest()):
                return None
            self.sight = self._sight(shot)
        except (BadFrame, NoTransform) as error:
            self._trouble = str(error)
            return None
        self._trouble = ""
        self.hear(DEPTH)
        return self.sight

    def _sight(self, shot: Shot) -> Sight:
        if self.sight and shot.stamp == self.sight.shot.stamp:
            raise BadFrame("the depth images all bear one stamp; restart the camera's driver")
        lag, limit = (self.pose_stamp - shot.stamp) / SECOND, self.config.timeout
        if lag > limit or (wheels := self._odometry.at(shot.stamp, limit * SECOND)) is None:
            raise BadFrame(
                f"the depth's stamps are over {limit} s from the odometry's; check clocks and network"
            )
        base = Pose.of(self.stream.transforms.lookup(self.stream.map_frame, self.base_frame, shot.stamp, 1))
        view = shot.depth_view(self.config.depth_scale)
        thinned, points = _without_body(view.thinned(OBSTACLE_SAMPLES), base, self.config.radius)
        drift = base.matrix @ np.linalg.inv(Pose.of(matrix_of(wheels)).matrix)
        return Sight(shot, view, thinned, points, base, drift)

    def fault(self, name: str) -> str:
        """What to say of an input, or a node, that is silent."""
        config = self.config
        if name == DEPTH:
            silent = [it for it in (config.depth, config.color) if self.silence(it) > config.timeout]
            return self.fault(silent[0]) if silent else self._trouble or "no depth could be placed yet"
        source = {ODOMETRY: config.odom}.get(name, name if name.startswith("/") else f"the {name} node")
        return f"{source} has fallen silent" if name in self._heard else f"nothing has come from {source}"

    @property
    def view_fault(self) -> str:
        """Why the way ahead cannot be watched."""
        assert self.sight
        ahead = self.sight.view.camera[:3, 2]
        if abs(ahead[2]) < 0.98 and abs(self.sight.base.turn_to(math.atan2(*ahead[1::-1]))) > _ASIDE:
            return "the camera does not face the way that the base drives; turn the head forwards"
        return "the depth has hardly a valid pixel; is the camera covered?" * self.sight.is_blind

    def examine(self) -> Iterator[Finding]:
        config = self.config
        for title, name in (("colour", config.color), ("depth", config.depth), ("odometry", ODOMETRY)):
            yield Finding.of(title, self.fault(name) * (self.silence(name) > 2 * config.timeout))
        lacks_info = self.stream.color_info is None
        yield Finding.of("camera info", f"nothing has come from {config.info_topics[0]}" * lacks_info)
        if not self.sight or self.silence(DEPTH) > 2 * config.timeout:
            yield Finding.of("frames", self._trouble or "none can be made without the inputs above")
            return
        height, pitch = self.sight.view.camera[2, 3], math.degrees(self.sight.shot.pitch)
        place = f"in {self.stream.map_frame}, from {height:.2f} m up and {pitch:.0f} degrees down"
        yield Finding.of("frames", self.color_fault, place)
        yield Finding.of("view", self.view_fault or self._floor_fault(self.sight), level=Level.WARN)

    def _floor_fault(self, sight: Sight) -> str:
        if self.config.tilt_joint:
            return ""
        ranges = np.hypot(*(sight.points[:, :2] - sight.base[:2]).T)
        nearest = ranges[np.abs(sight.points[:, 2]) < floor_tolerance(ranges)].min(initial=np.inf)
        if nearest == np.inf:
            return "no floor is in view; if that lasts, check the camera's TF and the floor's height"
        hint = f"no floor nearer than {nearest:.1f} m is in view; vouch for that much with start_clearance"
        return hint * bool(nearest > max(self.config.start_clearance, self.config.radius) + 0.05)
