"""`disco submission`: the file that ALFRED's leaderboard takes."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from disco_core.errors import BadInput
from disco_core.files import write_atomically
from disco_lab.evaluation.results import EPISODES, Record, list_digest, read_lines, read_run
from disco_sim_bridge.alfred.dataset import TEST_SPLITS
from disco_sim_bridge.engines import THOR

_FILTERS = ("limit", "task_types", "rooms", "only")
_OWN = ("split", "episode_list", "parses")  # what may differ between the two runs


def _check(folder: Path, run: Record) -> None:
    if run["command"] != "eval" or run["split"] not in TEST_SPLITS:
        raise BadInput(f"{folder} is not from `disco eval` on {' or '.join(TEST_SPLITS)}")
    if run["simulator"] != THOR:
        raise BadInput(f"{folder} is from the {run['simulator']} simulator; run it with --sim {THOR}")
    if run["oracles"]:
        raise BadInput(f"{folder} used the oracle for {run['oracles'][0]}, which the leaderboard forbids")
    if any(run[name] for name in _FILTERS):
        raise BadInput(
            f"episodes are missing from {folder}; run all of {run['split']}, with no --limit or filter"
        )


def _entries(folder: Path, run: Record) -> list[Record]:
    records = dict(sorted(read_lines(folder / EPISODES).items()))
    if list_digest(list(records)) != run["episode_list"]:
        raise BadInput(
            f"episodes are missing from {folder}; give its `disco eval` command again to finish it"
        )
    for episode, record in records.items():
        if "traceback" in record:
            cure = f"delete its line from {EPISODES}, and give the `disco eval` command again"
            raise BadInput(f"{episode.path}, sentence {episode.repeat}, crashed in {folder}; {cure}")
    return [{record["task_id"]: record["calls"]} for record in records.values()]


def write_submission(folders: Sequence[Path], out: Path) -> dict[str, Any]:
    runs = {folder: read_run(folder) for folder in folders}
    for folder, run in runs.items():
        _check(folder, run)
    if sorted(run["split"] for run in runs.values()) != sorted(TEST_SPLITS):
        raise BadInput(f"give one run of {' and one of '.join(TEST_SPLITS)}")
    first, second = runs.values()
    if differing := [name for name in first if first[name] != second.get(name) and name not in _OWN]:
        raise BadInput(f"the two runs differ in {differing[0]}; a submission is of one agent")
    if out.resolve().parent in (folder.resolve() for folder in folders) and out.exists():
        raise BadInput(f"{out} is part of a run; use another --out")
    entries = {run["split"]: _entries(folder, run) for folder, run in runs.items()}
    write_atomically(out, json.dumps(entries, indent=4, sort_keys=True))
    return {"file": str(out), **{split: len(entries[split]) for split in TEST_SPLITS}}
