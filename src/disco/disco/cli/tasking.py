"""Gives tasks to a graph and tells the user how they go. Each function returns the exit status."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import partial

from rich.console import Console
from rich.status import Status
from rich.text import Text

from disco.cli.common import note, show
from disco.cli.confirming import Confirmer
from disco.client import PATIENCE, Client
from disco_core.errors import BadInput
from disco_core.records import ROBOT
from disco_core.tasks import Code, TaskProgress, TaskRequest, Verdict
from disco_task.language import check_sentences

_FAREWELLS = ("quit", "exit", "bye", "q")


def _tell_progress(request: TaskRequest, setting: str, status: Status) -> Callable[[TaskProgress], None]:
    told = set[int]()

    def tell(progress: TaskProgress) -> None:
        count = len(progress.subgoals)
        if not told:
            task = f"explore for {request.explore} steps" if request.explore else request.sentence
            note(
                "\n".join(
                    filter(
                        None,
                        [f"Task: {task}", f"Plan: {', '.join(progress.subgoals)}." * bool(count), setting],
                    )
                )
            )
        if progress.current not in told and progress.current < count:
            note(f"  [{progress.current + 1}/{count}] {progress.subgoals[progress.current]}")
        told.add(progress.current)
        status.update(Text(f"step {progress.steps}: {progress.phase.replace('_', ' ')}"))

    return tell


def carry_out(
    client: Client, request: TaskRequest, as_json: bool, language: str = "goal", patience: float = PATIENCE
) -> int:
    # A spinner would draw over the user's answer.
    with (
        Console(stderr=True, quiet=request.confirm).status("waiting for the nodes") as status,
        Confirmer(client) as confirmer,
    ):
        body, perception = client.capabilities(patience)
        oracles = ["perception"] * (perception.source == "oracle") + ["language"] * (language == "oracle")
        setting = f"Simulator: {body.body}. Oracles: {', '.join(oracles) or 'none'}." * (body.body != ROBOT)
        tell = _tell_progress(request, setting, status)

        def on_progress(progress: TaskProgress) -> None:
            tell(progress)
            confirmer.hear(progress)

        client.wait_until_ready(patience)
        began, result = time.monotonic(), client.do(request, on_progress)
        seconds = time.monotonic() - began
        if result.code == Code.REFUSED and not result.steps:
            raise BadInput(result.message)
        # With no goal to judge by, or on a robot, the agent's own belief stands.
        is_judged = body.body != ROBOT and bool(result.tasks or request.best_guess)
        verdict = client.verdict(result.tasks) if is_judged else Verdict(int(result.claimed), 1, 0, ())
    unmet = f"only {verdict.conditions_met} of the goal's {verdict.conditions} conditions are met"
    reason = "" if verdict.success else result.message or unmet
    report = {
        "success": verdict.success,
        "claimed": result.claimed,
        "judged": is_judged,
        "reason": reason,
        "steps": result.steps,
        "seconds": round(seconds, 2),
        "sentence": request.sentence,
        "tasks": list(map(asdict, result.tasks)),
        "discovered" if request.explore else "subgoals": result.subgoals,
    }
    if body.body != ROBOT:
        report |= {"simulator": body.body, "oracles": oracles, **(asdict(verdict) if is_judged else {})}
    steps = f"{result.steps} step{'s' * (result.steps != 1)}"
    lines = ["It found that it can:", *(f"  {it}" for it in result.subgoals)] * bool(
        request.explore and result.subgoals
    )
    lines.append(f"Failed after {steps}: {reason}." if reason else f"Done in {steps}.")
    show(report, as_json, lambda: "\n".join(lines))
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


def take_orders(client: Client, as_json: bool, are_directions: bool = False, confirm: bool = False) -> int:
    """A line at a time, whatever became of the last. The status is the worst of them."""
    worst = 0
    with Console(stderr=True).status("starting the nodes"):
        client.capabilities()
    for sentence in _typed_lines(as_json):
        try:
            check_sentences(sentence)
            status = carry_out(
                client,
                TaskRequest(sentence, are_directions=are_directions, confirm=confirm),
                as_json,
            )
        except BadInput as error:
            status = 2
            show({"sentence": sentence, "refused": str(error)}, as_json, partial(str, error))
        worst = max(worst, status)
    return worst
