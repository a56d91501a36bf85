"""Ground truth for `--perception oracle` and for training: depth, masks, classes and affordances only."""

import numpy as np

from disco_core.records import Detection, Detections, Percept
from disco_core.vocabulary import AFFORDANCES, CLASSES, Affordance
from disco_sim_bridge.simulator import Object, Simulator

_BY_TRAIT = {
    "portable": Affordance.PICK_UP,
    "receptacle": Affordance.PUT,
    "switch": Affordance.TOGGLE,
    "sliceable": Affordance.SLICE,
}
_BY_CLASS = {"SinkBasin": Affordance.CLEAN, "Microwave": Affordance.HEAT, "Fridge": Affordance.COOL}
_BITS = {name: 1 << bit for bit, name in enumerate(AFFORDANCES)}
_LABELLED = frozenset(CLASSES)


def affordances_of(thing: Object) -> frozenset[str]:
    found = {_BY_TRAIT[trait] for trait in thing.traits & _BY_TRAIT.keys()}
    if thing.category in _BY_CLASS:
        found.add(_BY_CLASS[thing.category])
    if thing.traits & {"door", "slides", "lid"} and not thing.is_open:
        found.add(Affordance.OPEN)
    return frozenset(affordance.value for affordance in found)


def ground_truth(simulator: Simulator) -> Percept:
    instances = simulator.view.instances.astype(np.intp)
    areas = np.bincount(instances.ravel(), minlength=len(simulator.objects) + 1)
    numbers, bits = np.zeros((2, len(areas)), np.uint16)
    items = []
    for instance in np.argsort(-areas, kind="stable")[
        : np.count_nonzero(areas)
    ].tolist():  # so order is no id
        thing = simulator.objects[instance - 1]
        if instance and thing.category in _LABELLED:
            items.append(Detection(thing.category, 1.0, affordances_of(thing)))
            numbers[instance], bits[instance] = len(items), sum(_BITS[name] for name in items[-1].affordances)
    affordances = bits.take(instances) | simulator.navigable() * np.uint16(_BITS[Affordance.NAVIGATE])
    return Percept(simulator.view.depth, Detections(tuple(items), numbers.take(instances)), affordances)
