"""One trajectory's panoramas and directions, for `disco collect directions`."""

from collections import defaultdict
from typing import Any

import numpy as np

from disco_core.geometry import Array, Pose
from disco_core.records import Frame, Percept
from disco_core.tasks import Verb
from disco_lab.collection.staging import lattice_cell
from disco_lab.collection.views import Shard
from disco_lab.evaluation.expert import Aim
from disco_lab.goals.segments import (
    Segment,
    at_each_segment,
    relative,
    segments_of,
    stances,
    take_panorama,
)
from disco_lab.goals.templates import Direction, Templates
from disco_perception.held import without_held
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_sim_bridge.oracle import true_detections
from disco_sim_bridge.world import simulator_for
from disco_task.goals.panorama import Panorama
from disco_task.goals.words import VERBS

_SIDE = 100  # pixels; a panorama samples no more
_WITH_SIX_VIEWS = 0.15
_FROM_NEARBY = 0.2  # of the interactions get a panorama of their own; all have the one before the walk


def _true_panorama(simulator: EmbeddedSimulator, has_legs: bool) -> tuple[Panorama, Array]:
    """And for each cell, n + 1 where the nth object is."""
    objects = [0]

    def perceive(frame: Frame) -> Percept:
        view = simulator.view
        percept = without_held(Percept(view.depth, true_detections(simulator), view.instances), frame)
        numbers = np.zeros(len(percept.detections.items) + 1, int)
        numbers[percept.detections.masks] = view.instances
        objects.extend(numbers[1:])
        return percept

    panorama = take_panorama(simulator, stances(simulator, has_legs), perceive)
    return panorama, np.array(objects, np.uint16)[panorama.owners]


def _people(segment: Segment, pose: Pose, aim: Aim) -> list[Direction]:
    target = aim(segment.target_id) if segment.target_id else -1
    if target is None:
        return []
    return [
        Direction(text, segment.verb, relative(pose, segment.end), target + 1) for text in segment.sentences
    ]


def take_directions(alfred: Alfred, path: str, seed: int) -> Shard:
    rng, trajectory = np.random.default_rng(seed), alfred.trajectory(path)
    simulator = simulator_for(alfred, trajectory)
    simulator.intrinsics = simulator.intrinsics.resized(_SIDE, _SIDE)
    (places, is_free), aim, segments = (
        simulator.floor,
        Aim(simulator),
        segments_of(trajectory, simulator.pose),
    )
    rows: dict[str, list[Any]] = defaultdict(list)
    for segment in at_each_segment(simulator, trajectory.steps, segments, aim):
        if segment.verb != Verb.GO_TO and rng.random() > _FROM_NEARBY:
            continue
        pose, after = simulator.pose, segments.get(segment.number + 1)
        panorama, objects = _true_panorama(simulator, rng.random() < _WITH_SIX_VIEWS)
        people, labels = _people(segment, pose, aim), panorama.labels
        if segment.verb == Verb.GO_TO and after and after.verb != Verb.GO_TO:
            people += _people(after, pose, aim)
        floor = (places[is_free] - pose[:2]) @ pose.matrix[:2, :2]
        for index, it in enumerate(people + Templates(labels, objects, panorama.points, floor, rng).draw()):
            fields = {
                **it._asdict(),
                "verb": VERBS.index(it.verb),
                "panorama": len(rows["labels"]),
                "is_written": index >= len(people),
            }
            for name, value in fields.items():
                rows[name].append(value)
        walk = lattice_cell(places, pose), lattice_cell(places, segment.end)
        for name, value in {
            "labels": labels,
            "ranges": panorama.ranges.astype("f2"),
            "objects": objects,
            "walk": walk,
        }.items():
            rows[name].append(value)
    return {"floor": is_free, **{name: np.array(values) for name, values in rows.items()}}
