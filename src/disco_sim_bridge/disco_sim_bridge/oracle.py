"""Ground truth for `--perception oracle` and for training: depth, masks, classes and affordances only."""

import numpy as np
from numba import njit

from disco_core.geometry import CELL, Array
from disco_core.records import Detection, Detections, Percept
from disco_core.vocabulary import AFFORDANCES, CLASSES, Affordance, affordance_bits
from disco_sim_bridge.alfred.rules import INTRINSICS
from disco_sim_bridge.simulator import Object, Simulator

_BY_TRAIT = {
    "portable": Affordance.PICK_UP,
    "receptacle": Affordance.PUT,
    "switch": Affordance.TOGGLE,
    "sliceable": Affordance.SLICE,
}
_BY_CLASS = {"SinkBasin": Affordance.CLEAN, "Microwave": Affordance.HEAT, "Fridge": Affordance.COOL}
_LABELLED = frozenset(CLASSES)


@njit(cache=True, fastmath=True)
def _pixels_in(free: Array, depth: Array, camera: Array, focal: float, x0: float, y0: float) -> Array:
    """Which pixels lie over the true cells of a grid whose first cell is centred on (x0, y0)."""
    height, width = depth.shape
    found = np.zeros((height, width), np.bool_)
    for row in range(height):
        down = (row + 0.5 - height / 2) / focal
        for column in range(width):
            right, z = (column + 0.5 - width / 2) / focal, depth[row, column]
            i = (
                z * (camera[0, 0] * right + camera[0, 1] * down + camera[0, 2]) + camera[0, 3] - x0
            ) / CELL + 0.5
            j = (
                z * (camera[1, 0] * right + camera[1, 1] * down + camera[1, 2]) + camera[1, 3] - y0
            ) / CELL + 0.5
            if 0 <= i < free.shape[0] and 0 <= j < free.shape[1]:
                found[row, column] = free[int(i), int(j)]
    return found


def affordances_of(thing: Object) -> frozenset[str]:
    found = {_BY_TRAIT[trait] for trait in thing.traits & _BY_TRAIT.keys()}
    if thing.category in _BY_CLASS:
        found.add(_BY_CLASS[thing.category])
    if thing.traits & {"door", "slides", "lid"} and not thing.is_open:
        found.add(Affordance.OPEN)
    return frozenset(affordance.value for affordance in found)


def true_detections(simulator: Simulator) -> Detections:
    instances = simulator.view.instances.astype(np.intp)
    areas = np.bincount(instances.ravel(), minlength=len(simulator.objects) + 1)
    numbers = np.zeros(len(areas), np.uint16)
    items = []
    for instance in np.argsort(-areas, kind="stable")[
        : np.count_nonzero(areas)
    ].tolist():  # so order is no id
        thing = simulator.objects[instance - 1]
        if instance and thing.category in _LABELLED:
            items.append(Detection(thing.category, 1.0, affordances_of(thing)))
            numbers[instance] = len(items)
    return Detections(tuple(items), numbers.take(instances))


def ground_truth(simulator: Simulator) -> Percept:
    view, (places, is_free), detections = simulator.view, simulator.floor, true_detections(simulator)
    focal = INTRINSICS.fx * len(view.depth) / INTRINSICS.height
    navigable = _pixels_in(is_free, view.depth, view.camera, focal, *places[0, 0])
    affordances = detections.affordances(AFFORDANCES) | navigable * np.uint16(
        affordance_bits([Affordance.NAVIGATE])
    )
    return Percept(view.depth, detections, affordances)
