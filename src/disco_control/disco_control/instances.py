"""The memory of individual things, built from detections that carry no ids and are sometimes wrong."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

import cv2
import numpy as np
from numba import njit

from disco_control.changes import appeared
from disco_control.instance import Instance, in_plain_view
from disco_control.sightings import Sighting, blurred, sightings_in
from disco_core.commands import Touch
from disco_core.geometry import Array
from disco_core.records import Detection, Observation
from disco_core.vocabulary import SLICED, Affordance

SLACK = 0.03  # metres by which boxes are grown before they are compared
DRAWER_TRAVEL = 0.36
PHANTOM = 0.15  # the certainty below which a thing is forgotten
_INSIDE = 0.55  # metres behind the front of a container
_SAME = 0.3  # of the smaller box
_PART = 0.6  # of the smaller box, for two pieces of furniture to be one
_SAME_SURFACE = 0.8  # metres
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


class Instances:
    def __init__(self) -> None:
        self.all: list[Instance] = []
        self.in_view: dict[Instance, Sighting] = {}
        self.opened: Instance | None = None  # what is to be closed again, unlike one opened on request
        self.is_fallible = False  # whether perception has ever been less than sure
        self.taken_from: list[tuple[str, Array]] = []  # classes and places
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

    def reshaped(self, target: Instance, verb: Touch, before: Sighting, changed: Array) -> None:
        """What changed as it opened is part of it, and what changed as it was filled is not."""
        if verb == Touch.OPEN:
            mask = before.mask | changed
        elif verb == Touch.PUT and target.is_portable:
            mask = before.mask & ~(cv2.dilate(changed.view(np.uint8), np.ones((3, 3))) > 0)
        else:
            return
        if target.anchor and mask.any():
            after = replace(before, masks=mask.view(np.uint8), number=1)
            target.anchor.sightings[target.is_open] = self.in_view[target] = after

    def searched(self, container: Instance) -> None:
        """And so is whatever was taken for another container in its place."""
        for it in [container, *self.of(container.label)]:
            it.was_searched |= bool(overlaps(it.box[None], container.box)[0][0] > 0.5)

    def doubt_around(self, phantom: Instance) -> None:
        """A pattern that looked like one knife looks like many."""
        for it in self.of(phantom.label):
            if it is phantom or np.linalg.norm(it.centre - phantom.centre) < _SAME_SURFACE:
                it.doubt(2)

    def sure_classes(self) -> set[str]:
        return {it.label for it in self.all if it.certainty(it.label) > 0.7}

    def put_down(self, instance: Instance, receptacle: Instance) -> None:
        """It takes the identity of the first new thing like it that is seen there."""
        region = receptacle.open_extent if receptacle.open_extent is not None else receptacle.box
        instance.box = instance.bounds = region + np.array([[-0.1, -0.1, -0.1], [0.1, 0.1, 0.3]])
        instance.points, instance.viewpoints, instance.is_located = (
            receptacle.points,
            receptacle.viewpoints[:],
            False,
        )
        instance.put_after = self._count
        instance.inside = receptacle if receptacle.is_open else receptacle.inside
        self.all.append(instance)

    def shut(self) -> None:
        if self.opened:
            self.opened.open_extent, self.opened = None, None

    def doubles_of(self, ids: Collection[int]) -> set[int]:
        """Those, and whatever was first seen where they had been put down."""
        found = set(ids)
        for put in (it for it in self.all if it.id in ids and it.put_after and self.is_fallible):
            newer = (it for it in self.all if it.id > put.put_after)
            found |= {it.id for it in newer if overlaps(put.bounds[None], it.bounds)[0][0] > 0.05}
        return found

    def sliced(self, whole: Instance) -> None:
        """The slices lie where it was, however little they look like slices."""
        self.forget(whole)
        if self.is_fallible:
            self._add(replace(whole, label=whole.label + SLICED, failed_from=defaultdict(list), is_heap=True))

    def taken(self, instance: Instance) -> None:
        self.forget(instance)
        if instance.is_heap:
            self._add(replace(instance, failed_from=defaultdict(list)))
        if not instance.origin:
            instance.origin = instance.inside, instance.centre
            self.taken_from.append((instance.label, instance.centre))
        instance.is_heap, instance.anchor = False, None

    def observe(self, observation: Observation, before_put: Observation | None = None) -> None:
        """`before_put` is the observation before, if something has just been put down."""
        self.is_fallible |= any(item.score < 1 for item in observation.detections.items)
        if before_put and self.is_fallible:
            self._locate_load(before_put, observation)
        sightings = sightings_in(observation)
        known = [it for it in self.all if not (it.is_shut_away and it.is_located)]
        boxes = np.array([it.bounds if it.open_extent is None else it.open_extent for it in known])
        boxes = boxes.reshape(-1, 2, 3)
        self.in_view = self._match(known, boxes, sightings, observation)
        taken = {sighting.number for sighting in self.in_view.values()}
        self.in_view |= {
            self._new(sighting): sighting for sighting in sightings if sighting.number not in taken
        }
        self._recall(known, observation)
        for instance, sighting in self.in_view.items():
            instance.seen(sighting, observation)
        self._join_parts(known)
        self._doubt_the_missing(known, boxes, observation)

    def _join_parts(self, known: list[Instance]) -> None:
        """Two sides of a fridge are two things, until one view shows both."""
        parts = [it for it in known if not (it.is_portable or it.anchor or it in self.in_view)]
        boxes = np.array([it.box for it in parts]).reshape(-1, 2, 3)
        for whole in self.in_view:
            if whole.is_portable or whole.is_open:
                continue
            for index in np.flatnonzero(overlaps(boxes, whole.bounds)[0] > _PART).tolist():
                part = parts[index]
                if part.label == whole.label and part in self.all and whole.absorb(part):
                    self.forget(part)

    def _locate_load(self, before: Observation, after: Observation) -> None:
        load = self.all[-1]
        for sighting in appeared(before, after, Detection(load.label, 0.5, load.affordances)):
            if load.anchor and overlaps(load.bounds[None], sighting.box)[0][0] > _SAME:
                load.anchor.sightings[False] = sighting
                load.seen(sighting, after)
                return

    def _match(
        self, known: list[Instance], boxes: Array, sightings: list[Sighting], observation: Observation
    ) -> dict[Instance, Sighting]:
        """The likeliest pairs first."""
        pairs, matched, taken = [], dict[Instance, Sighting](), set()
        for sighting in sightings:
            within, union = overlaps(boxes, blurred(sighting.box, observation.frame.camera[:3, 3]))
            for index in np.flatnonzero(within > 0.1).tolist():
                if score := self._likeness(known[index], sighting, observation, within[index], union[index]):
                    pairs.append((-score, known[index].id, sighting.number, known[index], sighting))
        for *_, instance, sighting in sorted(pairs):
            if instance not in matched and sighting.number not in taken:
                matched[instance] = sighting
                taken.add(sighting.number)
        return matched

    def _recall(self, known: list[Instance], observation: Observation) -> None:
        """What has been acted on is still there, though an open door or a basin may now disguise it."""
        for instance in known if self.is_fallible else ():
            if (anchor := instance.anchor) and np.allclose(anchor.camera, observation.frame.camera):
                if sighting := anchor.sightings.get(instance.is_open):
                    now = self.in_view.get(instance)
                    # One slice is better than the mask of the whole.
                    if not (instance.is_heap and now and sighting.mask[now.mask].mean() > 0.5):
                        self.in_view[instance] = sighting
                elif anchor.sightings:
                    self.in_view.setdefault(instance, anchor.sightings[not instance.is_open])

    def _likeness(
        self, instance: Instance, sighting: Sighting, observation: Observation, within: float, union: float
    ) -> float:
        detection = sighting.detection
        is_namesake = instance.label in (detection.label, detection.label + SLICED * instance.is_heap)
        may_be = detection.score < 1 and instance.is_portable == (Affordance.PICK_UP in detection.affordances)
        if instance.open_extent is not None:
            return (0.3 * union if Affordance.OPEN in detection.affordances else 9 * within) * is_namesake
        if within < _SAME:
            return 0.0
        if not instance.is_located:
            anchor, camera = instance.anchor, observation.frame.camera
            is_new_there = may_be and anchor and np.allclose(anchor.camera, camera)  # whatever it looks like
            return 0.01 if is_namesake else 0.005 * bool(is_new_there)
        if is_namesake:
            return within + 2 * union
        is_rival = (
            instance.certainty(detection.label) > 0.1 or dict(detection.rivals).get(instance.label, 0) > 0.08
        )
        return 1.5 * union * (may_be and union > _RENAMED / (2.5 if is_rival else 1))

    def _doubt_the_missing(self, known: list[Instance], boxes: Array, observation: Observation) -> None:
        frame = observation.frame
        _, _, depths = frame.intrinsics.project(boxes.mean(axis=1), frame.camera)
        for index in np.flatnonzero(depths < _NOTICED_WITHIN).tolist():
            instance = known[index]
            if instance in self.in_view or instance.is_proven or not instance.is_located:
                continue
            if instance not in self.all or self._merge(instance):
                continue
            if in_plain_view(instance.points, observation).mean() > 0.7:
                instance.missed(max(depths[index], 0.8))
                if instance.certainty(instance.label) < PHANTOM:
                    self.forget(instance)

    def _merge(self, missing: Instance) -> bool:
        """Into what is now seen in its place."""
        alike = [it for it in self.in_view if it.is_portable == missing.is_portable and not it.is_proven]
        if not (alike and self.is_fallible):
            return False
        _, union = overlaps(np.array([it.bounds for it in alike]), missing.bounds)
        if is_same := bool(union.max() > _RENAMED) and alike[union.argmax()].absorb(missing):
            self.forget(missing)
        return is_same

    def _add(self, instance: Instance) -> None:
        self._count = instance.id = self._count + 1
        self.all.append(instance)

    def _new(self, sighting: Sighting) -> Instance:
        detection, box = sighting.detection, sighting.box
        instance = Instance(0, detection.label, sighting.points, box, detection.affordances, box)
        if instance.is_portable:
            instance.inside = next((it for it in self.all if it.holds(sighting, it in self.in_view)), None)
        self._add(instance)
        return instance
