import pytest

from disco_lab.evaluation.metrics import rate, scores


def record(success, met, possible, steps, expert):
    return {
        "success": success,
        "conditions_met": met,
        "conditions": possible,
        "steps": steps,
        "expert_steps": expert,
    }


def test_the_four_scores_are_alfreds():
    records = [
        record(True, 1, 1, 40, 10),
        record(True, 3, 3, 20, 30),
        record(False, 1, 4, 120, 60),
        record(False, 0, 2, 0, 100),
    ]
    result = scores(records)
    assert (result["sr"], result["gc"]) == (50, 50)  # pooled: the mean of the ratios would be 56.25
    assert result["plw_sr"] == pytest.approx(100 * (10 / 4 + 30) / 200)
    assert result["plw_gc"] == pytest.approx(100 * (10 / 4 + 30 + 60 / 2 / 4) / 200)
    assert all(low <= result[name] <= high for name, (low, high) in result["intervals"].items())


def test_a_rate_has_wilsons_interval():
    assert rate([True] * 81 + [False] * 182)["interval"] == pytest.approx([25.53, 36.62], abs=0.01)
