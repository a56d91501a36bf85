import pytest

from support.commands import answer


def test_the_speedup_is_the_ratio_of_two_timings_of_one_run():
    figures = answer("bench", "--tasks", 1)
    assert figures["steps"] > 20
    ratio = figures["dense_map_update_ms"] / figures["map_update_ms"]
    assert figures["map_update_speedup"] == pytest.approx(ratio, rel=0.05)
    ratio = (figures["paper_networks_ms"] + figures["dense_map_update_ms"]) / figures["learned_step_ms"]
    assert figures["step_speedup"] == pytest.approx(ratio, rel=0.05)
    assert figures["graph_overhead_ms"] < figures["graph_step_ms"] and figures["graph_memory_mb"] > 0
