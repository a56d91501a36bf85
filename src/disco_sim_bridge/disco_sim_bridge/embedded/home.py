"""A home as a scene, with its small objects placed by seed."""

import math

import numpy as np

from disco_core.errors import BadInput
from disco_core.geometry import Array, Pose
from disco_sim_bridge.alfred.rules import BODY_RADIUS
from disco_sim_bridge.embedded.carve import grown
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.collide import clearances
from disco_sim_bridge.embedded.home_file import FACINGS, Furniture, Home, Objects
from disco_sim_bridge.embedded.joinery import add_bodies, fit_together, shell
from disco_sim_bridge.embedded.looks import Style
from disco_sim_bridge.embedded.placement import find_place
from disco_sim_bridge.embedded.scene import CEILING, Scene
from disco_sim_bridge.embedded.solids import TOP, about_z
from disco_sim_bridge.embedded.thing import Thing

START_PITCH = 30


def _underside(entry: Furniture, height: float, earlier: list[Thing]) -> float:
    if entry.raised is not None:
        return entry.raised
    category = catalogue()[entry.category]
    for thing in reversed(earlier) if "sits" in category.traits or entry.category == "SinkBasin" else ():
        tops = thing.solids["prism"][thing.solids["surface"] == 1]
        is_top = len(tops) and not (thing.encloses or thing.traits & {"basin", "sits"})
        if is_top and clearances(np.ascontiguousarray(tops), np.array([entry.at]))[0] <= 0:
            return float(tops[:, TOP].max()) - height * (entry.category == "SinkBasin")
    return category.raised


def _furniture(entry: Furniture, earlier: list[Thing], room: Array, style: Style) -> Thing:
    category = catalogue()[entry.category]
    size = np.array(entry.size)[[1, 0, 2]] if entry.size else np.array(category.size)
    centre = np.array([*entry.at, _underside(entry, size[2], earlier) + size[2] / 2])
    rotation = about_z(FACINGS[entry.facing] * math.pi / 2).round()
    thing = Thing.make(f"{entry.category}|{len(earlier)}", entry.category, centre, rotation, size, style)
    if (np.clip(thing.box, *grown(room, 0.05)) != thing.box).any():
        raise BadInput(f"the {entry.category} at {list(entry.at)} goes through a wall; move or resize it")
    if "door" in thing.traits and size[2] > 1:
        thing.levels = tuple(size[2] * share for share in (-0.22, -0.02, 0.18))
    return thing


def _scatter(scene: Scene, entry: Objects, style: Style, rng: np.random.Generator) -> None:
    size = np.array(catalogue()[entry.category].size)
    thing = Thing.make(
        f"{entry.category}|{len(scene.things)}", entry.category, np.zeros(3), np.eye(3), size, style
    )
    places = [other for other in scene.things if other.category in entry.places]
    for index in rng.permutation(len(places)):
        place = places[index]

        def cost(centres: Array, place: Thing = place) -> Array:
            """Anywhere, but in a container near the front, where it can be seen."""
            return rng.random(len(centres)) - 8 * place.encloses * place.local(centres)[:, 0]

        place.is_open = place.encloses and "door" in place.traits  # its shelves exist only then
        place.changed()
        found = find_place(scene, thing, place, rng.uniform(0, math.tau) * (not place.encloses), cost)
        place.is_open = False
        place.changed()
        if found:
            (thing.centre, thing.rotation), thing.parent = found, place
            scene.things.append(thing)
            return
    problem = "no room" if places else "no such furniture"
    raise BadInput(f"the home has {problem} for a {entry.category} on {' or '.join(entry.places)}; add some")


def build_home(home: Home, seed: int, restyle: int = 0) -> Scene:
    style, room = Style(f"home {home.size}/{restyle}"), np.array([[0.0, 0.0, 0.0], [*home.size, CEILING]])
    furniture: list[Thing] = []
    for entry in home.furniture:
        furniture.append(_furniture(entry, furniture, room, style))
    furniture = add_bodies(furniture, style)
    fit_together(furniture)
    start = Pose(*home.start.at).turned(FACINGS[home.start.facing] * math.pi / 2)
    things = [*furniture, *shell(room, [grown(room, (0.0, 0.0, 1.0))], style)]
    scene = Scene(things, room, start, START_PITCH, style.light(room), seed)
    rng = np.random.default_rng(seed)
    for objects in home.objects:
        for _ in range(objects.count):
            _scatter(scene, objects, style, rng)
    outside = (np.array(home.start.at) > home.size).any()
    if outside or clearances(scene.obstacles, np.array([home.start.at]))[0] < BODY_RADIUS:
        raise BadInput(
            f"the start {list(home.start.at)} is not {BODY_RADIUS} m clear inside the room; move it"
        )
    return scene
