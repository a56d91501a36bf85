import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from disco_sim_bridge.embedded.collide import collisions
from disco_sim_bridge.embedded.solids import about_z, prism_around


def prism(x, y, yaw=0.0, length=0.1, width=0.1):
    return prism_around(np.array([x, y, 0.5]), about_z(yaw) * (length, width, 0.5), False)


metres, halves = st.floats(-3, 3), st.floats(0.01, 2)
prisms = st.lists(st.builds(prism, metres, metres, st.floats(0, math.tau), halves, halves), min_size=1)


@given(prisms, prisms)
def test_what_a_probe_hits_does_not_depend_on_where_the_other_probes_are(probes, others):
    far_and_wide = np.array([*probes, prism(-99, -99), prism(99, 99)])
    alone = [collisions(probe[None], np.array(others))[0] for probe in probes]
    assert alone == collisions(far_and_wide, np.array(others))[:-2].tolist()
