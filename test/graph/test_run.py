"""`disco run`: five real processes, over real DDS."""

import json
import signal

import pytest

from disco_core.settings import Settings
from disco_core.tasks import TaskType
from disco_lab.loop import Loop
from disco_perception.models import load_model
from disco_sim_bridge.body import SimulatedBody
from support.commands import addresses_of, answer, disco, nodes_of, refusal, start
from support.scenes import loop_in, shipped
from support.tiny_alfred import path_of

ENDLESS = "run", "put a plunger in the fridge", "--perception", "oracle", "--preset", "paper"
A_ROBOTS_SETTINGS = {
    "RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp",
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
    "ROS_LOCALHOST_ONLY": "1",
    "FASTDDS_DEFAULT_PROFILES_FILE": "robot.xml",
}


@pytest.mark.parametrize("preset", ["best", "paper"])
def test_five_processes_on_loopback_take_the_same_actions_as_the_single_loop(
    interpreter, preset, monkeypatch
):
    for name, value in A_ROBOTS_SETTINGS.items():
        monkeypatch.setenv(name, value)
    sentence = "put a heated slice of tomato in the bin"
    run = start("run", sentence, "--seed", 3, "--preset", preset, "--perception", "oracle", "--json")
    nodes = nodes_of(run)
    listening = addresses_of(run)
    report = json.loads(run.communicate()[0])
    assert len(nodes) == 5 and listening == {"127.0.0.1"}
    assert run.returncode == 0 and report["success"] and report["oracles"] == ["perception"]
    assert report["tasks"][0]["task_type"] == TaskType.HEAT and len(report["subgoals"]) == 6

    loop = loop_in(shipped("kitchen", seed=3), preset, seed=3)
    loop.do_task(*interpreter.read(sentence))
    assert report["actions"] == loop.body.referee.actions and report["steps"] == len(report["actions"])


def test_by_default_no_oracle_is_on_and_the_actions_are_the_single_loops(interpreter):
    sentence = "put a heated apple in the bin"
    report = answer("run", sentence)
    loop = Loop(SimulatedBody(shipped("kitchen")), load_model("learned", "", "embedded"), Settings())
    loop.do_task(*interpreter.read(sentence))
    assert report["success"] and report["oracles"] == [] and report["actions"] == loop.body.referee.actions


def test_an_episode_takes_the_same_actions_as_in_evaluation(tiny_alfred, tmp_path):
    episode = (
        "--alfred",
        tiny_alfred,
        "--episode",
        path_of(2),
        "--perception",
        "oracle",
        "--language",
        "steps",
    )
    answer("eval", *episode, "--split", "valid_seen", "--out", tmp_path)
    evaluated = json.loads((tmp_path / "episodes.jsonl").read_text())
    assert answer("run", *episode)["actions"] == evaluated["actions"].split()


def test_with_no_sentence_it_takes_one_task_after_another_in_the_same_home():
    lines = "open the microwave, then close it", "order a pizza", "", "pick up the mug", "put it in the sink"
    typed = "\r\n".join([*lines, "quit", "slice the bread"])
    done = disco("run", "--perception", "oracle", "--json", input=typed)
    chain, refused, *later = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 2 and "order a pizza" in refused["refused"]
    assert "Plan: open the microwave, close the microwave." in done.stderr
    assert [it["tasks"][-1]["object_target"] for it in (chain, *later)] == ["Microwave", "Mug", "Mug"]
    assert all(it["success"] and len(it["actions"]) == it["steps"] for it in (chain, *later))


def test_a_task_that_fails_exits_1_with_the_reason():
    done = disco("run", "put an apple in the bin", "--home", "bathroom", "--perception", "oracle")
    assert done.returncode == 1 and "apple not found" in done.stdout


def test_ctrl_c_ends_the_run_and_leaves_no_process():
    nodes = nodes_of(run := start(*ENDLESS))
    run.send_signal(signal.SIGINT)
    errors = run.communicate()[1]
    assert run.returncode == 130 and "interrupted" in errors and "Traceback" not in errors
    assert not any(node.is_running() for node in nodes.values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", ""], "the sentence is empty"),
        (["run", "blorp the [red]wug[/red]"], "cannot do 'blorp the [red]wug[/red]'"),
        (["run", "put an egg in the sink", "--home", "kichen"], "did you mean 'kitchen'"),
        (["run", "put an egg in the sink", "--home", 'no "such": café.yaml'], 'no "such": café.yaml'),
        (["run", "put an egg in the sink", "--switches", "fine_contrl=off"], "did you mean 'fine_control'"),
        (["run", "put an egg in the sink", "--seed", "x"], "--seed"),
        (["run", "--alfred", "/nowhere", "--episode", "a/b/c"], "has no data/json_2.1.0"),
        (["run", "put an egg in the sink", "--weights", "gone"], "gone are missing or damaged"),
        (["run", "put an egg in the sink", "--policy", "gone"], "gone are missing or damaged"),
        (["run", "--episode", "a/b/c"], "needs both"),
        (["run", "put an egg in the sink", "--thor-binary", "thor"], "add --sim ai2thor"),
        (["run", "put an egg in the sink", "--sim", "ai2thor", "--perception", "oracle"], '".[thor2]"'),
        (["run", "go left", "--confirm"], "add --directions"),
        (["run", "go left", "--action-generator", "mine"], "walker=policy"),
        (["explore", "--alfred", "/nowhere"], "--out"),
        (["parse", ""], "the sentence is empty"),
        (["evall"], "No such command"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, message):
    assert message in refusal(*arguments)


def test_parse_answers_every_line_of_a_file_as_people_save_it(tmp_path):
    file = tmp_path / "my sentences.txt"
    file.write_bytes(
        "\ufeffPut a mug in the sink\r\n\r\norder a pizza\r\nfind a mug then open the safe".encode()
    )
    first, second, third = map(json.loads, disco("parse", "--file", file).stdout.splitlines())
    assert (first["object_target"], first["parent_target"], first["mrecep_target"]) == (
        "Mug",
        "SinkBasin",
        "",
    )
    assert "refused" in second and [it["task_type"] for it in third["tasks"]] == ["go_to", "open"]


@pytest.mark.parametrize(
    "command",
    [
        "",
        "run",
        "send",
        "robot",
        "test-robot",
        "eval-robot",
        "parse",
        "eval",
        "eval-perception",
        "eval-goals",
        "explore",
        "train goal-predictor",
        "train action-generator",
        "compare",
        "replay",
        "collect",
        "train",
        "train perception",
        "train fine-policy",
        "bench",
        "doctor",
        "submission",
    ],
)
def test_every_help_has_an_example(command):
    assert "Example: disco" in disco(*command.split(), "--help").stdout
