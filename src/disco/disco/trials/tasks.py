"""Seeded go-to and pick-and-place tasks in the shipped homes."""

import hashlib
import json
import re
import time
from pathlib import Path
from typing import Any

import numpy as np

from disco.trials.rig import started
from disco_core.errors import BadInput
from disco_core.tasks import TaskParameters, TaskRequest, TaskType, Verb
from disco_core.vocabulary import CLASSES, in_words
from disco_lab.evaluation.metrics import rate
from disco_robot_bridge.config import RobotConfig
from disco_sim_bridge.embedded.home import build_home
from disco_sim_bridge.embedded.home_file import load_home

HOMES = ("kitchen", "living_room", "bedroom", "bathroom")


def task_for(seed: int) -> tuple[str, str, TaskParameters]:
    """A home, a sentence and its meaning. Only things in the open are asked for."""
    name, rng = HOMES[seed // 2 % len(HOMES)], np.random.default_rng(seed)
    scene = build_home(home := load_home(name), seed)
    things = [it for it in scene.things if it.category in CLASSES and not scene.is_shut_away(it)]
    if seed % 2 == 0:
        target = str(rng.choice(sorted({it.category for it in things})))
        return name, f"go to the {in_words(target)}", TaskParameters(Verb.GO_TO, target)
    places = {place for entry in home.objects for place in entry.places} - {
        it.category for it in things if it.encloses
    }
    target = str(rng.choice(sorted({it.category for it in things if it.parent})))
    taken = {it.parent.category for it in scene.things if it.parent and target in it.category}
    place = str(rng.choice(sorted(places - taken - {"StoveBurner"})))
    return (
        name,
        f"put the {in_words(target)} on the {in_words(place)}",
        TaskParameters(TaskType.PLACE, target, place),
    )


def _megabytes(pid: int) -> float:
    """The most that it has held."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def run_task(config: RobotConfig, seed: int) -> dict[str, Any]:
    home, sentence, meaning = task_for(seed)
    with started(config, home, seed) as rig:
        rig.client.wait(lambda: rig.is_fine("mapping"), "mapping", 60)
        rig.reports.clear()
        start, result = time.monotonic(), rig.client.do(TaskRequest(sentence))
        seconds, verdict = time.monotonic() - start, rig.client.verdict([meaning])
        figures = [{it.key: float(it.value) for it in report.values} for report in rig.reports["mapping"]]
        return {
            "seed": seed,
            "home": home,
            "sentence": sentence,
            "success": verdict.success and result.claimed,
            "claimed": result.claimed,
            "reason": result.message,
            "contacts": rig.contacts,
            "seconds": round(seconds, 1),
            "frames_per_second": [it["frames_per_second"] for it in figures],
            "greatest_delay_ms": [it["greatest_delay_ms"] for it in figures],
            "mapping_mb": round(_megabytes(rig.graph.processes["mapping"].pid)),
        }


def digest(config: RobotConfig) -> str:
    return hashlib.sha256(config.model_dump_json().encode()).hexdigest()[:16]


def earlier_trials(file: Path, seed: int, settings: str) -> list[dict[str, Any]]:
    """Of a run that is to be resumed."""
    try:
        trials = [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []
        if all((it["seed"], it["settings"]) == (n, settings) for n, it in enumerate(trials, seed)):
            return trials
    except (ValueError, KeyError, TypeError):
        pass
    raise BadInput(f"{file} is of another seed or robot, or is damaged; use another --out")


def summarise(trials: list[dict[str, Any]]) -> dict[str, Any]:
    rates, delays = (
        [value for it in trials for value in it[key]] or [0]
        for key in ("frames_per_second", "greatest_delay_ms")
    )
    return {
        "success": rate([it["success"] for it in trials]),
        "false_claims": sum(it["claimed"] and not it["success"] for it in trials),
        "contacts": sum(it["contacts"] for it in trials),
        "median_seconds": float(np.median([it["seconds"] for it in trials])),
        "frames_per_second": round(float(np.mean(rates)), 1),
        "median_of_greatest_delays_ms": float(np.median(delays)),
        "greatest_delay_ms": max(delays),
        "mapping_mb": max(it["mapping_mb"] for it in trials),
    }
