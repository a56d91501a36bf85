import numpy as np
import pytest

from disco_core.records import POINT, PerceptionCapabilities, SemanticPoints
from disco_core.settings import make_settings
from disco_core.tasks import TaskType
from disco_lab.dense_map import DenseMap
from disco_mapping.labels import soft_labels
from disco_mapping.mapper import Mapper
from disco_perception.models import Oracle
from disco_sim_bridge.oracle import ground_truth
from support.scenes import carry_out, loop_in, shipped

SMALL = PerceptionCapabilities("test", ("Apple", "Mug"), ("navigate", "pick_up"))


def cloud(*groups):
    """Each group is a count, x, y, a label and affordance bits."""
    points = [np.array([(x, y, 0, 0, label, bits)] * count, POINT) for count, x, y, label, bits in groups]
    return SemanticPoints(1, np.concatenate([np.empty(0, POINT), *points]))


def mapper(switches="", capabilities=SMALL):
    return Mapper(capabilities, 0.2, make_settings("best", switches))


def test_it_equals_the_dense_autograd_statement_along_a_task():
    clouds = []

    def keep(loop):
        clouds.append(loop.perceiver.perceive(loop.body.frame, ground_truth(loop.body.simulator))[1])

    carry_out(loop_in(shipped("kitchen"), on_step=keep), TaskType.PLACE, "Apple", "GarbageCan")
    fast = mapper(capabilities=Oracle.capabilities)
    dense = DenseMap(fast.representation.queries, len(Oracle.capabilities.labels))
    for points in clouds[:12]:
        fast.update(points)
        expected = dense.update(points.points)
    whole = fast.whole()
    (i, j), (rows, columns) = np.add(whole.first, 40), whole.seen.shape
    assert whole.seen.sum() > 80
    np.testing.assert_allclose(whole.probabilities, expected[i : i + rows, j : j + columns], atol=1e-4)
    np.testing.assert_allclose(fast.representation.queries, dense.queries.detach(), atol=1e-4)


def test_labels_are_shares_over_the_greatest_share_and_need_over_500_points():
    points = cloud(
        (200, 0, 0, 1, 2), (800, 0, 0, 0, 1), (50, 0.25, 0, 1, 2), (950, 0.25, 0, 0, 0), (500, 0.5, 0, 1, 2)
    )
    labels = soft_labels(points.points, 2, 2)
    assert labels.visible.tolist() == [[True], [True]]
    assert labels.values.tolist() == [[1, 0, 1, 1], [0.25, 0, 0, 0.25]]


def test_the_map_grows_past_twenty_metres_and_keeps_what_it_had():
    growing = mapper()
    growing.update(cloud((600, 1, -2, 1, 2)))
    growing.update(cloud((600, -31, 44, 2, 2)))
    assert [place[:3] for query in ("apple", "Mug") for place in growing.places(query)[0]] == [
        ("Apple", 1, -2),
        ("Mug", -31, 44),
    ]


@pytest.mark.parametrize(("switches", "remains"), [("", False), ("map_model=cell", True)])
def test_a_thing_that_has_gone_fades_unless_the_cells_are_binary(switches, remains):
    fading = mapper(switches)
    fading.update(cloud((600, 0, 0, 1, 2)))
    fading.update(cloud((600, 0, 0, 0, 1)))
    assert bool(fading.places("Apple")[0]) == remains


def test_more_gradient_steps_make_it_surer():
    maps = [mapper(f"gradient_steps={steps}") for steps in (1, 10)]
    few, many = (each.update(cloud((600, 0, 0, 1, 2))).probabilities[0, 0, 0] for each in maps)
    assert 0.5 < few < many


def test_an_empty_or_wild_cloud_changes_nothing():
    steady = mapper()
    before = steady.update(cloud((600, 0, 0, 1, 2))).probabilities
    steady.update(cloud())
    steady.update(cloud((600, np.nan, 0, 1, 0), (600, np.inf, 0, 1, 0)))
    assert np.array_equal(steady.whole().probabilities, before)


def test_it_says_why_there_are_no_places():
    assert mapper().places("an apple") == ([], "the map has no apple")
    assert "nothing that this map can hold" in mapper().places("a giraffe")[1]


def test_without_the_navigation_affordance_heights_say_what_is_free():
    points = cloud((600, 0, 0, 0, 0), (600, 1, 0, 0, 1))
    points.points["z"][600:] = 0.5
    for switches, free_x in (("", 1), ("navigation_affordance=off", 0)):
        floor = mapper(switches)
        floor.update(points)
        assert [place.x for place in floor.places("navigate")[0]] == [free_x]
