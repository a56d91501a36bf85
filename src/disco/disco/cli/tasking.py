"""Gives tasks to a graph and tells the user how they go. Each function returns the exit status."""

import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import partial

from rich.console import Console
from rich.text import Text

from disco.cli.common import note, show
from disco.client import PATIENCE, Client
from disco_core.errors import BadInput
from disco_core.records import ROBOT
from disco_core.tasks import Code, TaskProgress, TaskRequest, Verdict
from disco_task.language import check_sentences

_FAREWELLS = ("quit", "exit", "bye", "q")


def carry_out(
    client: Client, request: TaskRequest, as_json: bool, language: str = "goal", patience: float = PATIENCE
) -> int:
    started = set[int]()
    with Console(stderr=True).status("waiting for the nodes") as status:
        body, perception = client.capabilities(patience)
        oracles = ["perception"] * (perception.source == "oracle") + ["language"] * (language == "oracle")

        def on_progress(progress: TaskProgress) -> None:
            if not started:
                note(f"Task: {request.sentence}")
                note(f"Plan: {', '.join(progress.subgoals)}.")
                if body.body != ROBOT:
                    note(f"Simulator: {body.body}. Oracles: {', '.join(oracles) or 'none'}.")
            number, count = progress.current + 1, len(progress.subgoals)
            if number not in started:
                started.add(number)
                note(f"  [{number}/{count}] {progress.subgoals[progress.current]}")
            status.update(Text(f"step {progress.steps}: {progress.phase.replace('_', ' ')}"))

        client.wait_until_ready(patience)
        began, result = time.monotonic(), client.do(request, on_progress)
        seconds = time.monotonic() - began
        if result.code == Code.REFUSED and not result.steps:
            raise BadInput(result.message)
        # Nothing judges a robot, so its own belief stands.
        verdict = (
            Verdict(int(result.claimed), 1, 0, ()) if body.body == ROBOT else client.verdict(result.tasks)
        )
    unmet = f"only {verdict.conditions_met} of the goal's {verdict.conditions} conditions are met"
    reason = "" if verdict.success else result.message or unmet
    report = {
        "success": verdict.success,
        "claimed": result.claimed,
        "reason": reason,
        "steps": result.steps,
        "seconds": round(seconds, 2),
        "sentence": request.sentence,
        "tasks": list(map(asdict, result.tasks)),
        "subgoals": result.subgoals,
    }
    if body.body != ROBOT:
        report |= {"simulator": body.body, "oracles": oracles, **asdict(verdict)}
    steps = f"{result.steps} step{'s' * (result.steps != 1)}"
    show(report, as_json, lambda: f"Failed after {steps}: {reason}." if reason else f"Done in {steps}.")
    return int(not verdict.success)


def _typed_lines(as_json: bool) -> Iterator[str]:
    is_person = sys.stdin.isatty()
    if is_person:
        import readline  # noqa: F401  # gives `input` editing and history

        note('Type a task, such as "find a mug" or "put it in the sink". "quit" or Ctrl-D ends.')
    sys.stdin.reconfigure(errors="surrogateescape")  # type: ignore[union-attr]  # so one bad line spoils no other
    with suppress(EOFError):
        while (line := input("disco> " * (is_person and not as_json)).strip()).lower() not in _FAREWELLS:
            if line.strip("\ufeff"):
                yield line


def take_orders(client: Client, as_json: bool) -> int:
    """A line at a time, whatever became of the last. The status is the worst of them."""
    worst = 0
    with Console(stderr=True).status("starting the nodes"):
        client.capabilities()
    for sentence in _typed_lines(as_json):
        try:
            check_sentences(sentence)
            status = carry_out(client, TaskRequest(sentence), as_json)
        except BadInput as error:
            status = 2
            show({"sentence": sentence, "refused": str(error)}, as_json, partial(str, error))
        sys.stdout.flush()
        worst = max(worst, status)
    return worst
