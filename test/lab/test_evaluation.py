import json
import shutil
import signal

import psutil
import pytest

from disco_core.tasks import TaskParameters, TaskType
from disco_lab.evaluation.agent import Agent
from disco_lab.evaluation.episode import Job, run_episodes
from disco_lab.workers import Crash, Workers
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.engines import Engine
from disco_task.language import Reading
from support.commands import addresses_of, answer, refusal, start, wait_for
from support.ray_cluster import busy_workers, two_nodes
from support.tiny_alfred import path_of


def arguments(alfred, out, *more):
    return "eval", "--alfred", alfred, "--split", "valid_seen", "--out", out, "--perception", "oracle", *more


def lines(out):
    file = out / "episodes.jsonl"
    return file.read_text().splitlines() if file.exists() else []


@pytest.fixture(scope="module")
def reference(tiny_alfred, tmp_path_factory):
    out = tmp_path_factory.mktemp("reference")
    answer(*arguments(tiny_alfred, out, "--workers", 1))
    return out


def test_the_summary_says_what_was_run(reference):
    summary = json.loads((reference / "summary.json").read_text())
    assert (summary["episodes"], summary["sr"], summary["gc"], summary["crashes"]) == (6, 100, 100, 0)
    assert 0 < summary["plw_sr"] < 100 and len(summary["by_task_type"]) == 3
    assert (summary["run"]["simulator"], summary["run"]["oracles"]) == ("embedded", ["perception"])


def test_a_killed_run_resumes_to_the_same_results_on_other_workers(tiny_alfred, reference, tmp_path):
    run = start(*arguments(tiny_alfred, tmp_path, "--workers", 2))
    wait_for(lambda: lines(tmp_path))
    run.send_signal(signal.SIGSTOP)
    try:
        assert not addresses_of(run)
        assert "another run" in refusal(*arguments(tiny_alfred, tmp_path, "--language", "oracle"))
    finally:
        run.send_signal(signal.SIGCONT)
    run.wait()
    (tmp_path / "episodes.jsonl").write_text("\n".join(lines(tmp_path)[:2]) + '\n{"episode": "valid_se')

    run = start(*arguments(tiny_alfred, tmp_path, "--workers", 1))
    wait_for(lambda: len(lines(tmp_path)) >= 3 and lines(tmp_path)[2].endswith("}"))
    workers = psutil.Process(run.pid).children()
    run.kill()
    wait_for(lambda: not any(w.is_running() and w.status() != psutil.STATUS_ZOMBIE for w in workers))
    assert len(lines(tmp_path)) < 6

    answer(*arguments(tiny_alfred, tmp_path, "--workers", 3))
    assert lines(tmp_path) == lines(reference)


def test_a_resume_with_other_settings_is_refused(tiny_alfred, reference):
    before = lines(reference)
    assert "preset 'best', not 'paper'" in refusal(*arguments(tiny_alfred, reference, "--preset", "paper"))
    assert lines(reference) == before


def test_someone_elses_results_are_not_overwritten(tiny_alfred, tmp_path):
    (tmp_path / "summary.json").write_text("mine")
    assert "not DISCO's" in refusal(*arguments(tiny_alfred, tmp_path, "--language", "oracle"))
    assert (tmp_path / "summary.json").read_text() == "mine"


def test_an_episode_that_raises_is_a_crash_and_a_failure(tiny_alfred, reference, tmp_path):
    broken = shutil.copytree(tiny_alfred, tmp_path / "alfred")
    file = broken / "data/json_2.1.0" / path_of(2) / "traj_data.json"
    file.write_text(file.read_text().replace("Apple_a", "Giraffe_a"))
    summary = answer(*arguments(broken, tmp_path / "out", "--language", "oracle", "--workers", 1))
    assert (summary["crashes"], summary["sr"], summary["causes"]["other"]) == (1, 83.33, 1)
    assert sum("Traceback" in line and "Giraffe" in line for line in lines(tmp_path / "out")) == 1

    compared = answer("compare", reference, tmp_path / "out")
    assert (compared["only_first"], compared["only_second"]) == ([[path_of(2), 0]], [])
    assert compared["sr"]["difference"] == -16.67 and compared["differences"]["language"] == [
        "goal",
        "oracle",
    ]


def test_filters_and_the_cause_of_a_failure(tiny_alfred, tmp_path):
    edited = shutil.copytree(tiny_alfred, tmp_path / "alfred")
    file = edited / "data/json_2.1.0" / path_of(0) / "traj_data.json"
    file.write_text(file.read_text().replace("Put an apple", "Put a tomato").replace("Apple_a", "Potato_a"))
    filters = "--task-type", "pick_and_place_simple", "--room", 1, "--episode", path_of(0)
    for language, cause in (("goal", "language"), ("oracle", "not_found")):
        answer(*arguments(edited, tmp_path / language, *filters, "--language", language, "--workers", 1))
        assert [json.loads(line)["cause"] for line in lines(tmp_path / language)][::2] == [cause]
    assert "room 2" in refusal(*arguments(edited, tmp_path / "none", "--room", 2, "--language", "oracle"))


def test_ray_gives_the_same_results_though_a_worker_is_killed(tiny_alfred, reference, tmp_path):
    with two_nodes() as address:
        run = start(*arguments(tiny_alfred, tmp_path, "--ray", address))
        wait_for(lambda: lines(tmp_path))
        wait_for(busy_workers)[0].send_signal(signal.SIGKILL)
        assert len(lines(tmp_path)) < 6
        assert run.wait() == 0, run.stderr.read()
    assert lines(tmp_path) == lines(reference)


def test_a_wrong_ray_address_is_refused(tiny_alfred, tmp_path):
    assert "no Ray cluster" in refusal(
        *arguments(tiny_alfred, tmp_path, "--language", "oracle", "--ray", "nonsense")
    )


def test_a_job_that_kills_its_worker_is_a_crash_and_the_rest_go_on():
    results = dict(Workers(2).map(signal.raise_signal, [signal.SIGKILL, signal.SIGWINCH]))
    assert isinstance(results[signal.SIGKILL], Crash) and results[signal.SIGWINCH] is None


def test_runs_that_share_frames_do_what_each_would_alone(tiny_alfred):
    def records(*things):
        readings = tuple(Reading(TaskParameters(TaskType.PLACE, it, "GarbageCan")) for it in things)
        agent = Agent.of("learned", "oracle", "best", "", "", "", "", "")
        return [
            it[0] for it in run_episodes(Job(Engine(), Alfred(tiny_alfred), path_of(0), readings, agent, 0))
        ]

    apple, tomato = records("Apple", "Tomato")
    assert [tomato] == records("Tomato") and apple["actions"] != tomato["actions"]
