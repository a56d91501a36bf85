"""The memory of individual things, and what each interaction does to it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

import cv2
import numpy as np
from numba import njit

from disco_control.instance import Instance
from disco_control.sightings import Sighting
from disco_core.commands import Touch
from disco_core.geometry import Array
from disco_core.vocabulary import SLICED

SLACK = 0.03  # metres by which boxes are grown before they are compared
DRAWER_TRAVEL = 0.36
_INSIDE = 0.55  # metres behind the front of a container
_SAME_SURFACE = 0.8  # metres
_ASTRAY = 0.25  # metres by which a thing that was put down may be misplaced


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
        self.count = 0  # ids are never used again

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
        instance.put_after = self.count
        instance.inside = receptacle if receptacle.is_open else receptacle.inside
        self.all.append(instance)

    def shut(self) -> None:
        if self.opened:
            self.opened.open_extent, self.opened = None, None

    def doubles_of(self, ids: Collection[int]) -> set[int]:
        """Those, and whatever may be taken for them where they were put down."""
        found = set(ids)
        for put in (it for it in self.all if it.id in ids and it.put_after and self.is_fallible):
            place = put.bounds + np.array([[-_ASTRAY], [_ASTRAY]]) * put.is_located
            suspects = (it for it in self.all if it.id > put.put_after or put.is_located)
            found |= {it.id for it in suspects if overlaps(place[None], it.bounds)[0][0] > 0.05}
        return found

    def sliced(self, whole: Instance) -> None:
        """The slices lie where it was, however little they look like slices."""
        self.forget(whole)
        if self.is_fallible:
            self.add(replace(whole, label=whole.label + SLICED, failed_from=defaultdict(list), is_heap=True))

    def taken(self, instance: Instance) -> None:
        self.forget(instance)
        if instance.is_heap:
            self.add(replace(instance, failed_from=defaultdict(list)))
        if not instance.origin:
            instance.origin = instance.inside, instance.centre
            self.taken_from.append((instance.label, instance.centre))
        instance.is_heap, instance.anchor = False, None

    def add(self, instance: Instance) -> None:
        self.count = instance.id = self.count + 1
        self.all.append(instance)
