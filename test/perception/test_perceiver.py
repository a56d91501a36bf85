import numpy as np
import pytest

from disco_core.commands import Interact, Move, Touch, Turn
from disco_core.vocabulary import CLASSES
from disco_perception.models import Oracle
from disco_perception.perceiver import Perceiver
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.oracle import ground_truth
from support.scenes import Puppet, index_of, room


def perceive(body):
    return Perceiver(Oracle()).perceive(body.frame, ground_truth(body.simulator))


def test_a_thing_ahead_and_to_the_right_stays_put_when_the_robot_turns():
    body = SimulatedBody(room([{"class": "FloorLamp", "at": [1.8, 1.2]}], start=(0.5, 2.25)))
    body.simulator.objects[0].size[:2] = 1.2  # wide enough to be seen from both headings
    body.simulator.objects[0].changed()
    body.simulator.scene.changed()
    for command in (Move(0.25), Turn(-np.pi / 2)):
        body.act(command)
        points = perceive(body)[1].points
        lamp = points[points["label"] == CLASSES.index("FloorLamp") + 1]
        assert len(lamp) and np.hypot(lamp["x"] - 1.3, lamp["y"] + 1.05).max() < 0.61


def test_the_floor_is_flat_and_navigable():
    points = perceive(SimulatedBody(room()))[1].points
    navigable = points[points["affordances"] & 1 > 0]
    assert len(navigable) > 20_000
    assert navigable["z"] == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("carrier", ["Book", "Bowl", "Box"])
def test_what_is_held_leaves_no_points(carrier):
    objects = [{"class": name, "on": "Desk"} for name in (carrier, "Watch")]
    puppet = Puppet(room([{"class": "Desk", "at": [2, 0.4]}], objects))
    if carrier != "Book":
        puppet.does((Touch.PICK_UP, "Watch"), (Touch.PUT, carrier))
    index = index_of(puppet.simulator, carrier)
    puppet.face(index)
    body = SimulatedBody(puppet.simulator)
    body.act(
        Interact(Touch.PICK_UP, carrier, (0, 0, 0), puppet.simulator.view.instances == index + 1, carrier)
    )
    for command in (Turn(np.pi / 2), Turn(np.pi / 2), Move(0.25)):
        body.act(command)
    percept, cloud = perceive(body)
    assert (puppet.simulator.view.instances == index + 1).mean() > 0.05
    assert percept.detections.items == () and not cloud.points["label"].any()
    assert np.nanmin(percept.depth) > 1
