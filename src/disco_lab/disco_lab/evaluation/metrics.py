"""ALFRED's four scores, and intervals for them. Everything is in percent."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import binomtest

from disco_core.geometry import Array

RESAMPLES = 2000


def rate(flags: Sequence[bool]) -> dict[str, Any]:
    """With its count and Wilson's 95% interval."""
    if not flags:
        return {"percent": None, "count": 0, "interval": None}
    interval = binomtest(sum(flags), len(flags)).proportion_ci(method="wilson")
    return {
        "percent": round(100 * sum(flags) / len(flags), 2),
        "count": len(flags),
        "interval": [round(100 * float(limit), 2) for limit in interval],
    }


def fractions(records: Sequence[dict[str, Any]]) -> dict[str, Array]:
    """For each score, each episode's [numerator, denominator]: a score is the ratio of their sums."""
    success, met, possible, steps, expert = (
        np.array([record[name] for record in records], float)
        for name in ("success", "conditions_met", "conditions", "steps", "expert_steps")
    )
    weight = expert * np.minimum(1, expert / np.maximum(steps, 1))
    return {
        "sr": np.column_stack([success, np.ones(len(records))]),
        "gc": np.column_stack([met, possible]),
        "plw_sr": np.column_stack([weight * success, expert]),
        "plw_gc": np.column_stack([weight * met / possible, expert]),
    }


def percent(pairs: Array) -> float:
    return round(100 * float(pairs[:, 0].sum() / max(pairs[:, 1].sum(), 1e-9)), 2)


def resampled(pairs: Array) -> Array:
    """The score of bootstrap samples. Equal lengths draw the same episodes, which pairs two runs."""
    rng = np.random.default_rng(0)
    sums = np.array([pairs[rng.integers(len(pairs), size=len(pairs))].sum(axis=0) for _ in range(RESAMPLES)])
    return 100 * sums[:, 0] / np.maximum(sums[:, 1], 1e-9)


def central(values: Array) -> list[float]:
    return np.quantile(values, [0.025, 0.975]).round(2).tolist()


def scores(records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    parts = fractions(records)
    intervals = {name: central(resampled(pairs)) for name, pairs in parts.items()}
    intervals["sr"] = rate([record["success"] for record in records])["interval"]
    return {
        "episodes": len(records),
        **{name: percent(pairs) for name, pairs in parts.items()},
        "intervals": intervals,
    }
