"""What a depth frame and a semantic frame cost, in one room and after a floor of 60 m x 60 m."""

import itertools
import time

import numpy as np

from disco_core.geometry import DepthView, Pose
from disco_core.records import SemanticPoints
from disco_core.settings import ROBOT_SWITCHES, make_settings
from disco_lab.loop import Loop
from disco_mapping.mapper import Mapper
from disco_mapping.obstacles import Obstacles
from disco_perception.models import Oracle
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.oracle import ground_truth
from disco_sim_bridge.world import open_home

_SIDE, _SPACING = 60, 4  # metres; the same room is seen at each point of that lattice
_REPEATS = 40


def floor_costs() -> dict[str, float]:
    """Median milliseconds. The two maps take turns, so that a busy machine slows both."""
    settings, simulator = make_settings(switches=ROBOT_SWITCHES), open_home(Engine(), "living_room", 0)
    loop = Loop(SimulatedBody(simulator), Oracle(), settings)
    frame = loop.body.frame
    percept, cloud = loop.perceiver.perceive(frame, ground_truth(simulator))
    view = DepthView(percept.depth, frame.intrinsics, frame.camera).thinned(150)  # as from a bridge

    def fuse(mapper: Mapper, x: float, y: float) -> float:
        points = cloud.points.copy()
        points["x"], points["y"] = points["x"] + x, points["y"] + y
        started = time.perf_counter()
        mapper.sense(view._replace(camera=Pose(x, y).matrix @ view.camera), Pose(x, y))
        mapper.update(SemanticPoints(1, points))
        return 1000 * (time.perf_counter() - started)

    room, floor = (Mapper(Oracle.capabilities, 0.2, settings, Obstacles(0.2, 1.4)) for _ in range(2))
    for x, y in itertools.product(range(0, _SIDE + 1, _SPACING), repeat=2):
        fuse(floor, x, y)
    small, large = np.median([(fuse(room, 0, 0), fuse(floor, _SIDE, _SIDE)) for _ in range(_REPEATS)], axis=0)
    return {
        "room_frame_ms": float(small),
        "floor_frame_ms": float(large),
        "floor_frame_ratio": float(large / small),
    }
