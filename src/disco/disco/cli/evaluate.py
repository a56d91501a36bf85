"""`disco eval`, `disco eval-perception`, `disco compare`, `disco replay` and `disco submission`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from disco.cli.common import (
    AlfredFolder,
    AsJson,
    Device,
    Display,
    Language,
    ParserFile,
    ParsesFile,
    Perception,
    PolicyFile,
    Preset,
    Ray,
    Sim,
    Split,
    Switches,
    ThorBinary,
    ThorTimeout,
    Weights,
    Workers,
    progress,
    show,
    table,
    workers_for,
)
from disco.graph import HELP, MAX_SEED, Options
from disco_sim_bridge.engines import THOR, Engine

Out = Annotated[
    Path, typer.Option(help="The folder for the results. A run that was cut short resumes from it.")
]
Limit = Annotated[
    int | None, typer.Option(min=1, help="Take a seeded sample of this many, spread over the split.")
]
Seed = Annotated[int, typer.Option(min=0, max=MAX_SEED, help="Of the sample and of the agent.")]
TaskTypes = Annotated[
    list[str] | None, typer.Option("--task-type", help="Only this task type; may be repeated.")
]
Rooms = Annotated[list[int] | None, typer.Option("--room", help="Only this room; may be repeated.")]
Episodes = Annotated[
    list[str] | None, typer.Option("--episode", help="Only this SPLIT/TASK/TRIAL; may be repeated.")
]

_SCORES = {"sr": "SR", "gc": "GC", "plw_sr": "PLW SR", "plw_gc": "PLW GC"}


def with_interval(value: float | None, interval: list[float] | None) -> str:
    return f"{value:.1f} ({interval[0]:.1f} to {interval[1]:.1f})" if interval else "-"


def evaluate(
    alfred: AlfredFolder,
    split: Split,
    out: Out,
    limit: Limit = None,
    workers: Workers = None,
    ray: Ray = "",
    sim: Sim = Options.sim,
    thor_binary: ThorBinary = "",
    thor_timeout: ThorTimeout = Options.thor_timeout,
    x_display: Display = "",
    device: Device = "",
    perception: Perception = Options.perception,
    language: Language = Options.language,
    preset: Preset = Options.preset,
    switches: Switches = "",
    parser: ParserFile = "",
    parses: ParsesFile = "",
    weights: Weights = "",
    policy: PolicyFile = "",
    seed: Seed = 0,
    task_types: TaskTypes = None,
    rooms: Rooms = None,
    episodes: Episodes = None,
    as_json: AsJson = False,
) -> None:
    """Score the agent on an ALFRED split, or run it on a test split for `disco submission`.

    Example: disco eval --alfred ~/alfred --split tune --limit 100 --out runs/tune
    """
    of_run = {name: value for name, value in locals().items() if name in HELP}
    from disco.report import write_report
    from disco_lab.evaluation.agent import Agent
    from disco_lab.evaluation.evaluate import evaluate
    from disco_lab.evaluation.selection import Selection

    engine = Engine.of(sim, thor_binary, thor_timeout)
    pool = workers_for(engine, workers, ray, device, x_display)
    selection = Selection.of(split, limit, seed, task_types, rooms, episodes)
    agent = Agent.of(perception, language, preset, switches, parser, parses, weights, policy)
    with progress("episodes") as report:
        summary = evaluate(engine, alfred, selection, agent, out, pool, report)
    page = write_report(out, summary, Options(**{**of_run, "alfred": str(alfred.resolve())}))
    show(summary, as_json, lambda: f"{_evaluation_text(summary)}\nReport: {page}")


def _evaluation_text(summary: dict[str, Any]) -> str:
    run, totals = summary["run"], f"{summary['crashes']} crashes; {summary['ms_per_step']} ms a step."
    where = (
        f"AI2-THOR {run['simulator_version']}"
        if run["simulator"] == THOR
        else "the embedded simulator, not AI2-THOR"
    )
    if "sr" not in summary:
        return (
            f"{summary['episodes']} episodes of {run['split']} in {where}, for `disco submission`. {totals}"
        )
    groups = {**summary["by_task_type"], "all": summary}
    rows = [
        [
            name,
            group["episodes"],
            *(with_interval(group[score], group["intervals"][score]) for score in _SCORES),
        ]
        for name, group in groups.items()
    ]
    return "\n".join(
        [
            f"{run['split']} in {where}. Preset {run['preset']}. "
            f"Oracles: {', '.join(run['oracles']) or 'none'}. Percent, with 95% intervals.",
            table([["", "episodes", *_SCORES.values()], *rows]),
            "Failures: " + ", ".join(f"{cause} {count}" for cause, count in summary["causes"].items()),
            "First attempts after a final approach that worked: "
            + with_interval(summary["first_attempts"]["percent"], summary["first_attempts"]["interval"]),
            totals,
        ]
    )


def evaluate_perception(
    alfred: AlfredFolder,
    split: Split,
    scenes: Annotated[int, typer.Option(min=1, max=10_000, help="Of 32 frames each.")] = 100,
    weights: Weights = "",
    as_json: AsJson = False,
) -> None:
    """Score learned perception on frames drawn in a split's rooms. --json adds each class's scores.

    Example: disco eval-perception --alfred ~/alfred --split tune
    """
    from disco_lab.evaluation.perception_scores import score_on_split

    with progress("scenes") as report:
        scores = score_on_split(alfred, split, scenes, weights, report)
    show(scores, as_json, lambda: table([row for row in scores.items() if not isinstance(row[1], dict)]))


def compare(
    first: Annotated[Path, typer.Argument(help="A folder that `disco eval` wrote.")],
    second: Annotated[Path, typer.Argument(help="Another.")],
    as_json: AsJson = False,
) -> None:
    """Set two runs side by side, on the episodes that they share.

    Example: disco compare runs/paper runs/best
    """
    from disco_lab.evaluation.compare import compare_runs

    result = compare_runs(first, second)

    def text() -> str:
        scores = [
            [title, *(f"{result[name][run]:.1f}" for run in ("first", "second")),
             with_interval(result[name]["difference"], result[name]["interval"])]
            for name, title in _SCORES.items()
        ]  # fmt: skip
        differences = [[name, *values, ""] for name, values in result["differences"].items()]
        return (
            f"{table([['', first, second, 'second - first (95%)'], *scores, *differences])}\n"
            f"{result['episodes']} shared episodes: {len(result['only_first'])} solved only by the first, "
            f"{len(result['only_second'])} only by the second (McNemar p = {result['p_value']:.2g})."
        )

    show(result, as_json, text)


def replay(
    alfred: AlfredFolder,
    split: Split,
    out: Out,
    limit: Limit = None,
    workers: Workers = None,
    ray: Ray = "",
    sim: Sim = Options.sim,
    thor_binary: ThorBinary = "",
    thor_timeout: ThorTimeout = Options.thor_timeout,
    x_display: Display = "",
    device: Device = "",
    seed: Seed = 0,
    task_types: TaskTypes = None,
    rooms: Rooms = None,
    episodes: Episodes = None,
    as_json: AsJson = False,
) -> None:
    """Check a simulator against ALFRED's expert trajectories, recorded in real AI2-THOR.

    Example: disco replay --alfred ~/alfred --split tune --out runs/replay
    """
    from disco_lab.evaluation.replay import replay_split
    from disco_lab.evaluation.selection import Selection

    engine = Engine.of(sim, thor_binary, thor_timeout)
    pool = workers_for(engine, workers, ray, device, x_display)
    selection = Selection.of(split, limit, seed, task_types, rooms, episodes)
    with progress("trajectories") as report:
        summary = replay_split(engine, alfred, selection, out, pool, report)
    rows = [
        [name, with_interval(r["percent"], r["interval"]), r["count"]]
        for name, r in summary["rates"].items()
        if r["count"]
    ]
    show(summary, as_json, lambda: table([["", "percent (95%)", "of"], *rows]))


def submission(
    runs: Annotated[
        list[Path], typer.Argument(help="What `disco eval` wrote for tests_seen and for tests_unseen.")
    ],
    out: Annotated[Path, typer.Option(help="The JSON file to write.")],
    as_json: AsJson = False,
) -> None:
    """Write the file for ALFRED's leaderboard, from two whole runs in AI2-THOR with no oracle.

    Example: disco submission runs/tests_seen runs/tests_unseen --out submission.json
    """
    from disco_lab.evaluation.submission import write_submission

    written = write_submission(runs, out)
    counts = f"{written['tests_seen']} seen and {written['tests_unseen']} unseen"
    show(written, as_json, lambda: f"{out} holds {counts} episodes.")
