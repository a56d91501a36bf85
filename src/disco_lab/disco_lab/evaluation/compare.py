"""`disco compare`."""

from pathlib import Path
from typing import Any

from scipy.stats import binomtest

from disco_core.errors import BadInput
from disco_lab.evaluation.metrics import central, fractions, percent, resampled
from disco_lab.evaluation.results import EPISODES, read_lines, read_run
from disco_sim_bridge.alfred.dataset import TEST_SPLITS


def compare_runs(first: Path, second: Path) -> dict[str, Any]:
    runs = read_run(first), read_run(second)
    if any(run["command"] != "eval" for run in runs):
        raise BadInput("compare takes two folders that `disco eval` wrote")
    if any(run["split"] in TEST_SPLITS for run in runs):
        raise BadInput("only the leaderboard can score the test splits; compare runs on a validation split")
    a, b = read_lines(first / EPISODES), read_lines(second / EPISODES)
    shared = sorted(a.keys() & b.keys())
    if not shared:
        raise BadInput(f"{first} and {second} share no episode; evaluate both on one split with one seed")
    only_a, only_b = (
        [episode for episode in shared if this[episode]["success"] and not other[episode]["success"]]
        for this, other in ((a, b), (b, a))
    )
    result: dict[str, Any] = {
        "episodes": len(shared),
        "only_first": only_a,
        "only_second": only_b,
        "p_value": binomtest(len(only_a), len(only_a + only_b)).pvalue if only_a or only_b else 1.0,
        "differences": {
            name: [value, runs[1].get(name)] for name, value in runs[0].items() if runs[1].get(name) != value
        },
    }
    of_a, of_b = (fractions([records[episode] for episode in shared]) for records in (a, b))
    for name in of_a:
        result[name] = {
            "first": percent(of_a[name]),
            "second": percent(of_b[name]),
            "difference": round(percent(of_b[name]) - percent(of_a[name]), 2),
            "interval": central(resampled(of_b[name]) - resampled(of_a[name])),
        }
    return result
