"""A run's folder. A kill at any moment loses only the episodes that were still running."""

import fcntl
import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from disco_core import __version__
from disco_core.errors import BadInput
from disco_core.files import read_text, write_atomically
from disco_sim_bridge.alfred.dataset import EpisodeId
from disco_sim_bridge.engines import Engine

FORMAT = 1
RUN, EPISODES, SUMMARY, TIMINGS = "run.json", "episodes.jsonl", "summary.json", "timings.jsonl"
_MAX_BYTES = 1_000_000_000

Record = dict[str, Any]


def _json(text: str, where: str) -> Record:
    try:
        record = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(f"{where} is damaged ({error.msg}); restore it, or use another folder") from error
    if not isinstance(record, dict):
        raise BadInput(f"{where} is not a DISCO result; use another folder")
    return record


def read_run(folder: Path) -> Record:
    run = _json(read_text(folder / RUN, "run description", _MAX_BYTES), str(folder / RUN))
    if run.get("format") != FORMAT:
        raise BadInput(f"{folder} holds results of format {run.get('format')}, and this DISCO reads {FORMAT}")
    return run


def read_lines(file: Path) -> dict[EpisodeId, Record]:
    """A last line with no end was cut short by a kill, and does not count."""
    lines = read_text(file, "results", _MAX_BYTES).split("\n")[:-1] if file.exists() else []
    records = [_json(line, f"{file}, line {number},") for number, line in enumerate(lines, 1) if line.strip()]
    if any("episode" not in record or "repeat" not in record for record in records):
        raise BadInput(f"{file} is not a DISCO result; use another folder")
    return {EpisodeId(record["episode"], record["repeat"]): record for record in records}


def list_digest(episodes: Sequence[EpisodeId]) -> str:
    return hashlib.sha256(json.dumps(episodes).encode()).hexdigest()[:16]


class ResultFolder:
    def __init__(
        self, folder: Path, command: str, engine: Engine, settings: Record, episodes: Sequence[EpisodeId]
    ) -> None:
        self.folder, self.episodes = folder, episodes
        self.run: Record = json.loads(  # as it will read back
            json.dumps(
                {
                    "format": FORMAT,
                    "command": command,
                    "version": __version__,
                    "simulator": engine.name,
                    "simulator_version": engine.version,
                    **settings,
                    "episode_list": list_digest(episodes),
                }
            )
        )
        self._done: dict[EpisodeId, Record] = {}
        self.timings: dict[EpisodeId, Record] = {}

    def __enter__(self) -> Self:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._lock = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._resume()
        except BaseException as error:
            os.close(self._lock)
            if isinstance(error, BlockingIOError):
                raise BadInput(
                    f"another run is writing to {self.folder}; wait for it, or use another --out"
                ) from None
            raise
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._lock)

    def _resume(self) -> None:
        if (self.folder / RUN).exists():
            earlier = read_run(self.folder)
            for name, value in self.run.items():
                if earlier.get(name) != value:
                    raise BadInput(
                        f"{self.folder} holds a run with {name} {earlier.get(name)!r}, not {value!r}; "
                        "repeat its settings, or use another --out"
                    )
        elif taken := [name for name in (EPISODES, SUMMARY, TIMINGS) if (self.folder / name).exists()]:
            raise BadInput(f"{self.folder} already has a {taken[0]} that is not DISCO's; use another --out")
        else:
            write_atomically(self.folder / RUN, json.dumps(self.run, indent=1) + "\n")
        self._done, self.timings = read_lines(self.folder / EPISODES), read_lines(self.folder / TIMINGS)
        self._rewrite()

    def _rewrite(self) -> None:
        for name, records in ((EPISODES, self._done), (TIMINGS, self.timings)):
            if records or (self.folder / name).exists():
                write_atomically(
                    self.folder / name, "".join(json.dumps(records[key]) + "\n" for key in sorted(records))
                )

    @property
    def pending(self) -> list[EpisodeId]:
        return [episode for episode in self.episodes if episode not in self._done]

    @property
    def records(self) -> list[Record]:
        return [self._done[episode] for episode in sorted(self._done)]

    def add(self, episode: EpisodeId, record: Record, timing: Record | None = None) -> float:
        """Returns the share done. Timings have their own file, so that equal runs write equal episodes."""
        for name, records, fields in ((TIMINGS, self.timings, timing), (EPISODES, self._done, record)):
            if fields:
                records[episode] = {"episode": episode.path, "repeat": episode.repeat, **fields}
                with (self.folder / name).open("a") as file:
                    file.write(json.dumps(records[episode]) + "\n")
        return len(self._done) / len(self.episodes)

    def finish(self, summary: Record) -> Record:
        self._rewrite()
        summary = {**summary, "run": self.run}
        write_atomically(self.folder / SUMMARY, json.dumps(summary, indent=1) + "\n")
        return summary
