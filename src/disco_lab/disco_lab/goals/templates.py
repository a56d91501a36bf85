"""Model-written directions that turn on a relation, which ALFRED's people seldom needed to get right."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from disco_core.geometry import Array, Pose
from disco_core.names import names_of
from disco_core.tasks import Verb
from disco_core.vocabulary import CLASSES, PARENTS, SLICED, Affordance, usual_affordances

_CLEARLY = 0.3  # metres, or radians
_LONG = 1.2  # metres, for furniture to have ends
_GO = ("walk to", "go to", "move to", "head to", "go over to", "stand at", "stand by")
_ASK = {
    Verb.PICK_UP: ("pick up the {}", "grab the {}", "take the {}", "get the {}"),
    Verb.PUT: ("put it on the {}", "place it in the {}", "put it in the {}", "set it on the {}"),
}


class Direction(NamedTuple):
    text: str
    verb: Verb
    end: Pose  # from the panorama's pose
    target: int  # n + 1 for the nth object; 0 for a walk


class Templates:
    """Of one panorama. `floor` is [n, 2]: where the body can stand, from the panorama's pose."""

    def __init__(
        self, labels: Array, objects: Array, points: Array, floor: Array, rng: np.random.Generator
    ) -> None:
        self._floor, self._rng = floor, rng
        self._things: dict[str, dict[int, Array]] = defaultdict(dict)
        for number in np.unique(objects[labels > 0]).tolist():
            cells = objects == number
            if not (label := CLASSES[labels[cells].max() - 1]).endswith(SLICED):
                self._things[label][number] = points[cells][:, :2]

    def _any[T](self, choices: Sequence[T]) -> T:
        return choices[int(self._rng.integers(len(choices)))]

    def _name(self, label: str) -> str:
        return self._any(names_of(label)[:3])

    def _walk(self, words: str, point: Array) -> Direction:
        """To the floor before a point, on the side nearer the start."""
        costs = np.abs(np.linalg.norm(self._floor - point, axis=1) - 0.5) + 0.1 * np.linalg.norm(
            self._floor, axis=1
        )
        place = Pose(*self._floor[costs.argmin()].tolist())
        return Direction(
            f"{self._any(_GO)} the {words}", Verb.GO_TO, place.turned(place.bearing_of(point)), 0
        )

    def _ends(self, label: str) -> Iterator[Direction]:
        points = max(self._things[label].values(), key=len)
        if np.ptp(points, axis=0).max() > _LONG:
            places = points @ (1, 1j)
            bearings = np.angle(places / places.mean())
            for side, index in (("left", bearings.argmax()), ("right", bearings.argmin())):
                yield self._walk(
                    f"{side} {self._any(('end', 'end', 'side'))} of the {self._name(label)}", points[index]
                )

    def _choices(self, label: str) -> Iterator[tuple[str, int]]:
        """Words that single out one of several, and which."""
        things, name = self._things[label], self._name(label)
        centres = np.array([it.mean(axis=0) for it in things.values()]) @ (1, 1j)
        bearings = np.angle(centres / centres.mean())
        rankings: dict[str, Array] = {
            f"{self._any(('nearest', 'closest'))} {name}": abs(centres),
            f"farthest {name}": -abs(centres),
        }
        if np.ptp(bearings) < math.pi / 2:
            for side, ranks in (("left", -bearings), ("right", bearings)):
                rankings[self._any((f"{name} on the {side}", f"{side} {name}", f"{side}most {name}"))] = (
                    2 * ranks
                )
        for other, landmarks in self._things.items():
            if (
                other != label
                and len(landmarks) == 1
                and self._rng.random() < (0.8 if other in PARENTS else 0.3)
            ):
                gaps = abs(centres[:, None] - next(iter(landmarks.values())) @ (1, 1j)).min(axis=1)
                near = self._any(
                    (
                        "nearest",
                        "nearest to",
                        "closest to",
                        *("next to", "by", "near") * int(gaps.min() < 0.7),
                    )
                )
                rankings[f"{name} {near} the {self._name(other)}"] = gaps
        for words, ranks in rankings.items():
            first, second = np.argsort(ranks)[:2]
            if ranks[second] - ranks[first] > _CLEARLY:
                yield words, list(things)[first]

    def draw(self) -> list[Direction]:
        """At most two walks, and two things to act on."""
        walks, ends, deeds = [], list[Direction](), []
        for label, things in self._things.items():
            ends += self._ends(label) if label in PARENTS else ()
            choices = list(self._choices(label)) if len(things) > 1 else [(self._name(label), min(things))]
            if not choices:
                continue
            words, number = self._any(choices)
            walks.append((words, things[number].mean(axis=0)))
            verb = Verb.PICK_UP if Affordance.PICK_UP in usual_affordances(label) else Verb.PUT
            if len(things) > 1 and (verb == Verb.PICK_UP or (label in PARENTS and self._rng.random() < 0.3)):
                deeds.append(Direction(self._any(_ASK[verb]).format(words), verb, Pose(), number))
        chosen = [self._walk(*self._any(walks))] if walks else []
        return chosen + [self._any(kind) for kind in (ends, deeds, deeds) if kind]
