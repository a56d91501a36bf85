import json
import shutil

import numpy as np
import pytest

from disco_core.errors import BadInput
from disco_sim_bridge.alfred.dataset import TUNE_ROOMS, Alfred, sample
from disco_sim_bridge.alfred.goals import Goal, condition_count
from disco_sim_bridge.alfred.measurements import from_thor, rotation_from_thor
from disco_sim_bridge.alfred.referee import Referee
from disco_sim_bridge.world import simulator_for
from support.scenes import index_of
from support.tiny_alfred import path_of, trajectory


def test_thors_right_is_our_minus_y_and_its_yaw_runs_the_other_way():
    assert from_thor([0.5, 0.9, 1.0]).tolist() == [1.0, -0.5, 0.9]
    assert rotation_from_thor(0, 90, 0)[:, 0] == pytest.approx([0, -1, 0])


def test_a_room_is_rebuilt_without_the_experts_path(tiny_alfred):
    dataset = Alfred(tiny_alfred)
    episode = dataset.trajectory(path_of(0))
    simulator, pathless = (
        simulator_for(dataset, t) for t in (episode, episode.model_copy(update={"steps": []}))
    )
    assert simulator.scene.standing.tobytes() == pathless.scene.standing.tobytes()
    assert simulator.objects[index_of(simulator, "Apple")].parent.category == "CounterTop"


@pytest.fixture
def edited(tiny_alfred, tmp_path):
    shutil.copytree(tiny_alfred, tmp_path / "alfred")

    def load(content):
        (tmp_path / "alfred/data/json_2.1.0" / path_of(0) / "traj_data.json").write_text(content)
        dataset = Alfred(tmp_path / "alfred")
        return simulator_for(dataset, dataset.trajectory(path_of(0)))

    return load


def test_a_file_with_a_byte_order_mark_and_more_fields_is_the_same_episode(edited):
    plain = edited(json.dumps(trajectory(0)))
    full = edited("\ufeff" + json.dumps({**trajectory(0), "images": [{"low_idx": 0}]}, indent=2))
    assert np.array_equal(plain.view.color, full.view.color)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"plan"', "", "Invalid JSON"),
        ('"scene"', '"scenery"', "did you mean 'scene'"),
        ('"scene_num": 1', '"scene_num": 77', "FloorPlan77"),
        ('"x": -1.0', '"x": 1e9', "init_action.x"),
        ('"x": -1.0', '"x": 19', "outside its room"),
        ("Apple_a", "Giraffe_a", "Giraffe"),
        ('"pddl_params"', '"withheld"', "no goal"),
    ],
)
def test_a_broken_episode_is_refused_with_the_cause(edited, old, new, message):
    with pytest.raises(BadInput, match=message):
        edited(json.dumps(trajectory(0)).replace(old, new))


def test_a_sample_is_seeded_and_spread():
    chosen = sample(range(1000), 20, seed=1)
    assert chosen == sample(range(1000), 20, seed=1) != sample(range(1000), 20, seed=2)
    assert min(chosen) < 250 and max(chosen) > 750


def test_the_tune_rooms_are_not_in_train(alfred):
    rooms = {
        split: {episode.room for episode in Alfred(alfred).episodes(split)} for split in ("train", "tune")
    }
    assert rooms["tune"] == TUNE_ROOMS and not rooms["train"] & TUNE_ROOMS


def test_real_rooms_can_be_walked_and_start_with_their_goals_unmet(alfred):
    dataset = Alfred(alfred)
    for path in sample(dataset.trajectory_paths("train"), 40, seed=0):
        episode = dataset.trajectory(path)
        simulator = simulator_for(dataset, episode)
        places, is_free = simulator.floor
        walkable = {tuple(place) for place in places[is_free].tolist()}
        layout = [(z, -x) for x, z in dataset.layout(episode.scene.scene_num).reachable.tolist()]
        assert np.mean([place in walkable for place in layout]) > 0.95, path
        verdict = Referee(simulator).verdict(Goal.of(episode))
        assert not verdict.success and verdict.conditions == condition_count(episode.parameters), path
