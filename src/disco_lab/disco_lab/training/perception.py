"""`disco train perception`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch

from disco_core.errors import BadInput, known_name
from disco_core.files import write_atomically
from disco_core.vocabulary import AFFORDANCES, CLASSES
from disco_core.weights import FAMILIES, Trained
from disco_lab.collection.views import take_views
from disco_lab.evaluation.perception_scores import score_perception, sheet
from disco_lab.training import paper_lessons
from disco_lab.training.checkpoint import read_checkpoint
from disco_lab.training.closeup_lesson import closeup_losses, crops_in
from disco_lab.training.frame_loss import frame_losses
from disco_lab.training.frames import mirrored
from disco_lab.training.lesson import Lesson, Report, Schedule, teach
from disco_lab.training.pool import Batch, batches
from disco_lab.training.ranges import SCENES, ranges_of
from disco_lab.training.run import Run
from disco_lab.training.supply import Supply
from disco_perception.compact.closeup import CloseUpNetwork
from disco_perception.compact.frame import FrameNetwork
from disco_perception.models import LEARNED, load_model
from disco_perception.paper import paper_networks
from disco_sim_bridge.alfred.rules import IMAGE_SIZE

PART = "perception"
SCHEDULES = {
    "compact": {
        "frame": Schedule(16, 3e-3, 130_000, warm_up=40, muon=True),
        "closeup": Schedule(192, 4e-3, 1_500_000, warm_up=40, muon=True),
    },
    "paper": paper_lessons.SCHEDULES,
}


def _lesson(name: str, schedule: Schedule, supply: Supply, run: Run) -> Lesson[Batch]:
    counts = len(CLASSES), len(AFFORDANCES)
    is_new = run.is_from_scratch(name)

    def frames(steps: int) -> Iterator[Batch]:
        shards = supply.shards(run.first_seed(name, steps * schedule.batch))
        return map(mirrored, batches(shards, schedule.batch, reuse=2.5, capacity=3200))

    def crops(steps: int) -> Iterator[Batch]:
        if not run.checkpoint("frame").exists():
            raise BadInput("the close-up network learns from the frame network; train that first")
        seed = run.first_seed(name, steps * schedule.batch)
        shards = supply.shards(seed, partial(crops_in, run.checkpoint("frame")))
        return batches(shards, schedule.batch, reuse=4.5, capacity=100_000)

    if name == "frame":
        frame = FrameNetwork(*counts, pretrained=is_new, base=run.base)
        return Lesson(frame, schedule, frames, partial(frame_losses, frame), frame.stages)
    if name == "closeup":
        closeup = CloseUpNetwork(*counts)
        return Lesson(closeup, schedule, crops, partial(closeup_losses, closeup))
    network = paper_networks(*counts)[name]
    if name == "instances" and is_new:
        paper_lessons.pretrain(network, run.base)
    return Lesson(network, schedule, frames, partial(paper_lessons.LOSSES[name], network))


def train_perception(run: Run, only: str, report: Report) -> dict[str, Any]:
    """Writes the weights, their card and a sheet of predictions, and returns the card.

    With `only`, it trains that one network, and writes those if the others are finished as well.
    """
    family = known_name(run.family, FAMILIES, "family")
    schedules = SCHEDULES[family]
    names = [known_name(only, schedules, f"network of the {family} family")] if only else list(schedules)
    supply, held_out = run.data(("views", "mistakes"), take_views)
    for name in names:
        torch.manual_seed(run.seed)
        lesson = _lesson(name, run.adjusted(schedules[name]), supply, run)
        run.begin(name, lesson.network, PART)
        teach(lesson, run.checkpoint(name), report, run.command(PART) + f" --only {name}" * bool(only))
    card = run.card(PART, supply, schedules)
    if len(card["networks"]) < len(schedules):
        return card
    networks = {name: read_checkpoint(run.checkpoint(name))["network"] for name in schedules}
    card |= {"side": IMAGE_SIZE, "affordances": AFFORDANCES}
    Trained.save(run.out, PART, networks, card)
    if family == "compact":
        networks |= ranges_of(Trained.load(run.out, PART, card["body"]), (supply[n] for n in range(SCENES)))
        Trained.save(run.out, PART, networks, card)
    model, shards = load_model.__wrapped__(LEARNED, str(run.out), card["body"]), list(held_out)
    card["held_out"] = score_perception(model, shards)
    Trained.save(run.out, PART, networks, card)
    write_atomically(run.out.with_suffix(".png"), sheet(model, shards[:6]))
    return card
