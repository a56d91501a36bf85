"""An ALFRED episode's room as a scene for the embedded simulator."""

import numpy as np

from disco_core.errors import BadInput
from disco_core.geometry import Pose, around
from disco_core.vocabulary import LAMPS
from disco_sim_bridge.alfred.dataset import Layout
from disco_sim_bridge.alfred.episode import Setup
from disco_sim_bridge.alfred.floor_plan import FloorPlan, clear_the_floor, open_space
from disco_sim_bridge.alfred.furniture import fixed_things
from disco_sim_bridge.alfred.measurements import from_thor, measured_room
from disco_sim_bridge.alfred.portables import portable_things
from disco_sim_bridge.alfred.resting import find_holders, settle
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.joinery import add_bodies, fit_together, shell
from disco_sim_bridge.embedded.looks import Style
from disco_sim_bridge.embedded.scene import Scene

UNSEEN_ROOMS = frozenset({10, 219, 308, 424, 9, 29, 215, 226, 315, 325, 404, 425})  # validation, then test
_FARTHEST_START = 3.0  # metres from the layout
_AGENT_HEIGHT = 0.901  # of THOR's agent origin above the floor


def build_scene(setup: Setup, layout: Layout, restyle: int = 0) -> Scene:
    """Uses nothing of the expert's path. A nonzero `restyle` gives the room other colours and variants."""
    style = Style(f"FloorPlan{setup.scene_num}/{restyle}", setup.scene_num in UNSEEN_ROOMS)
    measured = measured_room(setup.scene_num)
    start = setup.init_action
    if np.linalg.norm(layout.reachable - (start.x, start.z), axis=1).min() > _FARTHEST_START:
        raise BadInput("the episode starts outside its room; restore its file from ALFRED")
    places = np.array(
        [*layout.reachable, (start.x, start.z), *(stance[:2] for stance in layout.stances.values())]
    )
    reachable = from_thor(np.insert(places, 1, 0, axis=1))[:, :2].copy()
    furniture = fixed_things(measured, layout, reachable, style)
    portables = portable_things(setup.object_poses, measured, style)

    floor = np.array([0, 0, start.y - _AGENT_HEIGHT])
    for thing in (*furniture, *portables):
        thing.centre -= floor
    small = [
        m
        for m in measured
        if m.category in catalogue() and catalogue()[m.category].traits & {"portable", "sits"}
    ]
    standing = find_holders(furniture, portables, np.array([around(m.corners) - floor for m in small]))

    furniture = add_bodies(furniture, style)
    plan = FloorPlan(reachable, furniture + portables)
    furniture = clear_the_floor(plan, furniture, standing)
    clear_the_floor(plan, [thing for thing in portables if thing.parent is None], standing)
    fit_together(furniture)
    settle(portables, furniture)
    ground = next(m for m in measured if m.category == "Floor")
    room, space = open_space(plan, furniture + portables, around(ground.corners))

    switched = {toggle.category: toggle.is_on for toggle in setup.object_toggles}
    for thing in furniture:
        thing.is_on = switched.get(thing.category, thing.category in LAMPS)
        thing.changed()
    x, y, _ = from_thor([start.x, start.y, start.z]).tolist()
    pose = Pose(x, y).turned(-np.radians(start.rotation).item())
    things = [*portables, *furniture, *shell(room, space, style)]
    return Scene(things, room, pose, start.horizon, style.light(room), setup.random_seed)
