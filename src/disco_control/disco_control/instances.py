"""The memory of individual things, built from detections that carry no ids and are sometimes wrong."""

import cv2
import numpy as np
from numba import njit

from disco_control.instance import Instance, in_plain_view
from disco_control.sightings import Sighting, blurred, sightings_in
from disco_core.geometry import Array
from disco_core.records import Observation
from disco_core.vocabulary import Affordance

SLACK = 0.03  # metres by which boxes are grown before they are compared
DRAWER_TRAVEL = 0.36
PHANTOM = 0.08  # the certainty below which a thing is forgotten
_INSIDE = 0.55  # metres behind the front of a container
_SAME = 0.3  # of the smaller box
_RENAMED = 0.35  # of both boxes, for a sighting of another class to be the same thing
_NOTICED_WITHIN = 2.0  # metres; farther off, a miss says nothing


@njit(cache=True)
def overlaps(boxes: Array, other: Array) -> tuple[Array, Array]:
    """The volume that each slackened box shares with the other, over the smaller's and over their union's."""
    shared, first, second = np.ones(len(boxes)), np.ones(len(boxes)), 1.0
    for axis in range(3):
        lows, highs = boxes[:, 0, axis], boxes[:, 1, axis]
        shared *= np.maximum(
            np.minimum(highs, other[1, axis]) - np.maximum(lows, other[0, axis]) + 2 * SLACK, 0
        )
        first *= highs - lows + 2 * SLACK
        second *= other[1, axis] - other[0, axis] + 2 * SLACK
    return shared / np.minimum(first, second), shared / (first + second - shared)


def _changed(before: Observation, after: Observation) -> Array:
    """The pixels that differ, leaving out those that were behind the held thing."""
    return (cv2.absdiff(before.frame.color, after.frame.color).max(axis=2) > 12) & ~np.isnan(before.depth)


def _looks_put_down(load: Instance, sighting: Sighting, changed: Array) -> float:
    """What has just appeared is the load, whatever class it is taken for."""
    if sighting.detection.score == 1 or Affordance.PICK_UP not in sighting.detection.affordances:
        return 0.0
    share = float(changed[sighting.mask].mean())
    return 10 * share if share > 0.35 else 0.002 * (sighting.detection.label != load.label)


class Instances:
    def __init__(self) -> None:
        self.all: list[Instance] = []
        self.in_view: dict[Instance, Sighting] = {}
        self.opened: Instance | None = None
        self.is_fallible = False  # whether perception has ever been less than sure
        self._count = 0

    def of(self, *labels: str) -> list[Instance]:
        return [instance for instance in self.all if instance.label in labels]

    def forget(self, instance: Instance) -> None:
        if instance in self.all:
            self.all.remove(instance)
        self.in_view.pop(instance, None)

    def hold_open(self, container: Instance, heading: Array) -> None:
        """`heading` is the way that the robot faces it."""
        ahead = np.append(heading, 0)
        front = container.box.copy()
        front[:, ahead != 0] = container.box[int(ahead.sum() < 0), ahead != 0]
        corners = np.concatenate([container.box, front + ahead * _INSIDE, front - ahead * DRAWER_TRAVEL])
        container.open_extent, self.opened = np.array([corners.min(axis=0), corners.max(axis=0)]), container

    def put_down(self, instance: Instance, receptacle: Instance) -> None:
        """It takes the identity of the first new thing like it that is seen there."""
        region = receptacle.open_extent if receptacle.open_extent is not None else receptacle.box
        instance.box = instance.bounds = region + np.array([[-0.1, -0.1, -0.1], [0.1, 0.1, 0.3]])
        instance.points, instance.viewpoints, instance.is_located = (
            receptacle.points,
            receptacle.viewpoints[:],
            False,
        )
        instance.inside = receptacle if receptacle is self.opened else receptacle.inside
        self.all.append(instance)

    def observe(self, observation: Observation, before_put: Observation | None = None) -> None:
        """`before_put` is the observation before, if something has just been put down."""
        self.is_fallible |= any(item.score < 1 for item in observation.detections.items)
        changed = _changed(before_put, observation) if before_put else None
        sightings, eye = sightings_in(observation), observation.frame.camera[:3, 3]
        known = [it for it in self.all if it.inside in (None, self.opened) or not it.is_located]
        boxes = np.array([it.bounds if it.open_extent is None else it.open_extent for it in known]).reshape(
            -1, 2, 3
        )
        pairs = []
        for sighting in sightings:
            within, union = overlaps(boxes, blurred(sighting.box, eye))
            for index in np.flatnonzero(within > 0.1).tolist():
                score = self._likeness(known[index], sighting, within[index], union[index])
                if changed is not None and known[index] is self.all[-1]:
                    score += _looks_put_down(known[index], sighting, changed)
                if score:
                    pairs.append((-score, known[index].id, sighting.number, known[index], sighting))
        self.in_view = {}
        taken = set()
        for *_, instance, sighting in sorted(pairs):
            if instance not in self.in_view and sighting.number not in taken:
                self.in_view[instance] = sighting
                taken.add(sighting.number)
        for sighting in sightings:
            if sighting.number not in taken:
                self.in_view[self._new(sighting)] = sighting
        for instance, sighting in self.in_view.items():
            instance.seen(sighting, observation)
        self._doubt_the_missing(known, boxes, observation)
        for instance in known:
            # What has been acted on is still there, though an open door or a basin may now disguise it.
            if (
                instance.is_proven
                and instance.is_located
                and instance.last_seen
                and instance not in self.in_view
            ):
                camera, sighting = instance.last_seen
                if self.is_fallible and np.allclose(camera, observation.frame.camera):
                    self.in_view[instance] = sighting

    def _likeness(self, instance: Instance, sighting: Sighting, within: float, union: float) -> float:
        detection = sighting.detection
        is_namesake = detection.label == instance.label
        may_be = detection.score < 1 and instance.is_portable == (Affordance.PICK_UP in detection.affordances)
        if instance.open_extent is not None:
            return (0.3 * union if Affordance.OPEN in detection.affordances else 9 * within) * is_namesake
        if within < _SAME:
            return 0.0
        if not instance.is_located:
            return 0.01 if is_namesake else 0.0
        return within + 2 * union if is_namesake else 1.5 * union * (may_be and union > _RENAMED)

    def _doubt_the_missing(self, known: list[Instance], boxes: Array, observation: Observation) -> None:
        frame = observation.frame
        _, _, depths = frame.intrinsics.project(boxes.mean(axis=1), frame.camera)
        for index in np.flatnonzero(depths < _NOTICED_WITHIN).tolist():
            instance = known[index]
            if instance in self.in_view or instance.is_proven or not instance.is_located:
                continue
            if in_plain_view(instance.points, observation).mean() > 0.7:
                instance.missed(max(depths[index], 0.8))
                if instance.certainty(instance.label) < PHANTOM:
                    self.forget(instance)

    def _new(self, sighting: Sighting) -> Instance:
        self._count += 1
        detection, box = sighting.detection, sighting.box
        instance = Instance(self._count, detection.label, sighting.points, box, detection.affordances, box)
        if self.opened and self.opened.open_extent is not None and instance.is_portable:
            low, high = self.opened.open_extent
            if (low < instance.centre).all() and (instance.centre < high).all():
                instance.inside = self.opened
        self.all.append(instance)
        return instance
