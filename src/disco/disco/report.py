"""`report.html`, beside an evaluation's results."""

import shlex
from dataclasses import asdict, replace
from pathlib import Path

from disco.graph import Options
from disco_core.files import write_atomically
from disco_lab.evaluation.results import EPISODES, Record, read_lines
from disco_viz.report import report_of


def write_report(folder: Path, summary: Record, options: Options) -> Path:
    defaults = asdict(Options())

    def rerun(record: Record) -> str:
        given = asdict(replace(options, episode=record["episode"], repeat=record["repeat"]))
        flags = [
            f"--{name.replace('_', '-')}={value}" for name, value in given.items() if value != defaults[name]
        ]
        return shlex.join(["disco", "run", *flags, "--video=episode.mp4"])

    page = folder / "report.html"
    write_atomically(page, report_of(summary, list(read_lines(folder / EPISODES).values()), rerun))
    return page
