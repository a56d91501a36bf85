import shutil

import numpy as np
import pytest

from disco_lab.collection.folder import read_shard
from support.commands import answer, refusal
from support.ray_cluster import two_nodes


def collect(alfred, kind, out, *more):
    return "collect", kind, "--alfred", alfred, "--out", out, "--scenes", 2, *more


def contents(folder):
    return [{n: v.tobytes() for n, v in read_shard(file).items()} for file in sorted(folder.glob("*.npz"))]


@pytest.fixture(scope="module")
def views(tiny_alfred, tmp_path_factory):
    out = tmp_path_factory.mktemp("views")
    assert answer(*collect(tiny_alfred, "views", out, "--workers", 1))["samples"] == 64
    return out


def test_views_vary_in_pitch_and_show_things_in_the_hand(views):
    shards = [read_shard(file) for file in views.glob("*.npz")]
    assert len({pitch for shard in shards for pitch in shard["pitch"]}) >= 4
    assert any(
        ((shard["depth_mm"] < 450) & (shard["instances"] > 0))[:, 220:, 130:170].any() for shard in shards
    )


def test_a_resumed_run_and_one_on_ray_collect_the_same(tiny_alfred, views, tmp_path):
    resumed = shutil.copytree(views, tmp_path / "resumed")
    min(resumed.glob("*.npz")).unlink()
    answer(*collect(tiny_alfred, "views", resumed, "--workers", 2))
    with two_nodes() as address:
        answer(*collect(tiny_alfred, "views", tmp_path / "ray", "--ray", address))
    assert contents(views) == contents(resumed) == contents(tmp_path / "ray")


def test_mistakes_are_labelled_frames_of_the_agents_own_episode(tiny_alfred, views, tmp_path):
    assert 0 < answer(*collect(tiny_alfred, "mistakes", tmp_path, "--scenes", 1))["samples"] <= 32
    shard = read_shard(min(tmp_path.glob("*.npz")))
    assert (
        shard.keys() == read_shard(min(views.glob("*.npz"))).keys() and 30 <= np.median(shard["pitch"]) <= 45
    )


def test_other_settings_and_other_peoples_files_are_refused(tiny_alfred, views, tmp_path):
    assert "seed 0, not 1" in refusal(*collect(tiny_alfred, "views", views, "--seed", 1))
    assert "did you mean 'views'" in refusal(*collect(tiny_alfred, "view", tmp_path))
    (tmp_path / "0000000.npz").write_text("mine")
    assert "not DISCO's" in refusal(*collect(tiny_alfred, "views", tmp_path))
