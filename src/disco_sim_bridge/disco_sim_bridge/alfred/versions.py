"""Takes procthor's measurements of a newer AI2-THOR back to the rooms of ALFRED's layout files."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from disco_core.geometry import Array, around
from disco_sim_bridge.alfred.dataset import Layout
from disco_sim_bridge.alfred.measurements import Measured, category_of, pivot_of
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.solids import about_z

SAME_PLACE = 0.3  # metres
_TABLES = {"SideTable", "CoffeeTable", "DiningTable", "Desk", "Dresser", "TVStand", "ShelvingUnit", "Cart"}
_FRONTS = {"Cabinet", "Drawer"}


def _gap(box: Array, points: Array) -> Array:
    """From a box to each point, seen from above."""
    return np.linalg.norm(
        np.maximum(np.maximum(box[0, :2] - points[..., :2], points[..., :2] - box[1, :2]), 0), axis=-1
    )


def _moved(m: Measured, shift: Array) -> Measured:
    return replace(m, pivot=m.pivot + shift, corners=m.corners + shift)


def _units_moved_back(measured: list[Measured], layout: Layout) -> list[Measured]:
    """One pivot that differs may be a new convention. If a drawer's differs alike, the unit has moved."""
    listed = [(category_of(thor_id), pivot_of(thor_id)) for thor_id in layout.stances]

    def is_listed(m: Measured, shift: Array) -> bool:
        return any(kind == m.category and np.linalg.norm(m.pivot + shift - at) < 0.03 for kind, at in listed)

    for unit in [m for m in measured if m.category in _TABLES]:
        over = [_gap(around(unit.corners), m.corners.mean(axis=0)) == 0 for m in measured]
        fronts = [m for m, is_over in zip(measured, over, strict=True) if is_over and m.category in _FRONTS]
        for shift in (at - unit.pivot for kind, at in listed if kind == unit.category):
            if 0.04 < np.linalg.norm(shift) < 1 and any(is_listed(m, shift) for m in fronts):
                measured = [
                    _moved(m, shift) if is_over else m for m, is_over in zip(measured, over, strict=True)
                ]
                break
    return measured


def as_in_alfred(measured: list[Measured], layout: Layout) -> list[Measured]:
    """Gives each receptacle that ALFRED lists its id, and its class and place where those have changed."""
    spare, matched = dict(enumerate(_units_moved_back(measured, layout))), []
    wanted = [thor_id for thor_id in layout.stances if category_of(thor_id) in catalogue()]

    def nearest_first(cost_of: Callable[[str, Measured], float], limit: float) -> list[tuple[str, Measured]]:
        pairs = sorted((cost_of(i, m), i, n) for i in wanted for n, m in spare.items())
        taken = []
        for cost, thor_id, number in pairs:
            if cost < limit and thor_id in wanted and number in spare:
                wanted.remove(thor_id)
                taken.append((thor_id, spare.pop(number)))
        return taken

    pivots = {thor_id: pivot_of(thor_id) for thor_id in wanted}
    categories = {thor_id: category_of(thor_id) for thor_id in wanted}

    def same_class(thor_id: str, m: Measured) -> float:
        return (
            float(np.linalg.norm(m.pivot - pivots[thor_id])) if m.category == categories[thor_id] else np.inf
        )

    def under_pivot(thor_id: str, m: Measured) -> float:
        alike = {m.category, categories[thor_id]} <= _TABLES or m.category == categories[
            thor_id
        ] == "CounterTop"
        return float(_gap(around(m.corners), pivots[thor_id])) if alike else np.inf

    def other_front(thor_id: str, m: Measured) -> float:
        alike = {m.category, categories[thor_id]} == _FRONTS
        return float(np.linalg.norm(m.pivot - pivots[thor_id])) if alike else np.inf

    for cost_of in (same_class, under_pivot, other_front):
        matched += [replace(m, id=i, category=categories[i]) for i, m in nearest_first(cost_of, SAME_PLACE)]
    for thor_id, m in nearest_first(same_class, np.inf):
        matched.append(replace(_moved(m, pivots[thor_id] - m.pivot), id=thor_id))
    for thor_id in wanted:  # the newer room has nothing like it
        size = np.array(catalogue()[categories[thor_id]].size)
        yaw = about_z(np.pi - np.radians(layout.stances[thor_id][2])).round()
        box = pivots[thor_id] + np.array([[-0.5, -0.5, 0.0], [0.5, 0.5, 1.0]]) * np.abs(yaw @ size)
        matched.append(Measured(thor_id, categories[thor_id], "", pivots[thor_id], yaw, box, False))
    added_later = [m for m in spare.values() if m.category not in layout.categories]
    kept = [m for m in added_later if m.category in ("Stool", "ShelvingUnit", "Sink", "Bathtub")]
    return [*matched, *(m for m in spare.values() if m.category in layout.categories), *kept]
