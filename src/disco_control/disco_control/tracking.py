"""Keeps the memory of things up from detections, which carry no ids and are sometimes wrong."""

import numpy as np

from disco_control.changes import appeared
from disco_control.instance import Instance, in_plain_view
from disco_control.instances import Instances, overlaps
from disco_control.sightings import Sighting, blurred, sightings_in
from disco_core.geometry import Array
from disco_core.records import Detection, Observation
from disco_core.vocabulary import SLICED, Affordance

PHANTOM = 0.15  # the certainty below which a thing is forgotten
_SAME = 0.3  # of the smaller box
_PART = 0.6  # of the smaller box, for two pieces of furniture to be one
_RENAMED = 0.35  # of both boxes, for a sighting of another class to be the same thing
_NOTICED_WITHIN = 2.0  # metres; farther off, a miss says nothing


class Tracker:
    def __init__(self, memory: Instances) -> None:
        self.memory = memory

    def observe(self, observation: Observation, before_put: Observation | None = None) -> None:
        """`before_put` is the observation before, if something has just been put down."""
        self.memory.is_fallible |= any(item.score < 1 for item in observation.detections.items)
        if before_put and self.memory.is_fallible:
            self._locate_load(before_put, observation)
        sightings = sightings_in(observation)
        known = [it for it in self.memory.all if not (it.is_shut_away and it.is_located)]
        boxes = np.array([it.bounds if it.open_extent is None else it.open_extent for it in known])
        boxes = boxes.reshape(-1, 2, 3)
        self.memory.in_view = self._match(known, boxes, sightings, observation)
        taken = {sighting.number for sighting in self.memory.in_view.values()}
        self.memory.in_view |= {
            self._new(sighting): sighting for sighting in sightings if sighting.number not in taken
        }
        self._recall(known, observation)
        for instance, sighting in self.memory.in_view.items():
            instance.seen(sighting, observation)
        self._join_parts(known)
        self._doubt_the_missing(known, boxes, observation)

    def _join_parts(self, known: list[Instance]) -> None:
        """Two sides of a fridge are two things, until one view shows both."""
        parts = [it for it in known if not (it.is_portable or it.anchor or it in self.memory.in_view)]
        boxes = np.array([it.box for it in parts]).reshape(-1, 2, 3)
        for whole in self.memory.in_view:
            if whole.is_portable or whole.is_open:
                continue
            for index in np.flatnonzero(overlaps(boxes, whole.bounds)[0] > _PART).tolist():
                part = parts[index]
                if part.label == whole.label and part in self.memory.all and whole.absorb(part):
                    self.memory.forget(part)

    def _locate_load(self, before: Observation, after: Observation) -> None:
        load = self.memory.all[-1]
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
        for instance in known if self.memory.is_fallible else ():
            if (anchor := instance.anchor) and anchor.is_at(observation.frame.camera):
                if sighting := anchor.sightings.get(instance.is_open):
                    now = self.memory.in_view.get(instance)
                    # One slice is better than the mask of the whole.
                    if not (instance.is_heap and now and sighting.mask[now.mask].mean() > 0.5):
                        self.memory.in_view[instance] = sighting
                elif anchor.sightings:
                    self.memory.in_view.setdefault(instance, anchor.sightings[not instance.is_open])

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
            is_new_there = may_be and anchor and anchor.is_at(camera)  # whatever it looks like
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
            if instance in self.memory.in_view or instance.is_proven or not instance.is_located:
                continue
            if instance not in self.memory.all or self._merge(instance):
                continue
            if in_plain_view(instance.points, observation).mean() > 0.7:
                instance.missed(max(depths[index], 0.8))
                if instance.certainty(instance.label) < PHANTOM:
                    self.memory.forget(instance)

    def _merge(self, missing: Instance) -> bool:
        """Into what is now seen in its place."""
        alike = [
            it for it in self.memory.in_view if it.is_portable == missing.is_portable and not it.is_proven
        ]
        if not (alike and self.memory.is_fallible):
            return False
        _, union = overlaps(np.array([it.bounds for it in alike]), missing.bounds)
        if is_same := bool(union.max() > _RENAMED) and alike[union.argmax()].absorb(missing):
            self.memory.forget(missing)
        return is_same

    def _new(self, sighting: Sighting) -> Instance:
        detection, box = sighting.detection, sighting.box
        instance = Instance(0, detection.label, sighting.points, box, detection.affordances, box)
        if instance.is_portable:
            instance.inside = next(
                (it for it in self.memory.all if it.holds(sighting, it in self.memory.in_view)), None
            )
        self.memory.add(instance)
        return instance
