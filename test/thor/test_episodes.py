"""Whole tasks through the real ai2thor package, against the same on the embedded simulator."""

import json

import pytest

from disco_core.settings import Settings
from disco_core.tasks import TaskType
from disco_lab.loop import Loop
from disco_perception.models import load_model
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.world import open_home
from support.commands import answer, refusal
from support.scenes import carry_out, loop_in, shipped
from support.thor import alfred_version, listening_display, newer_version
from support.tiny_alfred import path_of, trajectory

ORACLES = "--perception", "oracle", "--language", "oracle"


def episodes_in(folder):
    return [json.loads(line) for line in (folder / "episodes.jsonl").read_text().splitlines()]


def test_from_the_image_alone_it_takes_the_very_same_actions(thor, thor_weights):
    task, (weights, policy) = (TaskType.HEAT, "Apple", "GarbageCan"), thor_weights
    direct = Loop(SimulatedBody(shipped("kitchen")), load_model("learned", "", "embedded"), Settings())
    body = SimulatedBody(open_home(thor.engine, "FloorPlan1", 0))
    bridged = Loop(body, load_model("learned", weights, "ai2thor"), Settings(), policy_file=policy)
    verdict = carry_out(bridged, *task)[1]
    assert verdict.success and verdict == carry_out(direct, *task)[1]


@pytest.mark.parametrize(
    ("home", "task"),
    [
        ("kitchen", (TaskType.CLEAN, "Tomato", "Fridge", "", True)),
        ("bedroom", (TaskType.EXAMINE, "Book")),
    ],
)
def test_with_the_oracle_it_comes_to_the_same_verdict(thor, home, task):
    bridged = carry_out(loop_in(open_home(thor.engine, home, 2)), *task)[1]
    direct = carry_out(loop_in(shipped(home, 2), switches="fine_control=geometric"), *task)[1]
    assert bridged.success and (bridged.conditions, bridged.failures) == (direct.conditions, direct.failures)


def test_a_typed_sentence_runs_through_the_graph_and_leaves_no_process(thor):
    report = answer(
        "run", "put a mug in the sink", *thor.flags, "--home", "floorplan 12", "--perception", "oracle"
    )
    assert report["success"] and report["simulator"] == "ai2thor" and not thor.survivors
    assert {"action": "Reset", "sceneName": "FloorPlan12_physics"} in thor.calls


@pytest.mark.parametrize("kind", ["views", pytest.param("approaches", marks=newer_version)])
def test_collected_data_is_marked_as_thors(thor, tiny_alfred, tmp_path, kind):
    summary = answer(
        "collect",
        kind,
        *thor.flags,
        "--alfred",
        tiny_alfred,
        "--scenes",
        1,
        "--perception",
        "oracle",
        "--out",
        tmp_path,
    )
    assert summary["body"] == "ai2thor" and summary["samples"] > 5


@newer_version
def test_alfred_is_refused_on_the_newer_version_with_the_reason(thor, tiny_alfred, tmp_path):
    common = *thor.flags, "--alfred", tiny_alfred, *ORACLES
    for command in (("eval", "--split", "valid_seen", "--out", tmp_path), ("run", "--episode", path_of(0))):
        assert "their scenes do not restore" in refusal(*command, *common)
    assert not thor.calls and not list(tmp_path.iterdir())


@alfred_version
def test_a_scene_is_restored_and_a_mug_rinsed_by_alfreds_own_calls(thor, tiny_alfred):
    from disco_sim_bridge.alfred.dataset import Alfred
    from disco_sim_bridge.world import open_episode

    dataset, scene = Alfred(tiny_alfred), trajectory(1)["scene"]
    loop = loop_in(open_episode(thor.engine, dataset, dataset.trajectory(path_of(1))))
    assert carry_out(loop, TaskType.CLEAN, "Mug", "CounterTop")[1].success
    calls = [call for call in thor.calls if call["action"] not in ("Start", "GetReachablePositions")]
    names = [call["action"] for call in calls]
    assert names[:5] == ["Reset", "Initialize", "Initialize", "SetStateOfAllObjects", "SetStateOfAllObjects"]
    assert calls[5] == {"action": "SetObjectPoses", "objectPoses": scene["object_poses"]}
    assert calls[6] == scene["init_action"] | {
        "action": "TeleportFull",
        "rotation": {"y": 90},
        "rotateOnTeleport": True,
    }
    first_tilt = calls[names.index("TeleportFull", 7)]
    assert "LookDown" not in names and first_tilt["horizon"] in (15, 45)

    put, tap, *rinsing = calls[names.index("PutObject") :][:4]
    assert put.pop("objectId").startswith("Mug|") and put.pop("receptacleObjectId").endswith("|SinkBasin")
    assert put == {"action": "PutObject", "forceAction": True, "placeStationary": True}
    assert tap["objectId"].startswith("Faucet|") and [call["action"] for call in rinsing] == [
        "Pass",
        "CleanObject",
    ]


@alfred_version
def test_evaluation_spreads_over_displays_and_outlasts_a_crash(thor, tiny_alfred, tmp_path, monkeypatch):
    common = (
        "eval",
        "--alfred",
        tiny_alfred,
        "--split",
        "valid_seen",
        *ORACLES,
        "--switches",
        "fine_control=geometric",
    )
    answer(*common, "--workers", 1, "--out", tmp_path / "direct")
    displays = listening_display(), listening_display()
    monkeypatch.setenv("STAND_IN_FAULT", f"crash@3@{tmp_path / 'crashed'}")
    summary = answer(*common, *thor.flags, "--x-display", ",".join(displays), "--out", tmp_path / "bridged")

    starts = [entry["display"] for entry in thor.entries if entry["call"].get("action") == "Start"]
    assert set(starts) == set(displays) and len(starts) > 2 and not thor.survivors
    assert summary["crashes"] == 0 and summary["run"]["simulator_version"] == "2.1.0"
    direct, bridged = (
        [(it["episode"], it["success"], it["conditions_met"]) for it in episodes_in(tmp_path / name)]
        for name in ("direct", "bridged")
    )
    assert bridged == direct and summary["sr"] > 50


@alfred_version
def test_experts_replay_as_they_do_directly(thor, alfred, tmp_path, monkeypatch):
    monkeypatch.setenv("STAND_IN_ALFRED", str(alfred))
    common = "replay", "--alfred", alfred, "--split", "tune", "--limit", 2, "--workers", 1
    direct, bridged = (
        answer(*common, "--out", tmp_path / "a"),
        answer(*common, *thor.flags, "--out", tmp_path / "b"),
    )
    for name in ("goals_met", "masks_all", "missing_step_refused"):
        assert bridged["rates"][name] == direct["rates"][name] and bridged[name] > 0


@alfred_version
def test_the_test_splits_become_the_leaderboards_file(thor, thor_weights, tiny_alfred, tmp_path):
    parses = {
        note["task_desc"]: trajectory(index)["pddl_params"] | {"task_type": "pick_and_place_simple"}
        for index in (0, 1)
        for note in trajectory(index)["turk_annotations"]["anns"]
    }
    (tmp_path / "parses.json").write_text(json.dumps(parses))
    agent = "--weights", thor_weights[0], "--parses", tmp_path / "parses.json"
    for split in ("tests_seen", "tests_unseen"):
        answer(
            "eval", *thor.flags, *agent, "--alfred", tiny_alfred, "--split", split, "--out", tmp_path / split
        )
    answer("submission", tmp_path / "tests_unseen", tmp_path / "tests_seen", "--out", tmp_path / "out.json")

    written = json.loads((tmp_path / "out.json").read_text())
    ids = {split: [list(entry) for entry in entries] for split, entries in written.items()}
    assert ids == {"tests_seen": [["trial_0"]] * 2, "tests_unseen": [["trial_1"]] * 2}
    calls = written["tests_seen"][0]["trial_0"]
    assert calls[0] == {"action": "RotateLeft", "forceAction": True}
    sent = [call for call in thor.calls if "objectId" in call]
    assert (
        sent
        and [call for call in calls + written["tests_unseen"][0]["trial_1"] if "objectId" in call] == sent
    )
