import pytest

from disco_lab.goals.training import generator_beside, train_generator, train_predictor
from disco_lab.training.run import Run
from disco_task.goals.predictor import Predictor
from support.commands import answer


def test_both_halves_learn_from_collected_directions(alfred, tmp_path):
    def run(name, samples, batch):
        return Run(
            tmp_path / f"{name}.safetensors", "", folders=[tmp_path / "data"], samples=samples, batch=batch
        )

    def quietly(*_):
        pass

    answer(
        "collect", "directions", "--alfred", alfred, "--scenes", 6, "--workers", 1, "--out", tmp_path / "data"
    )
    predicting = train_predictor(run("where", 400, 4), True, False, quietly)["training"]
    assert sum(predicting["last_losses"].values()) < 0.9 * sum(predicting["first_losses"].values())
    assert "left" in Predictor.load(str(tmp_path / "where.safetensors")).vocabulary
    walking = train_generator(run("how", 3840, 64), True, quietly)["training"]
    assert walking["last_losses"]["metres_short"] < 0.7 * walking["first_losses"]["metres_short"]
    train_predictor(run("joint", 8, 4), True, True, quietly)
    assert generator_beside(tmp_path / "joint.safetensors").exists()


def test_the_shipped_weights_beat_the_baselines_and_the_deaf_ablation(alfred, tmp_path):
    options = "--split", "tune", "--limit", 4, "--perception", "oracle", "--workers", 1, "--out", tmp_path
    summary = answer("eval-goals", "--alfred", alfred, *options)
    stops = {name: it["mean"] for name, it in summary["tables"]["stop_distance"].items()}
    assert summary["goal_error_m"] < 0.5 * summary["centre_pixel_error_m"]
    assert stops["oracle_goals"] < 0.4 and stops["ours"] < 0.8 * min(stops["no_language"], stops["stay_put"])
    assert (
        summary["stop_distance_m"] == pytest.approx(stops["ours"]) and summary["manipulation_accuracy"] > 50
    )
