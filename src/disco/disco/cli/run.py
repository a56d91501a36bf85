"""`disco run` and `disco send`."""

import os
import secrets
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from disco.cli.common import (
    AlfredName,
    AsJson,
    Device,
    Display,
    Language,
    ParserFile,
    ParsesFile,
    Perception,
    PolicyFile,
    Preset,
    Sim,
    Switches,
    ThorBinary,
    ThorTimeout,
    Weights,
    note,
    show,
)
from disco.graph import HELP, Options, loopback_environment, nodes
from disco_core.errors import BadInput

if TYPE_CHECKING:
    from disco_core.tasks import TaskRequest

Sentence = Annotated[str, typer.Argument(help=HELP["sentence"], show_default=False)]
Episode = Annotated[str, typer.Option(help=HELP["episode"])]
Repeat = Annotated[int, typer.Option(help=HELP["repeat"])]


def run(
    sentence: Sentence = "",
    home: Annotated[str, typer.Option(help=HELP["home"])] = Options.home,
    seed: Annotated[int, typer.Option(help=HELP["seed"])] = Options.seed,
    sim: Sim = Options.sim,
    thor_binary: ThorBinary = "",
    thor_timeout: ThorTimeout = Options.thor_timeout,
    x_display: Display = "",
    device: Device = "",
    alfred: AlfredName = "",
    episode: Episode = "",
    repeat: Repeat = 0,
    perception: Perception = Options.perception,
    language: Language = Options.language,
    preset: Preset = Options.preset,
    switches: Switches = "",
    parser: ParserFile = "",
    parses: ParsesFile = "",
    weights: Weights = "",
    policy: PolicyFile = "",
    as_json: AsJson = False,
) -> None:
    """Start the five nodes, carry out one task, and stop them.

    Example: disco run "put the remote control on the sofa" --home living_room --seed 3
    """
    options = Options(**{name: value for name, value in locals().items() if name != "as_json"}).checked()
    from disco.preflight import preflight
    from disco.supervisor import Supervisor

    request = _request(options)
    preflight(options)
    # A domain and a namespace of its own keep it apart from any other run.
    os.environ.update(loopback_environment(), ROS_DOMAIN_ID=str(1 + secrets.randbelow(100)))
    with Supervisor(nodes(options), f"/disco_{secrets.token_hex(4)}") as supervisor:
        report = _carry_out(request, options, supervisor.namespace, supervisor.check, patience=600)
    _finish(report, as_json)


def send(
    sentence: Sentence = "",
    alfred: AlfredName = "",
    episode: Episode = "",
    repeat: Repeat = 0,
    language: Language = Options.language,
    parses: ParsesFile = "",
    namespace: Annotated[str, typer.Option(help="The graph's namespace.")] = "",
    wait: Annotated[float, typer.Option(min=0, help="Seconds to wait for the graph.")] = 30,
    as_json: AsJson = False,
) -> None:
    """Give a task to a graph that `ros2 launch` has started on this computer.

    Example: disco send "put a clean mug in the coffee machine"
    """
    options = Options(
        sentence, alfred=alfred, episode=episode, repeat=repeat, language=language, parses=parses
    ).checked()
    os.environ.update(loopback_environment())
    _finish(_carry_out(_request(options), options, namespace, lambda: None, wait), as_json)


def _request(options: Options) -> "TaskRequest":
    from disco_core.tasks import TaskRequest
    from disco_task.language import check_sentences

    if not options.episode:
        check_sentences(options.sentence)
        return TaskRequest(options.sentence)

    from disco_sim_bridge.alfred.dataset import Alfred
    from disco_sim_bridge.alfred.requests import Parses, request_for

    trajectory = Alfred(Path(options.alfred)).trajectory(options.episode, options.repeat)
    parses = Parses(Path(options.parses)) if options.parses else None
    return request_for(trajectory, options.repeat, options.language, parses)


def _carry_out(
    request: "TaskRequest", options: Options, namespace: str, watch: Callable[[], None], patience: float
) -> dict[str, Any]:
    from rich.console import Console
    from rich.text import Text

    from disco.client import Client
    from disco_core.tasks import Code, TaskProgress

    console, started = Console(stderr=True), set[int]()
    with Client(namespace, watch) as client, console.status("starting the nodes") as status:
        body, perception = client.capabilities(patience)
        oracles = ["perception"] * (perception.source == "oracle") + ["language"] * (
            options.language == "oracle"
        )

        def on_progress(progress: TaskProgress) -> None:
            if not started:
                note(f"Task: {request.sentence}")
                note(f"Simulator: {body.body}. Oracles: {', '.join(oracles) or 'none'}.")
            number, count = progress.current + 1, len(progress.subgoals)
            if number not in started:
                started.add(number)
                note(f"  [{number}/{count}] {progress.subgoals[progress.current]}")
            status.update(Text(f"step {progress.steps}: {progress.phase.replace('_', ' ')}"))

        result = client.do(request, on_progress, patience)
        if result.code == Code.REFUSED and not result.steps:
            raise BadInput(result.message)
        verdict = client.verdict(result.parameters)
    unmet = f"only {verdict.conditions_met} of the goal's {verdict.conditions} conditions are met"
    return {
        "success": verdict.success,
        "claimed": result.claimed,
        "reason": "" if verdict.success else result.message or unmet,
        "steps": result.steps,
        "sentence": request.sentence,
        "parameters": asdict(result.parameters) if result.parameters else None,
        "subgoals": result.subgoals,
        "simulator": body.body,
        "oracles": oracles,
        **asdict(verdict),
    }


def _finish(report: dict[str, Any], as_json: bool) -> None:
    steps = report["steps"]
    done, failed = f"Done in {steps} steps.", f"Failed after {steps} steps: {report['reason']}."
    show(report, as_json, lambda: done if report["success"] else failed)
    raise typer.Exit(0 if report["success"] else 1)
