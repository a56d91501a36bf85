"""`disco train goal-predictor` and `disco train action-generator`."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from disco_control.generator import policy
from disco_control.generator.network import GeneratorNetwork
from disco_core.geometry import CELL
from disco_core.weights import Trained
from disco_lab.collection.views import Shard
from disco_lab.goals.bandit import Courses, roll_out, sampled
from disco_lab.goals.examples import Examples
from disco_lab.training.lesson import Lesson, Report, Schedule, summary_of, teach
from disco_lab.training.run import Run
from disco_task import goals
from disco_task.goals.network import LingUNet, Outputs, scene_of
from disco_task.goals.panorama import FLOOR_AREAS, FLOOR_PLACES, FLOOR_RANGES

_PREDICTING = Schedule(batch=16, learning_rate=3e-3, samples=120_000, warm_up=100, muon=True)
_WALKING = Schedule(batch=256, learning_rate=4e-3, samples=200_000, warm_up=30, muon=True)
_PLACES = FLOOR_PLACES.reshape(-1, 2).astype("f")
_SPREADS = (0.2 + 0.05 * FLOOR_RANGES.repeat(FLOOR_PLACES.shape[1], 1)).ravel().astype("f")  # metres
_NO_FLOOR = 1e-3  # square metres near a goal, under which it is out of sight


def _outputs(network: LingUNet, batch: Shard) -> Outputs:
    device = network.floor.device
    inputs = (*(batch[name] for name in ("of", "numbers", "named")), batch["verb"] == 0)
    scene = scene_of(batch["labels"], batch["ranges"], device)
    return network(scene, *(torch.from_numpy(it).to(device) for it in inputs))


def _wanted(batch: Shard) -> Shard:
    """Each direction's true distribution: a Gaussian on the floor, or the cells of its thing."""
    is_walk, weights = batch["verb"] == 0, batch["cells"].reshape(len(batch["verb"]), -1).astype("f")
    x, y = batch["end"][is_walk, :2].astype("f").T[..., None]
    squares = ((_PLACES[:, 0] - x) ** 2 + (_PLACES[:, 1] - y) ** 2) / _SPREADS**2
    weights[is_walk] = (
        np.exp(-0.5 * np.minimum(squares, 60)) * FLOOR_AREAS.repeat(FLOOR_PLACES.shape[1], 1).ravel()
    )
    weights = np.column_stack([weights, weights.sum(axis=1) < _NO_FLOOR]).astype("f")
    quarters = np.rint(batch["end"][:, 2] / (math.pi / 2)).astype(int) % 4
    return {"odds": weights / weights.sum(axis=1, keepdims=True), "quarters": quarters, "verb": batch["verb"]}


def _supervised(network: LingUNet, batch: Shard) -> dict[str, Tensor]:
    logits, facings, verbs = _outputs(network, batch)
    odds, quarters, verb = (torch.from_numpy(it).to(logits.device) for it in _wanted(batch).values())
    rows, columns = facings.shape[2:]
    at_goal = odds[:, :-1].reshape(-1, rows, 2, columns, 2).sum((2, 4))
    misses, is_walk = cross_entropy(logits.float(), odds, reduction="none"), verb == 0
    askew = cross_entropy((facings * at_goal[:, None]).sum((2, 3)), quarters, reduction="none")
    return {
        "places": (misses * is_walk).mean(),
        "things": 0.5 * (misses * ~is_walk).mean(),
        "facings": 0.2 * (askew * is_walk).mean(),
        "verbs": 0.3 * cross_entropy(verbs, verb),
    }


def _jointly(
    predictor: LingUNet, generator: GeneratorNetwork, courses: Courses, batch: Shard
) -> dict[str, Tensor]:
    """With no true goal to learn from: a goal is sampled, walked to, and credited with the walk's rewards."""
    cells, log_odds, entropy = sampled(_outputs(predictor, batch).logits[:, :-1])
    walks = roll_out(generator, list(map(courses.course, batch["index"])), _PLACES[cells.cpu().numpy()])
    credit = torch.tensor((walks.returns - walks.returns.mean()) / (walks.returns.std() + 1)).to(log_odds)
    return {"goals": -(log_odds * credit + 0.02 * entropy).mean(), "actions": walks.loss}


def _teach(
    run: Run, part: str, lesson: Lesson[Shard], examples: Examples, flags: str, report: Report
) -> dict[str, Any]:
    """Gives the card."""
    teach(lesson, run.checkpoint(part), report, run.command(part) + flags)
    return {
        "body": "any",
        "data": [{**it.description, "scenes": len(it.files)} for it in examples.collections],
        "training": summary_of(run.checkpoint(part)),
    }


def generator_beside(file: Path) -> Path:
    return file.with_name(f"{file.stem}-generator{file.suffix}")


def train_predictor(run: Run, has_language: bool, is_joint: bool, report: Report) -> dict[str, Any]:
    torch.manual_seed(run.seed)
    examples, schedule = Examples(run.folders), run.adjusted(_PREDICTING)
    words = examples.words * has_language
    predictor, generator = LingUNet(len(words)), GeneratorNetwork(True)

    def batches(steps: int) -> Iterator[Shard]:
        return examples.batches(schedule.batch, words, run.first_seed(goals.PART, steps), is_joint)

    if is_joint:
        losses = partial(_jointly, predictor, generator, Courses(examples))
        lesson = Lesson(nn.ModuleList([predictor, generator]), schedule, batches, losses)
    else:
        lesson = Lesson(predictor, schedule, batches, partial(_supervised, predictor))
    card = _teach(
        run,
        goals.PART,
        lesson,
        examples,
        " --joint" * is_joint + " --no-language" * (not has_language),
        report,
    )
    Trained.save(
        run.out, goals.PART, {"predictor": predictor.state_dict()}, {**card, "words": " ".join(words)}
    )
    if is_joint:
        Trained.save(
            generator_beside(run.out),
            policy.PART,
            {"generator": generator.state_dict()},
            {**card, "is_recurrent": True},
        )
    return card


def train_generator(run: Run, is_recurrent: bool, report: Report) -> dict[str, Any]:
    torch.manual_seed(run.seed)
    examples, schedule, network = (
        Examples(run.folders),
        run.adjusted(_WALKING),
        GeneratorNetwork(is_recurrent),
    )
    courses = Courses(examples)

    def batches(steps: int) -> Iterator[Shard]:
        rng = np.random.default_rng(run.first_seed(policy.PART, steps))
        while True:
            yield {
                "index": rng.choice(examples.walks, schedule.batch),
                "slips": rng.uniform(-0.5, 0.5, (schedule.batch, 2)),
            }

    def losses(batch: Shard) -> dict[str, Tensor]:
        chosen = list(map(courses.course, batch["index"]))
        # A predicted goal is not on the lattice.
        walks = roll_out(
            network, chosen, (np.array([it.goal - it.start for it in chosen]) + batch["slips"]) * CELL
        )
        return {"actions": walks.loss, "metres_short": torch.tensor(walks.misses.mean()).to(walks.loss)}

    card = _teach(
        run,
        policy.PART,
        Lesson(network, schedule, batches, losses),
        examples,
        " --no-recurrence" * (not is_recurrent),
        report,
    )
    Trained.save(
        run.out, policy.PART, {"generator": network.state_dict()}, {**card, "is_recurrent": is_recurrent}
    )
    return card
