import math

import pytest

from disco_control.fine.actions import Action
from disco_control.fine.policy import SHIPPED_POLICY, policy_for
from disco_core.commands import Touch
from disco_core.errors import BadInput
from disco_core.geometry import Pose
from disco_core.settings import Settings
from disco_lab.collection.fine_expert import FineExpert
from disco_lab.collection.views import as_frame
from disco_perception.models import SHIPPED_PERCEPTION
from support.scenes import index_of, room


def facing(category, distance, pitch=45):
    """That far from the middle of a piece of furniture against the south wall."""
    simulator = room([{"class": category, "at": [2, 0.5]}], start=(2, 3))
    simulator.teleport(Pose(2, 0.5 + distance, -math.pi / 2), pitch)
    return simulator, index_of(simulator, category)


@pytest.mark.parametrize(
    ("category", "distance", "action"),
    [("GarbageCan", 1.0, Action.INTERACT), ("GarbageCan", 2.0, Action.AHEAD), ("Fridge", 1.75, Action.AHEAD)],
)
def test_the_expert_and_the_shipped_policy_come_near_enough_and_then_interact(category, distance, action):
    simulator, index = facing(category, distance)
    view = simulator.view
    shown = as_frame(view.color, simulator.pitch), view.depth, view.instances == index + 1
    assert policy_for(Settings(), "", "embedded").logits(*shown, category).argmax() == action
    assert FineExpert(simulator, [index]).best_actions(index) == {action}


def test_the_expert_stands_clear_of_a_door_and_gives_up_past_its_horizon():
    simulator, index = facing("Drawer", 0.6, pitch=60)
    assert simulator.touch_problem(Touch.OPEN, index) == "the door would hit the body"
    best = FineExpert(simulator, [index]).best_actions(index)
    assert best and not best & {Action.INTERACT, Action.AHEAD}

    simulator, index = facing("GarbageCan", 3.0, pitch=30)
    assert FineExpert(simulator, [index]).best_actions(index) == set()


def test_a_wrong_or_needless_policy_is_refused():
    for settings, file, body, message in (
        (Settings(fine_control="policy"), "", "ai2thor", "trained for embedded"),
        (Settings(), SHIPPED_PERCEPTION, "embedded", "does not hold DISCO's fine-policy"),
        (Settings(fine_control="off"), SHIPPED_POLICY, "embedded", "uses no policy"),
    ):
        with pytest.raises(BadInput, match=message):
            policy_for(settings, str(file), body)
