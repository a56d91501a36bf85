"""`disco eval-goals`: the poster's tables, on ALFRED's step sentences."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from disco_control.generator.policy import SHIPPED_GENERATOR, ActionGenerator, load_generator
from disco_core.errors import BadInput
from disco_core.geometry import Array, Pose
from disco_core.records import Frame, Percept
from disco_core.settings import Settings
from disco_core.tasks import TaskRequest, Verb
from disco_core.weights import digest
from disco_lab.evaluation.expert import Aim
from disco_lab.evaluation.metrics import resampled
from disco_lab.evaluation.results import ResultFolder
from disco_lab.evaluation.selection import Selection
from disco_lab.goals.segments import (
    PITCH,
    Segment,
    at_each_segment,
    relative,
    segments_of,
    stances,
    take_panorama,
)
from disco_lab.loop import Loop, truth_for
from disco_lab.workers import Workers
from disco_perception.held import without_held
from disco_perception.models import Model, load_model, weight_files
from disco_sim_bridge.alfred.dataset import Alfred, EpisodeId
from disco_sim_bridge.alfred.referee import select
from disco_sim_bridge.alfred.rules import Motion
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.world import simulator_for
from disco_task.goals import SHIPPED_PREDICTOR
from disco_task.goals.following import Following, load_predictor, thing_meant
from disco_task.goals.panorama import COLUMNS, FLOOR_PLACES, ROWS, Panorama
from disco_task.goals.reading import able_classes, classes_meant

ABLATIONS = Path(__file__).parent / "ablations"
_CENTRE = FLOOR_PLACES[ROWS // 2 - 1 : ROWS // 2 + 1, COLUMNS // 2 - 1 : COLUMNS // 2 + 1].mean(axis=(0, 1))
_MOTIONS = Motion.AHEAD, Motion.LEFT, Motion.RIGHT
_HEADLINES = {
    "goal_error_m": ("goal_error", "ours"),
    "centre_pixel_error_m": ("goal_error", "centre_pixel"),
    "stop_distance_m": ("stop_distance", "ours"),
    "stay_put_distance_m": ("stop_distance", "stay_put"),
    "manipulation_accuracy": ("manipulation_accuracy", "ours"),
}

Row = tuple[str, str, float]  # a table, a system, and one direction's score


@dataclass(frozen=True)
class Systems:
    perception: str
    weights: str
    predictor: str
    generator: str
    ablations: Path
    with_planner: bool

    @property
    def files(self) -> dict[str, tuple[str, str]]:
        """Each system's predictor and generator."""
        predictor, generator = (
            self.predictor or str(SHIPPED_PREDICTOR),
            self.generator or str(SHIPPED_GENERATOR),
        )
        no_language, no_recurrence, joint, with_joint = (
            str(self.ablations / f"{name}.safetensors")
            for name in ("no-language", "no-recurrence", "joint", "joint-generator")
        )
        return {
            "ours": (predictor, generator),
            "no_recurrence": (predictor, no_recurrence),
            "no_language": (no_language, generator),
            "joint_learning": (joint, with_joint),
        }

    def describe(self, body: str) -> dict[str, Any]:
        """Bad weights are refused here, and not by every worker."""
        load_model(self.perception, self.weights, body)
        for predictor, generator in self.files.values():
            load_predictor(predictor), load_generator(generator)
        seeing = weight_files(self.perception, self.weights, body)
        digests = {name: digest(*map(Path, files)) for name, files in self.files.items()}
        return {
            "perception": self.perception,
            "weights": digest(*seeing) if seeing else None,
            **digests,
            "planner": self.with_planner,
        }


def _stop_distance(
    simulator: EmbeddedSimulator, start: Pose, generator: ActionGenerator, goal: Array, end: Pose
) -> float:
    simulator.teleport(start, PITCH)
    problems = list[str]()
    for motion in generator.walk(goal, lambda: not problems[-1]):
        problems.append(simulator.move(_MOTIONS[motion]))
    return math.dist(simulator.pose[:2], end[:2])


def _walks(
    simulator: EmbeddedSimulator, segment: Segment, panorama: Panorama, systems: Systems
) -> Iterator[Row]:
    start, true = panorama.pose, np.array(relative(panorama.pose, segment.end)[:2])
    oracle = _stop_distance(simulator, start, load_generator(systems.files["ours"][1]), true, segment.end)
    for sentence in segment.sentences:
        yield "goal_error", "centre_pixel", math.dist(_CENTRE, true)
        yield "stop_distance", "stay_put", math.hypot(*true)
        predictors = {predictor for predictor, _ in systems.files.values()}
        predictions = {it: load_predictor(it).predict(panorama, sentence, Verb.GO_TO) for it in predictors}
        for name, (predictor, generator) in systems.files.items():
            goal = np.array(predictions[predictor].place[:2]) * predictions[predictor].is_in_sight
            if name != "no_recurrence":
                yield "goal_error", name, math.dist(goal, true)
            yield (
                "stop_distance",
                name,
                _stop_distance(simulator, start, load_generator(generator), goal, segment.end),
            )
        yield "stop_distance", "oracle_goals", oracle


def _deeds(
    segment: Segment, panorama: Panorama, is_right: Callable[[int | None], bool], systems: Systems
) -> Iterator[Row]:
    """Whether the mask of the thing that is chosen selects the expert's."""
    can_be_right = any(map(is_right, range(len(panorama.things))))
    for sentence in segment.sentences:
        for name in ("ours", "no_language"):
            predictor = load_predictor(systems.files[name][0])
            text = predictor.tidy(sentence) if predictor.vocabulary else None
            labels = able_classes(segment.verb) if text is None else classes_meant(text, segment.verb)
            index = thing_meant(predictor.predict(panorama, sentence, segment.verb), panorama, labels)
            yield "manipulation_accuracy", name, 100.0 * is_right(index)
        yield "manipulation_accuracy", "oracle_goals", 100.0 * can_be_right


def _segment(
    simulator: EmbeddedSimulator, segment: Segment, aim: Aim, model: Model, systems: Systems
) -> Iterator[Row]:
    target, selected = aim(segment.target_id) if segment.target_id else None, list[int | None]()

    def perceive(frame: Frame) -> Percept:
        percept = without_held(model(frame, truth_for(model.capabilities, simulator)), frame)
        if segment.target_id:
            found = percept.detections
            selected.extend(select(simulator, found.masks == n) for n in range(1, len(found.items) + 1))
        return percept

    panorama, predictor = (
        take_panorama(simulator, stances(simulator), perceive),
        load_predictor(systems.files["ours"][0]),
    )
    yield from (
        ("verb_accuracy", "ours", 100.0 * (predictor.verb_of(it) == segment.verb)) for it in segment.sentences
    )
    if segment.verb == Verb.GO_TO:
        yield from _walks(simulator, segment, panorama, systems)
    elif target is not None:
        yield from _deeds(
            segment, panorama, lambda index: index is not None and selected[index] == target, systems
        )


def _whole_agent(simulator: EmbeddedSimulator, segment: Segment, model: Model, systems: Systems) -> float:
    """As `disco run --directions` follows it, with the map planner."""
    loop, request = (
        Loop(SimulatedBody(simulator), model, Settings()),
        TaskRequest(segment.sentences[0], tuple(segment.sentences[:1]), best_guess=True),
    )
    loop.carry_out(
        Following(request, load_predictor(systems.files["ours"][0]), loop.body.capabilities, loop.view)
    )
    return math.dist(simulator.pose[:2], segment.end[:2])


def _score(job: tuple[Alfred, str, Systems]) -> dict[str, Any]:
    alfred, path, systems = job
    trajectory, tables = (
        alfred.trajectory(path),
        defaultdict[str, dict[str, list[float]]](lambda: defaultdict(list)),
    )
    simulator = simulator_for(alfred, trajectory)
    model, aim = load_model(systems.perception, systems.weights, simulator.name), Aim(simulator)
    segments = segments_of(trajectory, simulator.pose)
    for segment in at_each_segment(simulator, trajectory.steps, segments, aim):
        for table, system, score in _segment(simulator, segment, aim, model, systems):
            tables[table][system].append(round(score, 3))
    if systems.with_planner and 0 in segments and segments[0].verb == Verb.GO_TO:
        planner = _whole_agent(simulator_for(alfred, trajectory), segments[0], model, systems)
        first = {name: tables["stop_distance"][name][:1] for name in ("stay_put", "ours")}
        tables["first_stop_distance"] = {**first, "planner": [round(planner, 3)]}
    return {"scores": {name: dict(table) for name, table in tables.items()}}


def _summary(records: list[dict[str, Any]]) -> dict[str, Any]:
    """Intervals resample whole trajectories, whose directions are not independent."""
    sums = defaultdict[tuple[str, str], list[tuple[float, int]]](list)
    for record in records:
        for table, systems in record["scores"].items():
            for system, scores in systems.items():
                sums[table, system].append((sum(scores), len(scores)))
    tables = defaultdict[str, dict[str, Any]](dict)
    for (table, system), pairs in sums.items():
        (total, count), interval = (
            np.sum(pairs, axis=0),
            np.quantile(resampled(np.array(pairs)) / 100, [0.025, 0.975]),
        )
        tables[table][system] = {
            "mean": round(total / count, 3),
            "interval": interval.round(3).tolist(),
            "count": int(count),
        }
    headlines = {
        name: tables[table].get(system, {}).get("mean") for name, (table, system) in _HEADLINES.items()
    }
    return {"trajectories": len(records), **headlines, "tables": dict(tables)}


def evaluate_goals(
    root: Path,
    selection: Selection,
    systems: Systems,
    out: Path,
    workers: Workers,
    on_progress: Callable[[float], None],
) -> dict[str, Any]:
    if not selection.has_goals:
        raise BadInput(f"{selection.split} has no expert to score against; use tune or a validation split")
    alfred, engine = Alfred(root.resolve()), Engine()
    episodes, settings = (
        selection.choose(alfred, per_trajectory=True),
        {**asdict(selection), **systems.describe(engine.name)},
    )
    with ResultFolder(out, "eval-goals", engine, settings, episodes) as folder:
        for (_, path, _), record in workers.map_or_raise(
            _score, [(alfred, it.path, systems) for it in folder.pending], lambda it: it[1]
        ):
            on_progress(folder.add(EpisodeId(path, 0), record))
        return folder.finish(_summary(folder.records))
