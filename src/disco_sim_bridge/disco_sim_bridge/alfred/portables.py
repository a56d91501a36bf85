"""An episode's movable things: their boxes, posed."""

from collections import defaultdict

import numpy as np

from disco_core.errors import BadInput
from disco_core.geometry import Array
from disco_sim_bridge.alfred.episode import ObjectPose
from disco_sim_bridge.alfred.measurements import Measured, from_thor, rotation_from_thor
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.looks import Style
from disco_sim_bridge.embedded.solids import about_z
from disco_sim_bridge.embedded.thing import Thing

# These models were turned between ALFRED's THOR and procthor's: THOR's Euler angles from new to old.
_TURNED = {
    **dict.fromkeys(("Fork", "Ladle", "Pen", "Pencil", "Spoon", "SprayBottle"), (0, 90, 0)),
    "ButterKnife": (0, 90, 90),
    "Knife": (0, 270, 90),
    "Spatula": (0, 270, 0),
}


def _shape(category: str, model: Measured | None) -> tuple[Array, Array, Array]:
    """Its centre and axes in the frame of ALFRED's model, and its size."""
    entry = catalogue()[category]
    if model is None:
        return np.array([0, 0, entry.size[2] / 2]), np.eye(3), np.array(entry.size)
    corners = (model.corners - model.pivot) @ model.rotation
    corners = corners @ rotation_from_thor(*_TURNED.get(category, (0, 0, 0))).T
    axes, extent = np.eye(3), np.ptp(corners, axis=0)
    if "long" in entry.traits:
        axes = about_z(np.pi / 2 * (extent[1] > extent[0])).round()
        # A pan's and a mug's pivots are in their bodies, so the box leans towards the handle.
        handle = {"Pan": -1, "Mug": 1}.get(category, 0)
        if handle * (corners.mean(axis=0) @ axes[:, 0]) < 0 or (
            not handle and category in ("Knife", "Spatula")
        ):
            axes = axes @ about_z(np.pi).round()
    return corners.mean(axis=0), axes, np.ptp(corners @ axes, axis=0)


def portable_things(poses: list[ObjectPose], room: tuple[Measured, ...], style: Style) -> list[Thing]:
    """Names differ between THOR's versions, so each takes the model whose usual place is nearest to it."""
    places = defaultdict(list)
    for pose in poses:
        places[pose.name].append(from_thor([pose.position.x, pose.position.y, pose.position.z]))
    shapes = {}
    for name, pivots in places.items():
        category = name.split("_")[0]
        if category not in catalogue():
            raise BadInput(f"the episode has an object {name!r} of no known class; restore it from ALFRED")
        models = [m for m in room if m.category == category]
        gaps = [np.linalg.norm(np.array(pivots) - m.pivot, axis=1).min() for m in models]
        shapes[name] = _shape(category, models[np.argmin(gaps)] if models else None)
    things = []
    for pose in poses:
        category, at = pose.name.split("_")[0], pose.position
        centre, axes, size = shapes[pose.name]
        rotation = rotation_from_thor(pose.rotation.x, pose.rotation.y, pose.rotation.z)
        centre = from_thor([at.x, at.y, at.z]) + rotation @ centre
        thor_id = f"{category}|{at.x:+06.2f}|{at.y:+06.2f}|{at.z:+06.2f}"
        things.append(Thing.make(thor_id, category, centre, rotation @ axes, size, style, pose.name))
    return things
