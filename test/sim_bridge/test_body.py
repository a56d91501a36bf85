import numpy as np
import pytest

from disco_core.commands import ActCode, Interact, Touch
from disco_core.vocabulary import CLASSES
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.looks import SEEN_VARIANTS, TEXTURE, TEXTURES, UNSEEN_TEXTURES, Style
from support.scenes import Puppet, index_of, room, shipped


def test_picking_up_something_tiny_is_seen_to_work_and_a_second_try_to_fail():
    simulator = room([{"class": "Desk", "at": [2, 0.4]}], [{"class": "CreditCard", "on": "Desk"}])
    card = index_of(simulator, "CreditCard")
    Puppet(simulator).face(card)
    body = SimulatedBody(simulator)
    pick_up = Interact(
        Touch.PICK_UP, "CreditCard", (0, 0, 0), simulator.view.instances == card + 1, "CreditCard"
    )
    assert [body.act(pick_up).code for _ in range(2)] == [ActCode.NONE, ActCode.FAILED]
    assert body.frame.body.held == "CreditCard" and body.misread_outcomes == 0


def test_a_seed_fixes_the_frames_and_another_moves_the_objects():
    first, again, other = shipped("kitchen", 1), shipped("kitchen", 1), shipped("kitchen", 2)
    assert np.array_equal(first.view.color, again.view.color)
    apples = [simulator.objects[index_of(simulator, "Apple")].centre for simulator in (first, other)]
    assert not np.allclose(*apples)


def test_every_class_has_variants_of_several_parts():
    for name in CLASSES:
        category = catalogue()[name]
        if not category.traits & {"door", "slides"}:  # those are built in containers.py
            assert len(set(category.variants)) >= SEEN_VARIANTS, name
            assert all(len(parts) >= 2 for parts in category.variants), name


@pytest.mark.parametrize("is_unseen", [False, True])
def test_some_looks_are_kept_for_unseen_rooms(is_unseen):
    looks = [Style(str(seed), is_unseen).look("Sofa", "Sofa|1", "fabric", False) for seed in range(60)]
    assert any(look.variant >= SEEN_VARIANTS for look in looks) == is_unseen
    assert any(TEXTURES[int(look["main"][TEXTURE])] in UNSEEN_TEXTURES for look in looks) == is_unseen
