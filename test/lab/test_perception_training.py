import pytest
import torch

from disco_core.errors import BadInput
from disco_core.records import Detection, Detections, Percept
from disco_core.vocabulary import AFFORDANCES, CLASSES
from disco_lab.training.checkpoint import Checkpoint
from disco_lab.training.compact_loss import compact_losses
from disco_lab.training.perception import planes_at
from disco_lab.training.perception_scores import score_perception
from disco_lab.training.views import Source, take_shard
from disco_perception.compact import CompactNetwork
from disco_sim_bridge.alfred.dataset import Alfred
from support.tiny_alfred import path_of


@pytest.fixture(scope="module")
def shard(tiny_alfred):
    return take_shard((Source(Alfred(tiny_alfred), (path_of(0),), varied=True), 1))


def test_the_truth_scores_perfectly_and_wrong_labels_score_nothing(shard):
    def scores(shift):
        frames = iter(range(len(shard["color"])))

        def perceive(*_):
            n = next(frames)
            labels = [CLASSES[label - 1 - shift] for label in shard["labels"][n] if label]
            items = tuple(Detection(label, 1.0, frozenset()) for label in labels)
            return Percept(
                shard["depth_mm"][n] / 1000,
                Detections(items, shard["instances"][n]),
                shard["navigable"][n] * 1,
            )

        result = score_perception(perceive, [shard])
        return [result[name] for name in ("recall", "precision", "median_depth_error_cm", "navigable_iou")]

    assert scores(shift=0) == [1, 1, 0, 1]
    assert scores(shift=1)[:2] == [0, 0]


def test_every_loss_falls_on_one_batch(shard):
    torch.manual_seed(0)
    batch = {name: torch.tensor(values[:2]) for name, values in shard.items()}
    planes = torch.stack([torch.tensor(planes_at(int(pitch))) for pitch in batch["pitch"]])
    network = CompactNetwork(len(CLASSES), len(AFFORDANCES))
    optimizer, history = torch.optim.Adam(network.parameters(), 2e-3), []
    for _ in range(40):
        losses = compact_losses(network(batch["color"].permute(0, 3, 1, 2).float(), planes), batch)
        optimizer.zero_grad()
        sum(losses.values()).backward()
        optimizer.step()
        history.append({name: loss.item() for name, loss in losses.items()})
    for name in ("classes", "masks", "depth", "affordances"):
        assert history[-1][name] < 0.7 * history[0][name], name


def test_a_checkpoint_restores_its_run_and_refuses_another(tmp_path):
    def start(recipe):
        network = torch.nn.Linear(2, 1)
        return Checkpoint(tmp_path / "w.safetensors", recipe, network, torch.optim.Adam(network.parameters()))

    first = start({"batch": 4})
    first.stepped(1.5)
    first.save()
    second = start({"batch": 4})
    assert (second.steps, second.seconds) == (1, 1.5) and torch.equal(
        second.network.weight, first.network.weight
    )
    with pytest.raises(BadInput, match="other settings"):
        start({"batch": 8})
