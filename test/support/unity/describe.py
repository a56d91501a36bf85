"""The embedded simulator's state as THOR's metadata and images: left-handed, with y up."""

import math

import numpy as np
from scipy import ndimage

from disco_sim_bridge.alfred.rules import IMAGE_SIZE, INTRINSICS, REACH

DISHES = {"Bowl", "Cloth", "Cup", "Mug", "Pan", "Plate", "Pot"}


def to_thor(x, y, z):
    return {"x": -float(y), "y": float(z), "z": float(x)}


def ids_of(simulator):
    """Walls are no objects in THOR, and their names have no bar."""
    ids = []
    for index, thing in enumerate(simulator.objects):
        is_structure = thing.id == thing.category and "scenery" in thing.traits
        is_fit = is_structure or ("|" in thing.id and thing.id not in ids)
        ids.append(thing.id if is_fit else f"{thing.id}|{index}")
    return ids


def _palette(count):
    """Row 0 is the background."""
    codes = (np.arange(count + 1) * 2654435761 + 12345) % 2**24
    return np.stack([codes >> 16, codes >> 8 & 255, codes & 255], axis=1).astype(np.uint8)


def _in_reach(simulator):
    view = simulator.view
    points = INTRINSICS.unproject(*np.indices(view.depth.shape), view.depth, view.camera)
    is_near = np.hypot(points[..., 0] - simulator.pose.x, points[..., 1] - simulator.pose.y) <= REACH
    return np.bincount(view.instances[is_near], minlength=len(simulator.objects) + 1)[1:] > 0


def _objects(simulator, ids, dirty, is_newer):
    things, is_visible = simulator.objects, _in_reach(simulator)
    contents = {n: simulator.contents(n) for n, it in enumerate(things) if "receptacle" in it.traits}
    return [
        {
            "objectId": ids[n],
            "objectType": "Bottle" if is_newer and it.category == "Glassbottle" else it.category,
            "position": to_thor(*it.centre),
            "rotation": {
                "x": 0.0,
                "y": -math.degrees(math.atan2(it.rotation[1, 0], it.rotation[0, 0])),
                "z": 0.0,
            },
            "visible": bool(is_visible[n]),
            "pickupable": "portable" in it.traits,
            "receptacle": "receptacle" in it.traits,
            "openable": bool(it.traits & {"door", "slides", "lid"}),
            "toggleable": "switch" in it.traits,
            "sliceable": "sliceable" in it.traits,
            "dirtyable": it.category in DISHES,
            "isOpen": it.is_open,
            "isToggled": it.is_on,
            "isSliced": it.is_gone,
            "isDirty": it.category in DISHES and dirty(ids[n]),
            "receptacleObjectIds": [ids[inside] for inside in contents[n]] if n in contents else None,
            "parentReceptacles": [ids[holder] for holder in contents if n in contents[holder]] or None,
        }
        for n, it in enumerate(things)
        if "|" in ids[n]
    ]


def describe(simulator, dirty, wanted, is_newer):
    """`wanted` are the flags that Initialize set."""
    view, ids, pitch = simulator.view, ids_of(simulator), simulator.pitch
    palette, held = _palette(len(ids)), simulator.held
    metadata = {
        "screenWidth": IMAGE_SIZE,
        "screenHeight": IMAGE_SIZE,
        "thirdPartyCameras": None,
        "agent": {
            "position": to_thor(*simulator.pose[:2], 0.901),
            "rotation": {"x": 0.0, "y": -math.degrees(simulator.pose.yaw) % 360, "z": 0.0},
            "cameraHorizon": pitch + 2e-5,  # Unity's angles are never quite whole
        },
        "objects": _objects(simulator, ids, dirty, is_newer),
        "inventoryObjects": [{"objectId": ids[simulator.objects.index(held)], "objectType": held.category}]
        if held
        else [],
        "colors": [
            {"color": color, "name": name} for color, name in zip(palette[1:].tolist(), ids, strict=True)
        ],
        "colorBounds": [
            {
                "color": palette[n].tolist(),
                "bounds": [at[1].start, IMAGE_SIZE - at[0].stop, at[1].stop, IMAGE_SIZE - at[0].start],
            }
            for n, at in enumerate(ndimage.find_objects(view.instances), 1)
            if at
        ],
    }
    images = {"image": view.color}
    if wanted.get("renderDepthImage"):
        images["image_depth"] = view.depth
    if wanted.get("renderInstanceSegmentation" if is_newer else "renderObjectImage"):
        images["image_ids"] = palette[view.instances]
    return metadata, images
