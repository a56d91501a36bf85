import json
from functools import partial

import pytest
import timm
import torch
from safetensors.torch import save_file

from disco_core.errors import BadInput
from disco_core.records import Detection, Detections, Percept
from disco_core.vocabulary import CLASSES
from disco_lab.collection.folder import Collection, packed
from disco_lab.collection.scenes import Source
from disco_lab.collection.views import take_views
from disco_lab.evaluation.perception_scores import score_perception
from disco_lab.training.checkpoint import Checkpoint, read_checkpoint
from disco_lab.training.lesson import Schedule
from disco_lab.training.run import Run
from disco_lab.training.supply import Supply
from disco_sim_bridge.alfred.dataset import Alfred
from support.commands import answer, refusal, start, wait_for


@pytest.fixture(scope="module")
def shard(tiny_alfred):
    return take_views(Source.of(Alfred(tiny_alfred), "train"), 1)


def folder_of(shard, folder, split):
    """Two frames, which a network can learn by heart in a few steps."""
    collection = Collection.start(
        folder, {"kind": "views", "split": split, "body": "embedded", "simulator_version": 1}
    )
    collection.file(0).write_bytes(
        packed({name: values[: 1 + (split == "train")] for name, values in shard.items()})
    )
    return folder


@pytest.fixture
def train(shard, tmp_path):
    data, held_out = (folder_of(shard, tmp_path / split, split) for split in ("train", "tune"))
    return "train", "perception", "--data", data, "--held-out", held_out, "--out", tmp_path / "w.safetensors"


def test_the_truth_scores_perfectly_and_wrong_labels_score_nothing(shard):
    def scores(shift):
        frames = iter(range(len(shard["color"])))

        def model(*_):
            n = next(frames)
            labels = [CLASSES[label - 1 - shift] for label in shard["labels"][n] if label]
            items = tuple(Detection(label, 1.0, frozenset()) for label in labels)
            return Percept(
                shard["depth_mm"][n] / 1000,
                Detections(items, shard["instances"][n]),
                shard["navigable"][n] * 1,
            )

        result = score_perception(model, [shard])
        return [result[name] for name in ("recall", "precision", "median_depth_error_cm", "navigable_iou")]

    assert scores(shift=0) == [1, 1, 0, 1]
    assert scores(shift=1)[:2] == [0, 0]


def test_the_compact_family_learns_resumes_after_a_kill_and_ends_with_scores_and_a_sheet(train, tmp_path):
    run, checkpoint = start(*train, "--batch", 2, "--minutes", 5), tmp_path / "w.frame.checkpoint"
    wait_for(checkpoint.exists)
    run.kill()
    run.wait()
    steps = read_checkpoint(checkpoint)["steps"]

    card = answer(*train, "--batch", 2, "--samples", 2 * max(steps, 100))
    assert read_checkpoint(checkpoint)["steps"] == max(steps, 100)
    for name, network in card["networks"].items():
        # The close-up network starts from the frame network's affordances, so those have little to gain.
        for loss in ("classes", *["masks", "depth", "affordances"] * (name == "frame")):
            assert network["last_losses"][loss] < 0.8 * network["first_losses"][loss], (name, loss)
    assert json.loads((tmp_path / "w.json").read_text())["held_out"] == card["held_out"]
    assert card["held_out"]["frames"] == 1 and (tmp_path / "w.png").stat().st_size > 10_000


def test_the_papers_three_networks_train_and_load_behind_the_same_interface(train, tmp_path):
    backbone = timm.create_model("resnet50", zero_init_last=False)  # or most of it gets no gradient at first
    save_file(backbone.state_dict(), base := tmp_path / "resnet50.safetensors")
    card = answer(*train, "--family", "paper", "--base", base, "--batch", 1, "--samples", 1)
    rates = {name: network["learning_rate"] for name, network in card["networks"].items()}
    assert rates == {"instances": 2e-4, "depth": 1e-3, "affordances": 1e-3}
    for name in rates:
        moments = read_checkpoint(tmp_path / f"w.{name}.checkpoint")["optimizer"]["state"].values()
        assert sum(bool(it["exp_avg"].any()) for it in moments) > 0.9 * len(moments), name
    assert card["held_out"]["median_depth_error_cm"] > 0


def test_the_fine_policy_learns_from_collected_approaches(tiny_alfred, tmp_path):
    for split, scenes in (("train", 6), ("tune", 2)):
        common = "--alfred", tiny_alfred, "--perception", "oracle", "--out", tmp_path / split
        answer("collect", "approaches", *common, "--split", split, "--scenes", scenes)
    folders = "--data", tmp_path / "train", "--held-out", tmp_path / "tune"
    scores = answer(
        "train", "fine-policy", *folders, "--out", tmp_path / "p", "--batch", 32, "--samples", 8000
    )["held_out"]
    assert scores["agrees_with_expert"] > scores["always_interact_would"] + 10
    assert "learns from views" in refusal("train", "perception", *folders)


def test_a_gpus_feeders_give_the_shards_that_one_process_does(tiny_alfred, monkeypatch):
    supply = Supply(partial(take_views, Source.of(Alfred(tiny_alfred), "train")), [])
    alone = next(supply.shards(5))
    monkeypatch.setattr("disco_lab.training.supply.has_cuda", lambda: True)
    monkeypatch.setattr("torch.cuda.mem_get_info", lambda: (4 * 2**30, 4 * 2**30))
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1})
    fed = next(supply.shards(5))
    assert fed.keys() == alone.keys() and all(torch.equal(fed[name], alone[name]) for name in alone)
    assert (fed["color"].is_shared() or fed["color"].is_pinned()) and not alone["color"].is_shared()


def test_no_model_learns_from_held_out_rooms(train, shard, tmp_path):
    unseen = folder_of(shard, tmp_path / "unseen", "valid_unseen")
    assert "no model may learn from" in refusal(*train, "--data", unseen)


def test_a_checkpoint_restores_its_run_and_refuses_another(tmp_path):
    def begin(recipe):
        network = torch.nn.Linear(2, 1)
        return Checkpoint(tmp_path / "w.checkpoint", recipe, network, torch.optim.Adam(network.parameters()))

    first = begin({"batch": 4})
    first.stepped(1.5, {"loss": 2.0})
    first.save()
    second = begin({"batch": 4})
    assert (second.steps, second.seconds) == (1, 1.5) and torch.equal(
        second.network.weight, first.network.weight
    )
    with pytest.raises(BadInput, match="other settings"):
        begin({"batch": 8})


def test_a_learning_rate_that_is_asked_for_holds_with_or_without_a_start(tmp_path):
    def rate(**options):
        return Run(tmp_path / "w", **options).adjusted(Schedule(4, 0.01, 100)).learning_rate

    assert rate(learning_rate=0.002) == rate(learning_rate=0.002, start=tmp_path) == 0.002
    assert rate(start=tmp_path) < rate() == 0.01
