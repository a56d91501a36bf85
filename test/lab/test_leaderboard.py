"""Outside parses, the test splits, and what `disco submission` refuses."""

import json
import shutil

import pytest

from disco_core.errors import BadInput
from disco_lab.evaluation.submission import write_submission
from support.commands import answer, refusal
from support.tiny_alfred import path_of, trajectory

SPLITS = ("tests_seen", "tests_unseen")
APPLE = {
    "task_type": "pick_and_place_simple",
    "object_target": "Apple",
    "parent_target": "GarbageCan",
    "mrecep_target": "Bowl",
    "sliced": 0,
}


def parses_file(folder, parses):
    (folder / "parses.json").write_bytes(
        ("\ufeff" + json.dumps(parses, indent=1)).replace("\n", "\r\n").encode()
    )
    return "--parses", folder / "parses.json"


def test_outside_parses_are_acted_on_and_an_impossible_one_is_a_failure(tiny_alfred, tmp_path):
    common = (
        "eval",
        "--alfred",
        tiny_alfred,
        "--split",
        "valid_seen",
        "--perception",
        "oracle",
        "--out",
        tmp_path / "run",
    )
    given = {
        "put an apple in the bin. ": APPLE,
        "Throw the apple in the trash.": APPLE | {"parent_target": None},
    }
    assert "has no parse of 'Put the mug" in refusal(*common, *parses_file(tmp_path, given))
    assert "task_type" in refusal(*common, *parses_file(tmp_path, {"a": APPLE | {"task_type": 3}}))

    summary = answer(*common, "--episode", path_of(0), *parses_file(tmp_path, given))
    assert (summary["sr"], summary["causes"]["language"], summary["crashes"]) == (50, 1, 0)
    assert (
        summary["run"]["parses"]
        and not summary["run"]["parser"]
        and summary["run"]["oracles"] == ["perception"]
    )


@pytest.fixture(scope="module")
def runs(tiny_alfred, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    notes = [note for index in (0, 1) for note in trajectory(index)["turk_annotations"]["anns"]]
    parses = parses_file(folder, {note["task_desc"]: APPLE for note in notes})
    for split in SPLITS:
        summary = answer(
            "eval",
            "--alfred",
            tiny_alfred,
            "--split",
            split,
            "--perception",
            "oracle",
            *parses,
            "--out",
            folder / split,
        )
        assert summary["episodes"] == 2 and summary["steps"] and "sr" not in summary
    return folder


def test_a_run_from_the_embedded_simulator_is_refused(runs, tmp_path):
    assert "from the embedded simulator" in refusal(
        "submission", *(runs / it for it in SPLITS), "--out", tmp_path / "s"
    )


def test_the_test_splits_have_no_oracle_language_and_no_experts(tiny_alfred, tmp_path):
    common = "--alfred", tiny_alfred, "--split", "tests_seen", "--out", tmp_path
    assert "no true parameters" in refusal("eval", *common, "--language", "oracle")
    assert "no expert trajectories" in refusal("replay", *common)


@pytest.mark.parametrize(
    ("settings", "edit", "message"),
    [
        ({"oracles": ["perception"]}, list, "used the oracle for perception"),
        ({"limit": 2}, list, "episodes are missing"),
        ({}, lambda lines: lines[:1], "episodes are missing"),
        ({}, lambda lines: [lines[0], lines[1] | {"traceback": "x"}], "sentence 1, crashed"),
        ({"preset": "paper"}, list, "differ in preset"),
        ({"split": "tests_seen"}, list, "give one run of tests_seen and one of tests_unseen"),
    ],
)
def test_a_submission_must_be_whole_and_of_one_agent_with_no_oracle(runs, tmp_path, settings, edit, message):
    folders = [shutil.copytree(runs / split, tmp_path / split) for split in SPLITS]
    for folder, own, change in zip(folders, ({}, settings), (list, edit), strict=True):
        run = json.loads((folder / "run.json").read_text())
        (folder / "run.json").write_text(json.dumps(run | {"simulator": "ai2thor", "oracles": []} | own))
        lines = [
            json.loads(line) | {"calls": []} for line in (folder / "episodes.jsonl").read_text().splitlines()
        ]
        (folder / "episodes.jsonl").write_text("".join(json.dumps(line) + "\n" for line in change(lines)))
    with pytest.raises(BadInput, match=message):
        write_submission(folders, tmp_path / "out.json")
    assert not (tmp_path / "out.json").exists()
