"""The fine policy's expert, which searches the simulator for where an interaction works."""

import heapq
import math
from collections import defaultdict

import numpy as np

from disco_control.fine.actions import HORIZON, MOTIONS, TILTS, Action, after
from disco_control.routes import State
from disco_core.commands import Touch
from disco_core.geometry import Array, Pose
from disco_lab.collection.staging import lattice_cell
from disco_sim_bridge.alfred.rules import INTRINSICS, PITCHES, REACH, camera_at
from disco_sim_bridge.simulator import Stage

# A pose that only just works would be cloned as one that often does not.
SURE_REACH = REACH - 0.15
DOOR_REACH = 1.05  # metres, so that the inside is in reach as well
_ENOUGH = 400  # pixels in reach; of a smaller thing, half of what shows
_LEAST = 12

Stance = tuple[State, int]  # on the stage's floor, with the index of a pitch


def visible_points(stage: Stage, index: int) -> tuple[Array, bool]:
    """Of one object, and whether it meets the edge of the frame."""
    rows, columns = np.divmod(np.flatnonzero(stage.view.instances == index + 1), INTRINSICS.width)
    is_cut = bool(np.isin([rows, columns], (0, INTRINSICS.width - 1)).any())
    return INTRINSICS.unproject(rows, columns, stage.view.depth[rows, columns], stage.view.camera), is_cut


class FineExpert:
    """For the stance that the stage is in, which it leaves behind as it searches."""

    def __init__(self, stage: Stage, targets: list[int]) -> None:
        self.stage, (self.places, self.is_free) = stage, stage.floor
        self.start = State(*lattice_cell(self.places, stage.pose)), PITCHES.index(stage.pitch)
        shown = {index: visible_points(stage, index)[0] for index in targets}
        self._points = {index: points[:: 1 + len(points) // 40] for index, points in shown.items()}
        self._standing = self.start

    def _pose(self, stance: Stance) -> tuple[Pose, int]:
        (i, j, heading), tilt = stance
        return Pose(*self.places[i, j].tolist()).turned(heading * math.pi / 2), PITCHES[tilt]

    def _can_stand(self, stance: Stance) -> bool:
        (i, j, _), tilt = stance
        return (
            0 <= i < len(self.is_free)
            and 0 <= j < self.is_free.shape[1]
            and 0 <= tilt < len(PITCHES)
            and self.is_free[i, j]
        )

    def _nearest_in_frame(self, stance: Stance, index: int) -> float:
        """Of what showed at the start. It spares drawing the frames that cannot work."""
        (pose, pitch), points = self._pose(stance), self._points[index]
        _, _, depths = INTRINSICS.project(points, camera_at(pose, pitch))
        return float(np.linalg.norm(points[depths > 0, :2] - pose[:2], axis=1).min(initial=np.inf))

    def _works(self, stance: Stance, index: int, reach: float) -> bool:
        stage, thing = self.stage, self.stage.objects[index]
        if stance != self._standing:
            self._standing = stance
            stage.teleport(*self._pose(stance))
        points, is_cut = visible_points(stage, index)
        within = int((np.linalg.norm(points[:, :2] - stage.pose[:2], axis=1) <= reach).sum())
        if within < max(_LEAST, _ENOUGH if is_cut else min(_ENOUGH, len(points) / 2)):
            return False
        return thing.is_open or not thing.encloses or not stage.touch_problem(Touch.OPEN, index)

    def best_actions(self, index: int) -> set[Action]:
        """Each first action of a shortest way that keeps it in view. Empty if none is within the horizon."""
        reach = DOOR_REACH if self.stage.objects[index].encloses else SURE_REACH
        queue, costs = [(0, 0, self.start)], {self.start: 0}
        firsts: dict[Stance, set[Action]] = defaultdict(set, {self.start: {Action.INTERACT}})
        best, least = set[Action](), math.inf
        while queue and queue[0][0] <= least:
            cost, actions, stance = heapq.heappop(queue)
            if cost > costs[stance] or (nearest := self._nearest_in_frame(stance, index)) == math.inf:
                continue
            if cost and not self.stage.has_room(*self._pose(stance)):
                continue
            if nearest <= reach + 0.03 and self._works(stance, index, reach):
                best, least = best | firsts[stance], cost
            for action in (*MOTIONS, *TILTS) if actions < HORIZON and not best else ():
                beyond, total = after(*stance, action), cost + len(MOTIONS.get(action, [action]))
                if not self._can_stand(beyond):
                    continue
                if total < costs.get(beyond, math.inf):
                    costs[beyond], firsts[beyond] = total, set()
                    heapq.heappush(queue, (total, actions + 1, beyond))
                if total == costs[beyond]:
                    firsts[beyond] |= firsts[stance] if cost else {action}
        return best
