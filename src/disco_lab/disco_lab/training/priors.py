"""`disco train priors`: counts where things are in ALFRED's train rooms."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from disco_control.priors import ELSEWHERE, FLOOR, HIGH, PART, PLACES, Priors
from disco_core.geometry import Array
from disco_core.vocabulary import CLASSES, PARENTS
from disco_core.weights import save_weights
from disco_sim_bridge.alfred.dataset import Alfred, EpisodeId, sample
from disco_sim_bridge.embedded.thing import Thing
from disco_sim_bridge.world import simulator_for

_KINDS = {0: 0, 2: 1, 3: 2, 4: 3}  # a room's hundreds: kitchen, living room, bedroom, bathroom
_ASKED_FOR = 3.0  # the weight of a task's own object against the others in its scene
_TOUCHING = 0.15  # metres


def _place_of(thing: Thing, furniture: Sequence[Thing]) -> str:
    for holder in thing.ancestors():
        if holder.category in PARENTS:
            return holder.category
    if thing.box[0, 2] < _TOUCHING:
        return FLOOR if "portable" in thing.traits else ELSEWHERE
    foot = np.append(thing.centre[:2], thing.box[0, 2])
    for holder in furniture:
        top = np.append(np.clip(foot[:2], *holder.box[:, :2]), holder.box[1, 2])
        if holder is not thing and not holder.encloses and np.linalg.norm(top - foot) < _TOUCHING:
            return holder.category
    return ELSEWHERE


class _Tally:
    def __init__(self) -> None:
        self.there, self.could_be = np.zeros((2, len(CLASSES), len(PLACES)))
        self.boxes: dict[int, list[Array]] = defaultdict(list)
        self.rooms: list[list[Array]] = [[] for _ in _KINDS]

    def add(self, things: Sequence[Thing], room: int, target: str) -> None:
        by_class = defaultdict(list)
        for thing in things:
            if thing.category in CLASSES:
                by_class[thing.category].append(thing)
        furniture = [thing for thing in things if thing.category in PARENTS]
        self.rooms[_KINDS[room // 100]].append(np.isin(CLASSES, list(by_class)))
        has_place = np.isin(PLACES, [*by_class, FLOOR, ELSEWHERE])
        for label, alike in by_class.items():
            row, weight = CLASSES.index(label), _ASKED_FOR if label == target else 1.0
            self.could_be[row] += weight * has_place
            for thing in alike:
                self.there[row, PLACES.index(_place_of(thing, furniture))] += weight / len(alike)
                if not any(holder.encloses for holder in thing.ancestors()):
                    self.boxes[row].append(np.append(np.sort(thing.size)[1:], thing.centre[2]))

    def priors(self) -> Priors:
        measures = [np.array(self.boxes[row] or [np.array([0.2, 0.2, 0])]) for row in range(len(CLASSES))]
        return Priors(
            places=(self.there + 0.01) / (self.could_be + 2),
            high=np.array([((it[:, 2] > HIGH).sum() + 1) / (len(it) + 20) for it in measures]),
            extent=np.array([np.median(np.sqrt(it[:, 0] * it[:, 1])) for it in measures]),
            rooms=np.array([np.mean(kind or [np.zeros(len(CLASSES))], axis=0) for kind in self.rooms]).T,
        )


def train_priors(
    alfred: Alfred, per_room: int, out: Path, on_progress: Callable[[float], None]
) -> dict[str, Any]:
    """Writes the tables to `out` and returns their card."""
    by_room = defaultdict(list)
    for path in alfred.trajectory_paths("train"):
        by_room[EpisodeId(path, 0).room].append(path)
    paths, tally = [path for room in by_room.values() for path in sample(room, per_room, 0)], _Tally()
    for done, path in enumerate(paths, 1):
        trajectory = alfred.trajectory(path)
        things = simulator_for(alfred, trajectory).objects
        tally.add(things, trajectory.scene.scene_num, trajectory.parameters.object_target)
        on_progress(done / len(paths))
    card = {
        "command": f"disco train priors --alfred DIR --per-room {per_room}",
        "data": f"{len(paths)} scenes in {len(by_room)} of ALFRED's train rooms",
        "body": "any",
    }
    tables = {name: np.ascontiguousarray(it, np.float32) for name, it in asdict(tally.priors()).items()}
    save_weights(out, PART, tables, card)
    return card
