"""The memory of individual things, built from detections that carry no ids."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from numba import njit

from disco_core.geometry import Array
from disco_core.records import Detection, Observation
from disco_core.vocabulary import Affordance

SAMPLES = 24  # points kept from one sighting
MAX_POINTS = 60
SLACK = 0.03  # metres by which boxes are grown before they are compared
DRAWER_TRAVEL = 0.36
_INSIDE = 0.55  # metres behind the front of a container
_SAME = 0.3  # of the smaller box


@dataclass(eq=False)
class Instance:
    id: int
    label: str
    box: Array  # [2, 3], around all that has been seen of it
    points: Array  # [n, 3], spread over that
    affordances: frozenset[str]
    viewpoints: list[Array] = field(default_factory=list)  # the camera's x and y
    inside: "Instance | None" = None  # a container that must be opened to reach it
    open_extent: Array | None = None  # while we hold it open: a box around its inside and its door
    is_located: bool = True  # False after it is put down, until it is seen there
    was_searched: bool = False

    @property
    def centre(self) -> Array:
        return self.box.mean(axis=0)


@dataclass(frozen=True)
class Sighting:
    number: int  # in the masks
    detection: Detection
    box: Array
    points: Array
    nearest: float  # horizontally, from the body


@njit(cache=True)
def _measure(
    masks: Array, depth: Array, camera: Array, k: Array, count: int
) -> tuple[Array, Array, Array, Array]:
    """For each mask: its box, evenly spread points, their number, and its least horizontal distance."""
    areas = np.zeros(count + 1, np.int64)
    for number in masks.ravel():
        areas[number] += 1
    boxes = np.empty((count + 1, 2, 3))
    boxes[:, 0], boxes[:, 1] = np.inf, -np.inf
    points, kept = np.empty((count + 1, SAMPLES, 3)), np.zeros(count + 1, np.int64)
    nearest, due, point = np.full(count + 1, np.inf), np.zeros(count + 1), np.empty(3)
    for row in range(masks.shape[0]):
        for column in range(masks.shape[1]):
            number, z = masks[row, column], depth[row, column]
            if number == 0 or not z > 0 or (areas[number] > 2000 and (row | column) & 1):
                continue
            x, y = (column - k[2]) / k[0] * z, (row - k[3]) / k[1] * z
            for axis in range(3):
                point[axis] = (
                    camera[axis, 0] * x + camera[axis, 1] * y + camera[axis, 2] * z + camera[axis, 3]
                )
                boxes[number, 0, axis] = min(boxes[number, 0, axis], point[axis])
                boxes[number, 1, axis] = max(boxes[number, 1, axis], point[axis])
            nearest[number] = min(
                nearest[number], (point[0] - camera[0, 3]) ** 2 + (point[1] - camera[1, 3]) ** 2
            )
            due[number] += SAMPLES * (4 if areas[number] > 2000 else 1) / areas[number]
            if due[number] >= kept[number] + 0.5 and kept[number] < SAMPLES:
                points[number, kept[number]] = point
                kept[number] += 1
    return boxes, points, kept, np.sqrt(nearest)


@njit(cache=True)
def _spread(points: Array, count: int) -> Array:
    """`count` of the points, each as far as can be from those before it."""
    chosen, gaps = np.zeros(min(count, len(points)), np.int64), np.full(len(points), np.inf)
    for slot in range(1, len(chosen)):
        last = points[chosen[slot - 1]]
        for index in range(len(points)):
            dx, dy, dz = points[index, 0] - last[0], points[index, 1] - last[1], points[index, 2] - last[2]
            gaps[index] = min(gaps[index], dx * dx + dy * dy + dz * dz)
        chosen[slot] = gaps.argmax()
    return points[chosen]


@njit(cache=True)
def overlap(a: Array, b: Array) -> tuple[float, float]:
    """The shared volume of two slackened boxes, over the smaller one's and over their union's."""
    shared, first, second = 1.0, 1.0, 1.0
    for axis in range(3):
        shared *= max(min(a[1, axis], b[1, axis]) - max(a[0, axis], b[0, axis]) + 2 * SLACK, 0.0)
        first *= a[1, axis] - a[0, axis] + 2 * SLACK
        second *= b[1, axis] - b[0, axis] + 2 * SLACK
    return shared / min(first, second), shared / (first + second - shared)


def _sightings(observation: Observation) -> list[Sighting]:
    frame, detections = observation.frame, observation.detections
    boxes, points, kept, nearest = _measure(
        detections.masks,
        observation.depth,
        frame.camera,
        np.array(frame.intrinsics[2:]),
        len(detections.items),
    )
    return [
        Sighting(number, item, boxes[number], points[number, : kept[number]], nearest[number])
        for number, item in enumerate(detections.items, 1)
        if kept[number]
    ]


class Instances:
    def __init__(self) -> None:
        self.by_label: dict[str, list[Instance]] = defaultdict(list)
        self.in_view: dict[Instance, Sighting] = {}
        self.opened: Instance | None = None
        self._count = 0

    def of(self, *labels: str) -> list[Instance]:
        return [instance for label in labels for instance in self.by_label[label]]

    def forget(self, instance: Instance) -> None:
        if instance in self.by_label[instance.label]:
            self.by_label[instance.label].remove(instance)
        self.in_view.pop(instance, None)

    def hold_open(self, container: Instance, heading: Array) -> None:
        """`heading` is the way that the robot faces it."""
        ahead = np.append(heading, 0)
        front = container.box.copy()
        front[:, ahead != 0] = container.box[int(ahead.sum() < 0), ahead != 0]
        corners = np.concatenate([container.box, front + ahead * _INSIDE, front - ahead * DRAWER_TRAVEL])
        container.open_extent, self.opened = np.array([corners.min(axis=0), corners.max(axis=0)]), container

    def put_down(self, instance: Instance, receptacle: Instance) -> None:
        """It takes the identity of the first new thing of its class that is seen there."""
        region = receptacle.open_extent if receptacle.open_extent is not None else receptacle.box
        instance.box = region + np.array([[-0.1, -0.1, -0.1], [0.1, 0.1, 0.3]])
        instance.points, instance.viewpoints, instance.is_located = (
            receptacle.points,
            receptacle.viewpoints[:],
            False,
        )
        instance.inside = receptacle if receptacle is self.opened else receptacle.inside
        self.by_label[instance.label].append(instance)

    def observe(self, observation: Observation) -> None:
        sightings = _sightings(observation)
        pairs = []
        for sighting in sightings:
            for instance in self.by_label[sighting.detection.label]:
                if score := self._likeness(instance, sighting):
                    pairs.append((-score, instance.id, sighting.number, instance, sighting))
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
            self._refine(instance, sighting, observation.frame.camera[:2, 3])

    def _likeness(self, instance: Instance, sighting: Sighting) -> float:
        if instance.open_extent is not None and Affordance.OPEN not in sighting.detection.affordances:
            return 9.0 * overlap(instance.open_extent, sighting.box)[0]
        if instance.inside not in (None, self.opened) and instance.is_located:
            return 0.0
        within, union = overlap(instance.box, sighting.box)
        if within < _SAME:
            return 0.0
        return within + 2 * union if instance.is_located else 0.01

    def _new(self, sighting: Sighting) -> Instance:
        self._count += 1
        detection = sighting.detection
        instance = Instance(
            self._count, detection.label, sighting.box, sighting.points, detection.affordances
        )
        if (
            self.opened
            and self.opened.open_extent is not None
            and Affordance.PICK_UP in detection.affordances
        ):
            low, high = self.opened.open_extent
            if (low < instance.centre).all() and (instance.centre < high).all():
                instance.inside = self.opened
        self.by_label[detection.label].append(instance)
        return instance

    def _refine(self, instance: Instance, sighting: Sighting, viewpoint: Array) -> None:
        instance.affordances = sighting.detection.affordances
        if instance.open_extent is not None:
            return  # its shape is remembered shut
        if not instance.is_located:
            instance.box, instance.points, instance.viewpoints = sighting.box, sighting.points, []
            instance.is_located = True
        box = np.array(
            [np.minimum(instance.box[0], sighting.box[0]), np.maximum(instance.box[1], sighting.box[1])]
        )
        if np.abs(box - instance.box).max() > 0.01 or len(instance.points) < len(sighting.points):
            instance.points = _spread(np.concatenate([instance.points, sighting.points]), MAX_POINTS)
        instance.box = box
        if not instance.viewpoints or (instance.viewpoints[-1] != viewpoint).any():
            instance.viewpoints = [*instance.viewpoints[-30:], viewpoint]
