"""`disco train fine-policy`: behaviour cloning."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor

from disco_control.fine.actions import Action
from disco_control.fine.network import PolicyNetwork
from disco_control.fine.policy import PART, TrainedPolicy
from disco_core.errors import known_name
from disco_core.files import write_atomically
from disco_core.inference import on_torch
from disco_core.vocabulary import CLASSES
from disco_core.weights import FAMILIES, Trained
from disco_lab.collection.views import Sample, samples_of
from disco_lab.evaluation.metrics import rate
from disco_lab.training.lesson import Lesson, Report, Schedule, teach
from disco_lab.training.pool import Batch, batches
from disco_lab.training.run import Run

SCHEDULES = {
    "compact": Schedule(96, 5e-3, 180_000, warm_up=20, muon=True),
    "paper": Schedule(100, 5e-5, 40 * 316_935),
}
_MIRRORED = [
    Action[
        action.name.replace("LEFT", "RIGHT")
        if "LEFT" in action.name
        else action.name.replace("RIGHT", "LEFT")
    ]
    for action in Action
]


def cloning_losses(network: PolicyNetwork, batch: Batch) -> dict[str, Tensor]:
    """Cross-entropy, where any of the expert's equally good actions is right."""
    views, actions = batch["view"], batch["actions"]
    views[::2], actions[::2] = views[::2].flip(2), actions[::2][:, _MIRRORED]
    (logits,) = network(views, batch["label"])
    return {"actions": (logits.logsumexp(1) - logits.masked_fill(~actions, -1e4).logsumexp(1)).mean()}


def _sheet(samples: Sequence[Sample], chosen: Sequence[Action]) -> bytes:
    """A PNG of targets in red, under the expert's action and then the policy's."""
    tiles = []
    for sample, action in zip(samples, chosen, strict=False):
        tile = np.where(
            sample["view"][..., 4:] > 0, np.array([0, 0, 255], np.uint8), sample["view"][..., 2::-1] // 2
        )
        for row, said in enumerate((Action(int(sample["actions"].argmax())), action), 1):
            cv2.putText(tile, said.name, (4, 14 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.4, (255, 255, 255))
        tiles.append(tile)
    return cv2.imencode(".png", np.hstack(tiles))[1].tobytes()


def train_fine_policy(run: Run, report: Report) -> dict[str, Any]:
    """Writes the weights, their card and a sheet of predictions, and returns the card."""
    family = known_name(run.family, FAMILIES, "family")
    supply, held_out = run.data(("approaches",), None)
    schedule = run.adjusted(SCHEDULES[family])

    def states(steps: int) -> Iterator[Batch]:
        shards = supply.shards(run.first_seed("policy", steps * schedule.batch))
        return batches(shards, schedule.batch, reuse=4, capacity=8000)

    torch.manual_seed(run.seed)
    network = PolicyNetwork(family, len(CLASSES), pretrained=run.is_from_scratch("policy"))
    run.begin("policy", network, PART)
    lesson = Lesson(network, schedule, states, partial(cloning_losses, network))
    teach(lesson, run.checkpoint("policy"), report, run.command(PART))
    card = run.card(PART, supply, ["policy"])
    policy, samples = (
        TrainedPolicy(on_torch(network), list(CLASSES)),
        [s for shard in held_out for s in samples_of(shard)],
    )
    chosen = [
        Action(int(policy.logits_of(sample["view"], CLASSES[sample["label"]]).argmax())) for sample in samples
    ]
    agrees = [bool(sample["actions"][action]) for sample, action in zip(samples, chosen, strict=True)]
    card["held_out"] = {
        "states": len(samples),
        "agrees_with_expert": rate(agrees)["percent"],
        "always_interact_would": rate([bool(sample["actions"][Action.INTERACT]) for sample in samples])[
            "percent"
        ],
        "interact_is_right": rate([a for a, c in zip(agrees, chosen, strict=True) if c == Action.INTERACT])[
            "percent"
        ],
    }
    Trained.save(run.out, PART, {"policy": network.state_dict()}, card)
    spread = slice(None, None, max(len(samples) // 10, 1))
    write_atomically(run.out.with_suffix(".png"), _sheet(samples[spread], chosen[spread]))
    return card
