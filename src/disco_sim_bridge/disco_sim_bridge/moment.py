"""What goals are judged on: the state of a simulator at one time."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from disco_sim_bridge.simulator import Simulator


@dataclass
class Treated:
    """The objects that were ever cleaned, heated or cooled, by index."""

    clean: set[int] = field(default_factory=set)
    hot: set[int] = field(default_factory=set)
    cold: set[int] = field(default_factory=set)


class Fact(NamedTuple):
    id: str
    category: str
    traits: frozenset[str]
    contents: frozenset[int]
    is_visible: bool
    is_held: bool
    is_shut: bool  # so that it hides what it holds
    is_on: bool
    is_clean: bool
    is_hot: bool
    is_cold: bool


Moment = tuple[Fact, ...]  # one for each object


def moment_of(simulator: Simulator, treated: Treated) -> Moment:
    in_frame = np.bincount(simulator.view.instances.ravel(), minlength=len(simulator.objects) + 1)[1:]
    return tuple(
        Fact(
            it.id,
            it.category,
            it.traits,
            frozenset(simulator.contents(index) if "receptacle" in it.traits else ()),
            bool(in_frame[index]) and simulator.is_visible(index),
            it is simulator.held,
            it.encloses and not it.is_open,
            it.is_on,
            *(index in group for group in (treated.clean, treated.hot, treated.cold)),
        )
        for index, it in enumerate(simulator.objects)
    )
