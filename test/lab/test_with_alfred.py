"""On train rooms only: the validation splits are for reporting."""

from transformers import AutoModel, AutoTokenizer

from disco_control.priors import PLACES, Priors
from disco_core.weights import load_weights
from disco_lab.training.parser import ParserRecipe
from disco_lab.training.priors import train_priors
from disco_sim_bridge.alfred.dataset import Alfred, sample
from disco_task.parser import Parser
from support.commands import answer


def test_the_simulator_agrees_with_real_recordings_and_can_say_no(alfred, tmp_path):
    summary = answer("replay", "--alfred", alfred, "--split", "train", "--limit", 24, "--out", tmp_path)
    assert summary["crashes"] == 0
    assert summary["masks_fixed"] >= 97 and summary["masks_movable"] >= 90 and summary["goals_met"] >= 90
    assert summary["missing_step_refused"] == summary["wrong_object_refused"] == summary["far_refused"] == 100


def test_real_sentences_are_carried_out_in_real_rooms(alfred, tmp_path):
    common = "--alfred", alfred, "--perception", "oracle"
    summary = answer("eval", *common, "--split", "tune", "--limit", 8, "--out", tmp_path)
    assert summary["crashes"] == 0 and summary["sr"] >= 60
    (episode,) = sample(Alfred(alfred).episodes("tune"), 1, seed=0)
    report = answer(
        "run", *common, "--episode", episode.path, "--repeat", episode.repeat, "--language", "oracle"
    )
    assert report["success"] and report["oracles"] == ["perception", "language"]


def test_training_the_parser_teaches_it_and_writes_weights_that_load(alfred, tmp_path):
    out, base = tmp_path / "parser.safetensors", tmp_path / "one layer"
    for kind, changes in ((AutoModel, {"num_hidden_layers": 1}), (AutoTokenizer, {})):
        kind.from_pretrained(ParserRecipe.base, **changes).save_pretrained(base)
    card = answer(
        "train", "parser", "--alfred", alfred, "--out", out, "--base", base, "--limit", 150, "--epochs", 3
    )
    assert card["tune"]["sentences"] == 150
    assert (
        Parser.load(str(out))
        .guess_all([("Examine a book by the light of a lamp.", ())])[0]
        .parameters.task_type.name
        == "EXAMINE"
    )


def test_the_shipped_perception_sees_the_tune_rooms(alfred):
    scores = answer("eval-perception", "--alfred", alfred, "--split", "tune", "--scenes", 8)
    assert scores["frames"] == 256 and min(scores["recall"], scores["precision"]) > 0.6
    assert scores["median_depth_error_cm"] < 6 and scores["navigable_iou"] > 0.8


def test_priors_are_counted_from_the_train_rooms(alfred, tmp_path):
    train_priors(Alfred(alfred), 1, tmp_path / "priors.safetensors", lambda _: None)
    priors = Priors(**load_weights(tmp_path / "priors.safetensors", "priors")[0])
    egg = dict(zip(PLACES, priors.habits("Egg").places, strict=True))
    assert egg["Fridge"] > 10 * egg["Drawer"]
    assert priors.presence(["Toilet"])["SoapBar"] > 0.8 > 0.1 > priors.presence(["Toilet"])["Bed"]
