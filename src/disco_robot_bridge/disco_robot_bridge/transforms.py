"""The TF tree over the last few seconds, without tf2, which has no wheel."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from disco_core.geometry import Array, Transform
from disco_core.records import stamp_of

SECOND = 10**9
JUMP = SECOND  # a stamp this far before the last means that the clock has gone back
_KEPT = 10 * SECOND
_DRIFTING = "odom"  # localisation corrects it only now and then, so its last correction stands


class NoTransform(Exception):
    """The message names the frames."""


def frame_of(message: Any) -> str:
    return message.header.frame_id.lstrip("/")


@dataclass
class Link:
    parent: str
    is_static: bool
    stamps: list[int] = field(default_factory=list)
    poses: list[Array] = field(default_factory=list)  # translation, then rotation

    def add(self, stamp: int, pose: Array) -> None:
        if self.is_static or (self.stamps and stamp < self.stamps[-1] - JUMP):
            self.stamps, self.poses = [], []
        index = bisect_left(self.stamps, stamp)
        self.stamps.insert(index, stamp)
        self.poses.insert(index, pose)
        stale = max(bisect_left(self.stamps, self.stamps[-1] - _KEPT) - 1, 0)
        del self.stamps[:stale], self.poses[:stale]

    def at(self, stamp: int, hold: float) -> Array | None:
        """Outside its samples, the nearest holds for `hold` nanoseconds."""
        if not self.stamps:
            return None
        after = bisect_left(self.stamps, stamp)
        if after in (0, len(self.stamps)):
            end = -bool(after)
            return self.poses[end] if self.is_static or abs(self.stamps[end] - stamp) <= hold else None
        (first, last), (start, stop) = self.poses[after - 1 : after + 1], self.stamps[after - 1 : after + 1]
        if first[3:] @ last[3:] < 0:  # the same rotation, by the shorter way
            last = last * (1, 1, 1, -1, -1, -1, -1)
        return first + (last - first) * (stamp - start) / (stop - start)


def numbers_of(t: Any, q: Any) -> Array | None:
    """A translation and a rotation, unless they are unusable."""
    pose = np.array([t.x, t.y, t.z, q.x, q.y, q.z, q.w])
    return pose if np.isfinite(pose).all() and pose[3:].any() else None


def matrix_of(pose: Array) -> Array:
    return Transform(tuple(pose[:3]), tuple(pose[3:] / np.linalg.norm(pose[3:]))).matrix


class Transforms:
    def __init__(self) -> None:
        self._links: dict[str, Link] = {}  # by child

    def add(self, transforms: Iterable[Any], is_static: bool) -> None:
        for it in transforms:
            pose, child = (
                numbers_of(it.transform.translation, it.transform.rotation),
                it.child_frame_id.lstrip("/"),
            )
            if pose is None:
                continue
            link = self._links.get(child)
            if not link or (link.parent, link.is_static) != (frame_of(it), is_static):
                link = self._links[child] = Link(frame_of(it), is_static)
            link.add(stamp_of(it), pose)

    def forget_motion(self) -> None:
        """Keeps the shape of the tree, and what is static."""
        for link in self._links.values():
            if not link.is_static:
                link.stamps, link.poses = [], []

    def lineage(self, frame: str) -> list[str]:
        """It, its parent, and so on to the root."""
        frames = [frame]
        while (link := self._links.get(frames[-1])) and link.parent not in frames:
            frames.append(link.parent)
        return frames

    def lookup(self, parent: str, child: str, stamp: int, hold: float = 0) -> Array:
        """The child in the parent at that stamp, 4 x 4. They may be any two frames of one tree."""
        up, down = self.lineage(child), self.lineage(parent)
        if not (shared := next((frame for frame in up if frame in down), "")):
            raise NoTransform(f"TF does not join {child!r} to {parent!r}")

        def in_shared(frames: list[str]) -> Array:
            matrix = np.eye(4)
            for frame in frames[: frames.index(shared)]:
                link = self._links[frame]
                if (pose := link.at(stamp, np.inf if hold and frame.endswith(_DRIFTING) else hold)) is None:
                    raise NoTransform(f"TF has no {link.parent!r} to {frame!r} at the image's stamp")
                matrix = matrix_of(pose) @ matrix
            return matrix

        return np.linalg.inv(in_shared(down)) @ in_shared(up)
