"""Apart from the other robot tests, whose graph would still be running in the same namespace."""

import math

from disco.trials.stops import try_stop
from support.robot_graph import living_room


def test_a_shutdown_leaves_the_base_stopped():
    with living_room() as rig:
        assert try_stop(rig, "shutdown", 0.3, speed=0).seconds < math.inf
