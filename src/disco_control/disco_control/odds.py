"""How likely each remembered thing is to be the one that was asked for.

A request implies that such a thing is here. So a doubtful one gains as the places run out where a better
could be, and a word's rival class gains as its favourite fails to turn up.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from disco_control.instance import Instance
from disco_core.tasks import Candidate

_UNSEEN = 1.2  # how many of a class are expected in a room of which nothing has been seen
_ABSENT = 0.03  # the odds that people ask for what is not there


class Odds(NamedTuple):
    things: dict[Instance, float]  # against the best that any choice could have
    labels: dict[str, float]  # what a sure thing of each class would get
    unseen: float  # the same, for all that is still to be noticed; as a multiple of the odds of noticing it


def weigh(
    things: Sequence[Instance], candidates: Sequence[Candidate], left: float, presence: Mapping[str, float]
) -> Odds:
    """`left` is the share of the search that remains, and `presence` how usual each class is here."""
    readings = defaultdict(list)
    for candidate in candidates:
        readings[candidate.weight].append(candidate.label)
    scores, labels, unseen = dict.fromkeys(things, 0.0), defaultdict[str, float](float), 0.0
    for weight, names in readings.items():
        odds = [min(sum(map(it.certainty, names)), 1.0) for it in things]
        none = math.prod(1 - each for each in odds) * math.exp(-_UNSEEN * left)
        exists = 1 - (1 - _ABSENT) * none
        usual = min(max(sum(presence.get(name, 0.5) for name in names), 0.15), 0.85)
        belief = weight * exists / (usual * exists + (1 - usual) * none)
        for it, each in zip(things, odds, strict=True):
            scores[it] += belief * each / exists
        for name in names:
            labels[name] += belief
        unseen += belief * _UNSEEN / exists
    best = max(labels.values())
    return Odds(
        {it: min(score / best, 1.0) for it, score in scores.items()},
        {name: belief / best for name, belief in labels.items()},
        unseen / best,
    )
