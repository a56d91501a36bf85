"""One remembered thing: what all its sightings say of its place and its class."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
from numba import njit

from disco_control.routes import State
from disco_control.sightings import DEPTH_ERROR, Sighting, blurred
from disco_core.commands import Touch
from disco_core.geometry import Array, Vector, around
from disco_core.records import Detection, Observation
from disco_core.vocabulary import Affordance, usual_affordances

MAX_POINTS = 60
_IN_HAND = 1.7
_TRUST = 1.4  # a majority of the votes is right more often than its share says
_SCEPTICISM = 0.06  # the weight of a vote against anything new, so that one far glimpse counts for little


@njit(cache=True)
def _spread(points: Array, count: int) -> Array:
    """The indices of `count` of the points, each as far as can be from those before it."""
    chosen, gaps = np.zeros(min(count, len(points)), np.int64), np.full(len(points), np.inf)
    for slot in range(1, len(chosen)):
        last = points[chosen[slot - 1]]
        for index in range(len(points)):
            dx, dy, dz = points[index, 0] - last[0], points[index, 1] - last[1], points[index, 2] - last[2]
            gaps[index] = min(gaps[index], dx * dx + dy * dy + dz * dz)
        chosen[slot] = gaps.argmax()
    return chosen


def in_plain_view(points: Array, observation: Observation) -> Array:
    """Which points are in the frame, with nothing in front of them."""
    rows, columns, depths = observation.frame.intrinsics.project(points, observation.frame.camera)
    return observation.depth[rows, columns] > depths * (1 - 2 * DEPTH_ERROR)


@dataclass
class Anchor:
    """Where the robot stood when it last acted on a thing, and how the thing looked from there."""

    state: State
    pitch: float
    camera: Array
    sightings: dict[bool, Sighting] = field(default_factory=dict)  # by whether it was open

    def is_at(self, camera: Array) -> bool:
        return np.allclose(self.camera, camera, atol=0.005)  # a real robot's pose jitters


@dataclass(eq=False)
class Instance:
    id: int
    label: str  # the one with most votes
    points: Array  # [n, 3], spread over all that has been seen of it
    box: Array  # [2, 3], around them
    affordances: frozenset[str]
    bounds: Array  # a box that allows for the error of depth
    ranges: Array = field(default_factory=lambda: np.zeros(0))  # from which each point was seen
    viewpoints: list[Array] = field(default_factory=list)  # the camera's x and y
    inside: "Instance | None" = None  # a container that must be opened to reach it
    open_extent: Array | None = None  # while we hold it open: a box around its inside and its door
    origin: "tuple[Instance | None, Array] | None" = (
        None  # the container and place that it was first taken from
    )
    is_located: bool = False  # False after it is put down, until it is seen there
    is_proven: bool = False  # it has been acted on, so its class is settled
    anchor: Anchor | None = None
    failed_from: dict[Touch, list[State]] = field(default_factory=lambda: defaultdict(list))
    is_heap: bool = False  # of slices, which stays when one is taken
    was_handled: bool = False  # it has been looked at in the hand
    blind_headings: set[int] = field(default_factory=set)  # from which opening it showed nothing
    put_after: int = 0  # the highest id when it was put down
    is_on: bool = False  # we switched it on
    was_searched: bool = False
    was_inspected: bool = False  # from where it could be acted on
    _votes: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # classes and affordances
    _weight: float = 0.0
    _seen_weight: float = 0.0
    _named: float = 1e-9  # the votes for all classes
    _stamps: set[int] = field(default_factory=set)  # of the frames that showed it

    @property
    def centre(self) -> Array:
        return self.box.mean(axis=0)

    @property
    def is_portable(self) -> bool:
        return Affordance.PICK_UP in self.affordances

    @property
    def is_open(self) -> bool:
        return self.open_extent is not None

    @property
    def slides_out(self) -> bool:
        return self.label == "Drawer"

    @property
    def was_opened(self) -> bool:
        return self.anchor is not None and True in self.anchor.sightings

    @property
    def is_shut_away(self) -> bool:
        return self.inside is not None and not self.inside.is_open

    def gap_to(self, point: Array | Vector) -> float:
        return float(np.linalg.norm(np.clip(point, *self.box) - point))

    def holds(self, sighting: Sighting, is_in_view: bool) -> bool:
        """Whether it is open, and that is inside. Depth is poor in there, so the pixels have a say."""
        if self.open_extent is None:
            return False
        centre, (low, high) = sighting.box.mean(axis=0), self.open_extent
        opening = self.anchor.sightings.get(True) if self.anchor and is_in_view else None
        slack = 0.4 if opening and opening.mask[sighting.mask].mean() > 0.8 else 0.05
        return bool((low - slack < centre).all() and (centre < high + slack - (0, 0, 0.05)).all())

    def has_door(self, label: str) -> bool:
        """If it is of that class. Perception may miss the affordance, and an open door lacks it."""
        is_usual = self.is_doubtful and Affordance.OPEN in usual_affordances(label)
        return not self.is_portable and (Affordance.OPEN in self.affordances or self.is_open or is_usual)

    @property
    def is_surface(self) -> bool:
        return Affordance.PUT in self.affordances and Affordance.OPEN not in self.affordances

    def certainty(self, label: str) -> float:
        """Its share of the votes, lowered by weak scores and misses. Near views count most.

        The share weighs more: acting on a phantom only costs an action, but the wrong class loses the task.
        """
        if self.is_proven:
            return float(label == self.label)
        share = self._votes.get(label, 0.0) / math.sqrt(self._named * self._weight)
        return share if share < 0.5 else share**_TRUST / (share**_TRUST + abs(1 - share) ** _TRUST)

    def may_be(self, labels: Collection[str]) -> bool:
        return self.label in labels or (not self.is_proven and not self._votes.keys().isdisjoint(labels))

    @property
    def is_doubtful(self) -> bool:
        return self.certainty(self.label) < 0.999

    def prove(self, label: str) -> None:
        self.is_proven, self.label = True, label

    def missed(self, distance: float) -> None:
        self._weight += self._weight_from(distance) / 4

    def doubt(self, times: float) -> None:
        """It did not show, or did not work, from where it should have."""
        self._weight *= times

    def seen(self, sighting: Sighting, observation: Observation) -> None:
        eye = observation.frame.camera[:3, 3]
        self._stamps.add(observation.frame.stamp)
        if self.open_extent is not None:
            return  # it is remembered shut
        self._vote(sighting.detection, self._weight_from(sighting.distance) * (0.2 if sighting.is_cut else 1))
        if not self.is_located:
            self.points, self.ranges, self.viewpoints = np.zeros((0, 3)), np.zeros(0), []
        if not self.is_located or sighting.distance < 1.2 * self.ranges.min() or not self.is_portable:
            self._move(sighting, observation)
        self.is_located = True
        if not self.viewpoints or (self.viewpoints[-1] != eye[:2]).any():
            self.viewpoints = [*self.viewpoints[-30:], eye[:2]]

    def absorb(self, other: "Instance") -> bool:
        """Takes over the votes of what may be the same thing, unless the two were ever seen together."""
        if not self._stamps.isdisjoint(other._stamps):
            return False
        for name, votes in other._votes.items():
            self._votes[name] += votes
        self._weight, self._named = self._weight + other._seen_weight, self._named + other._named
        self._seen_weight, self._stamps = self._seen_weight + other._seen_weight, self._stamps | other._stamps
        self.label = max(self.label, other.label, key=self.certainty)
        self.was_searched |= other.was_searched
        return True

    def _weight_from(self, distance: float) -> float:
        """A small thing shows best from nearby, and furniture from where it fits in the frame."""
        return 1 / max(distance, 0.8 if self.is_portable else 1.6) ** 2

    def seen_in_hand(self, detection: Detection | None) -> None:
        """The best view there is, so it counts for more than all the others."""
        self.is_proven, self.was_handled = False, True
        self._weight = self._seen_weight  # it does exist
        if detection:
            self._vote(detection, _IN_HAND * self._weight * detection.score)

    def _vote(self, detection: Detection, weight: float) -> None:
        if not self._weight:
            self._weight = _SCEPTICISM * (detection.score < 1)
        self._weight, self._seen_weight = self._weight + weight, self._seen_weight + weight
        for label, score in ((detection.label, detection.score), *detection.rivals):
            self._votes[label] += weight * score
            self._named += weight * score
        if self.certainty(detection.label) > self.certainty(self.label):
            self.label = detection.label
        if self.is_proven:
            return
        for affordance in detection.affordances:
            self._votes[affordance] += weight
        self.affordances = frozenset(
            a.value for a in Affordance if 2 * self._votes.get(a, 0) > self._seen_weight
        )

    def _move(self, sighting: Sighting, observation: Observation) -> None:
        """A view overrules what was seen from no nearer, and adds what had not been seen."""
        is_whole = self.is_portable and not sighting.is_cut
        is_kept = (self.ranges < sighting.distance / 1.2) | ~(
            is_whole | in_plain_view(self.points, observation)
        )
        new = sighting.points
        if (self.ranges[is_kept] < sighting.distance / 1.2).any():
            low, high = blurred(self.box, observation.frame.camera[:3, 3]) + np.array([[-0.03], [0.03]])
            new = new[((new < low) | (new > high)).any(axis=1)]
        if len(new):
            points = np.concatenate([new, self.points[is_kept]])
            chosen = _spread(points, MAX_POINTS)
            self.ranges = np.append(np.full(len(new), sighting.distance), self.ranges[is_kept])[chosen]
            self.points, self.box = points[chosen], around(points)
            self.bounds = blurred(self.box, observation.frame.camera[:3, 3])
