"""An evaluation as one HTML file that needs nothing else."""

import base64
import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Record = dict[str, Any]
_PAGE = Path(__file__).with_name("page")


def _in_words(parameters: Record | None) -> str:
    """Such as "pick_heat_then_place_in_recep: sliced Apple, Fridge"."""
    if not parameters:
        return ""
    things = (parameters[name] for name in ("object_target", "mrecep_target", "parent_target"))
    sliced = "sliced " * parameters["object_sliced"]
    return f"{parameters['task_type']}: {sliced}{', '.join(filter(None, things))}"


def report_of(summary: Record, records: Sequence[Record], rerun: Callable[[Record], str]) -> str:
    """`rerun` gives the command for an episode."""
    rows = [
        {
            "episode": f"{record['episode']} #{record['repeat']}",
            "sentence": record["sentence"].strip(),
            "parse": _in_words(record.get("parameters") or record["first_parse"]),
            "truth": _in_words(record.get("truth")),
            "type": record.get("task_type", ""),
            "outcome": record.get("cause", "unjudged") or "success",
            "steps": record["steps"],
            "reason": record.get("reason", ""),
            "command": rerun(record),
        }
        for record in records
    ]
    # With no "<" in it, no sentence can end the element that holds it.
    data = json.dumps({"summary": summary, "rows": rows}).replace("<", "\\u003c")
    script = _PAGE.with_suffix(".js").read_text()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = _PAGE.with_suffix(".html").read_text().replace("SCRIPT_HASH", digest)
    return f'{page}<script id="data" type="application/json">{data}</script>\n<script>{script}</script>\n'
