import pytest

from support.commands import answer


def test_the_speedup_is_the_ratio_of_two_timings_of_one_run():
    figures = answer("bench", "--tasks", 1, "--quick")
    assert figures["steps"] > 20
    ratio = figures["dense_map_update_ms"] / figures["map_update_ms"]
    assert figures["map_update_speedup"] == pytest.approx(ratio, rel=0.05)
