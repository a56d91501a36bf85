"""`disco eval`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from disco_control.fine.policy import SHIPPED_POLICY, policy_for
from disco_core.errors import known_name
from disco_core.settings import PRESETS, Settings, make_settings
from disco_core.tasks import TaskType
from disco_core.weights import digest
from disco_lab.evaluation.episode import CAUSES, Job, run_episode
from disco_lab.evaluation.metrics import rate, scores
from disco_lab.evaluation.results import Record, ResultFolder
from disco_lab.evaluation.selection import Selection
from disco_lab.workers import Crash, Workers
from disco_perception.models import ORACLE, SOURCES, load_model, weights_digest
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.alfred.goals import condition_count
from disco_sim_bridge.alfred.requests import LANGUAGES, request_for
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_task.language import SHIPPED_PARSER, Reading
from disco_task.planner import understand

if TYPE_CHECKING:
    from disco_task.parser import Parser

_CRASHED = {"success": False, "claimed": False, "conditions_met": 0, "steps": 0, "cause": "other"}


@dataclass(frozen=True)
class Agent:
    perception: str
    language: str
    preset: str
    settings: Settings
    parser: str
    weights: str
    policy: str

    @staticmethod
    def of(
        perception: str,
        language: str,
        preset: str,
        switches: str = "",
        parser: str = "",
        weights: str = "",
        policy: str = "",
    ) -> "Agent":
        """From what a user typed."""
        return Agent(
            known_name(perception, SOURCES, "perception"),
            known_name(language, LANGUAGES, "language"),
            known_name(preset, PRESETS, "preset"),
            make_settings(preset, switches),
            parser,
            *(file and str(Path(file).resolve()) for file in (weights, policy)),
        )

    def describe(self) -> Record:
        return {
            "perception": self.perception,
            "language": self.language,
            "oracles": [door for door in ("perception", "language") if getattr(self, door) == ORACLE],
            "preset": self.preset,
            **self.settings.model_dump(),
            "parser": None if self.language == ORACLE else digest(Path(self.parser or SHIPPED_PARSER)),
            "weights": weights_digest(self.perception, self.weights),
            "policy": digest(Path(self.policy or SHIPPED_POLICY)) if self.settings.uses_policy else None,
        }


@cache
def _parser(file: str) -> "Parser":
    from disco_task.parser import Parser  # torch takes seconds to import, and oracle language needs none

    return Parser.load(file)


def _summarise(records: Sequence[Record], timings: Sequence[Record]) -> Record:
    by_type = {kind.value: [record for record in records if record["task_type"] == kind] for kind in TaskType}
    causes, misread = Counter(r["cause"] for r in records), sum(r.get("misread_outcomes", 0) for r in records)
    steps = sum(record["steps"] for record in records)
    return {
        **scores(records),
        "ms_per_step": round(
            1000 * sum(t["seconds"] for t in timings) / max(sum(t["steps"] for t in timings), 1), 2
        ),
        "crashes": sum("traceback" in record for record in records),
        "steps": steps,
        "causes": {cause: causes[cause] for cause in CAUSES},
        "false_claims": sum(record["claimed"] and not record["success"] for record in records),
        "misread_outcomes": misread,
        "first_parse_right": rate([record["first_parse"] == record["truth"] for record in records]),
        "first_attempts": rate([worked for record in records for worked in record.get("first_attempts", ())]),
        "by_task_type": {kind: scores(group) for kind, group in by_type.items() if group},
    }


def evaluate(
    root: Path,
    selection: Selection,
    agent: Agent,
    out: Path,
    workers: Workers,
    on_progress: Callable[[float], None],
) -> dict[str, Any]:
    alfred = Alfred(root.resolve())
    # Bad weights are bad input, not a crash in every episode.
    load_model(agent.perception, agent.weights, EmbeddedSimulator.name)
    policy_for(agent.settings, agent.policy, EmbeddedSimulator.name)

    def read(sentence: str, steps: Sequence[str], best_guess: bool) -> Reading:
        return _parser(agent.parser).read(sentence, steps, best_guess)

    with ResultFolder(
        out, "eval", {**asdict(selection), **agent.describe()}, selection.choose(alfred)
    ) as folder:
        facts, alike = {}, defaultdict(list)
        if agent.language != ORACLE and folder.pending:
            _parser(agent.parser)  # now: the limit below reaches only libraries that are loaded
        with threadpool_limits(1):  # as in the task node
            for episode in folder.pending:
                trajectory = alfred.trajectory(*episode)
                request = request_for(trajectory, episode.repeat, agent.language)
                reading = understand(request, read)
                # Sentences of one trajectory that are read alike give the same run, so it is made once.
                alike[episode.path, repr(reading)].append((episode, reading))
                facts[episode] = {
                    "task_type": trajectory.parameters.task_type,
                    "room": episode.room,
                    "sentence": request.sentence,
                    "truth": asdict(trajectory.parameters),
                    "first_parse": asdict(reading.parameters),
                    "conditions": condition_count(trajectory.parameters),
                    "expert_steps": len(trajectory.steps),
                }
        settings = agent.perception, agent.weights, agent.policy, agent.settings, selection.seed
        jobs = [Job(alfred, episode, reading, *settings) for (episode, reading), *_ in alike.values()]
        for job, result in workers.map(run_episode, jobs):
            if isinstance(result, Crash):
                record, timing = {**_CRASHED, **result._asdict()}, None
            else:
                record, timing = result[0], {"seconds": round(result[1], 4), "steps": result[0]["steps"]}
            for episode, _ in alike[job.episode.path, repr(job.reading)]:
                on_progress(folder.add(episode, {**facts[episode], **record}, timing))
        return folder.finish(_summarise(folder.records, list(folder.timings.values())))
