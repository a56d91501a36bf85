"""`disco eval`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from disco_core.errors import BadInput
from disco_core.tasks import TaskType
from disco_lab.evaluation.agent import Agent
from disco_lab.evaluation.episode import CAUSES, Job, run_episodes
from disco_lab.evaluation.metrics import rate, scores
from disco_lab.evaluation.results import Record, ResultFolder
from disco_lab.evaluation.selection import Selection
from disco_lab.workers import Crash, Workers
from disco_perception.models import ORACLE
from disco_sim_bridge.alfred.dataset import TEST_SPLITS, Alfred, EpisodeId
from disco_sim_bridge.alfred.goals import condition_count
from disco_sim_bridge.alfred.requests import Parses, request_for
from disco_sim_bridge.engines import Engine
from disco_task.interpreter import Interpreter, understand
from disco_task.language import Reading
from disco_task.parser import Parser

_UNDONE = {"claimed": False, "steps": 0, "calls": []}


@cache
def _interpreter(file: str) -> Interpreter:
    return Interpreter(Parser.load(file))


def _totals(records: Sequence[Record], timings: Sequence[Record]) -> Record:
    seconds, timed_steps = (sum(timing[name] for timing in timings) for name in ("seconds", "steps"))
    return {
        "episodes": len(records),
        "ms_per_step": round(1000 * seconds / max(timed_steps, 1), 2),
        "crashes": sum("traceback" in record for record in records),
        "steps": sum(record["steps"] for record in records),
        "misread_outcomes": sum(record.get("misread_outcomes", 0) for record in records),
    }


def _judged(records: Sequence[Record]) -> Record:
    by_type = {kind.value: [record for record in records if record["task_type"] == kind] for kind in TaskType}
    causes = Counter(record["cause"] for record in records)
    return {
        **scores(records),
        "causes": {cause: causes[cause] for cause in CAUSES},
        "false_claims": sum(record["claimed"] and not record["success"] for record in records),
        "first_parse_right": rate([record["first_parse"] == record["truth"] for record in records]),
        "first_attempts": rate([worked for record in records for worked in record.get("first_attempts", ())]),
        "by_task_type": {kind: scores(group) for kind, group in by_type.items() if group},
    }


def _prepare(
    alfred: Alfred, episode: EpisodeId, agent: Agent, parses: Parses | None
) -> tuple[Reading | None, Record]:
    """What the agent makes of an episode, and its record until it has been run."""
    trajectory = alfred.trajectory(*episode, needs_goal=not episode.path.startswith(TEST_SPLITS))
    request = request_for(trajectory, episode.repeat, agent.language, parses)
    facts: Record = {
        "task_id": trajectory.task_id,
        "room": trajectory.scene.scene_num,
        "sentence": request.sentence,
    }
    try:
        reading: Reading | None = understand(request, lambda: _interpreter(agent.parser))[0]
    except BadInput as error:
        if not parses:
            raise
        reading, facts["reason"] = None, f"its parse is no task: {error}"
    facts["first_parse"] = asdict(reading.parameters) if reading else None
    if trajectory.targets:
        facts |= {
            "task_type": trajectory.parameters.task_type,
            "truth": asdict(trajectory.parameters),
            "conditions": condition_count(trajectory.parameters),
            "expert_steps": len(trajectory.steps),
            "success": False,
            "conditions_met": 0,
            "cause": "other" if reading else "language",
        }
    return reading, facts


def _gist(reading: Reading) -> str:
    """All of it that bears on what the agent does. A class with no rival is pursued, however likely it is."""
    rivals = [it for it in reading.alternatives.values() if it[1:]]
    return repr((reading.parameters, rivals, reading.first_step))


def _as_records(result: tuple[Record, float] | Crash) -> tuple[Record, Record | None]:
    """What happened, and its timing."""
    if isinstance(result, Crash):
        return _UNDONE | result._asdict(), None
    return result[0], {"seconds": round(result[1], 4), "steps": result[0]["steps"]}


def evaluate(
    engine: Engine,
    root: Path,
    selection: Selection,
    agent: Agent,
    out: Path,
    workers: Workers,
    on_progress: Callable[[float], None],
) -> dict[str, Any]:
    alfred = Alfred(root.resolve())
    if agent.language == ORACLE and not selection.has_goals:
        raise BadInput(f"{selection.split} holds no true parameters; use --language goal or steps")
    agent.load(engine.name)
    parses, episodes = Parses(Path(agent.parses)) if agent.parses else None, selection.choose(alfred)
    if agent.uses_parser:
        _interpreter(agent.parser)  # now: the limit below reaches only libraries that are loaded
    with threadpool_limits(1):  # as in the task node
        prepared = {episode: _prepare(alfred, episode, agent, parses) for episode in episodes}
    engine.prepare(for_alfred=True)
    with ResultFolder(
        out, "eval", engine, asdict(selection) | agent.describe(engine.name), episodes
    ) as folder:
        # Sentences of one trajectory that are read alike give the same run, so it is made once.
        alike: dict[str, dict[str, tuple[Reading, list[EpisodeId]]]] = defaultdict(dict)
        for episode in folder.pending:
            reading, facts = prepared[episode]
            if reading:
                alike[episode.path].setdefault(_gist(reading), (reading, []))[1].append(episode)
            else:
                folder.add(episode, facts | _UNDONE)
        jobs = [
            Job(engine, alfred, path, tuple(reading for reading, _ in runs.values()), agent, selection.seed)
            for path, runs in alike.items()
        ]
        for job, results in workers.map(run_episodes, jobs):
            results = [results] * len(job.readings) if isinstance(results, Crash) else results
            for (_, sharing), result in zip(alike[job.path].values(), results, strict=True):
                record, timing = _as_records(result)
                for episode in sharing:
                    on_progress(folder.add(episode, prepared[episode][1] | record, timing))
        totals = _totals(folder.records, list(folder.timings.values()))
        return folder.finish((_judged(folder.records) if selection.has_goals else {}) | totals)
