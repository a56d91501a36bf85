"""Seeded trials of what can go wrong. `make faults` runs 200; otherwise a quick few run."""

import json
import os
import random
import resource
import select
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from disco_interfaces.action import ExecuteTask
from disco_interfaces.srv import SaveMap
from rclpy.action import ActionClient

from disco_core.ros import acting
from disco_core.tasks import Code, TaskParameters, TaskRequest, TaskType
from disco_lab.evaluation.results import read_lines
from disco_mapping.storage import load_map
from disco_task.language import Reading
from support.commands import answer, disco, nodes_of, start
from support.faults import NODES, OPTIONS, PLACES, Graph, Relay, errand, walk
from support.scenes import loop_in, shipped
from support.services import result_of

SEARCH = TaskParameters(TaskType.PLACE, "Plunger", "Sofa")  # there is none, so it goes on for long
ENDLESS = "run", "put a plunger in the fridge", "--perception", "oracle", "--preset", "paper"


def seeds(count, quick):
    return pytest.mark.parametrize("seed", range(count) if os.environ.get("ALL_FAULTS") else quick)


@pytest.fixture
def rng(seed, request):
    return random.Random(f"{request.function.__name__} {seed}")


@pytest.fixture(scope="module")
def graphs(tmp_path_factory):
    started = []
    yield started, tmp_path_factory.mktemp("maps")
    for graph in started:
        graph.close()


@pytest.fixture
def graph(graphs, rng):
    """Trials share one. Each must leave it able to work."""
    started, maps = graphs
    if not started:
        started.append(Graph(maps))
    graph = started.pop()
    try:
        graph.client.wait_until_ready()
        yield graph
        graph.recovers(rng)
    except BaseException:
        graph.close()
        raise
    started.append(graph)


def no_process_is_left(processes, seconds):
    _, alive = psutil.wait_procs(processes, timeout=seconds)
    return not [it for it in alive if it.status() != psutil.STATUS_ZOMBIE]


@seeds(35, quick=[0, 1])
def test_a_cancel_at_any_moment_stops_it_and_every_step_is_counted(graph, rng):
    timer = threading.Timer(rng.uniform(0, 0.6), graph.client.cancel)
    result = graph.do(rng.choice([SEARCH, errand(rng)]), timer.start)
    timer.join()
    steps = len(graph.client.verdict([SEARCH]).actions)
    graph.client.pause(0.3)
    assert result.code in (Code.CANCELED, Code.NONE, Code.NOT_FOUND), result
    assert len(graph.client.verdict([SEARCH]).actions) == steps and result.steps in (0, steps)


@seeds(25, quick=[0])
def test_goals_at_once_or_back_to_back_each_get_their_own_answer(graph, rng):
    client, tasks = graph.client, [rng.choice([errand, walk])(rng) for _ in range(6)]
    senders = [ActionClient(client.node, ExecuteTask, "execute_task") for _ in tasks]
    client.wait(lambda: all(it.server_is_ready() for it in senders), "the task node", 60)
    goals = [acting.request_msg(TaskRequest(parameters=it)) for it in tasks]
    sent = [sender.send_goal_async(goal) for sender, goal in zip(senders, goals, strict=True)]
    handles = [result_of(client, it) for it in sent]
    taken = [(task, it.get_result_async()) for task, it in zip(tasks, handles, strict=True) if it.accepted]
    assert taken
    for task, future in taken:
        assert acting.task_result_of(result_of(client, future).result).tasks == (task,)
    for sender in senders:
        sender.destroy()
    assert all(graph.do(walk(rng)).claimed for _ in range(3))


@seeds(15, quick=[0])
def test_a_map_that_meets_a_full_disk_leaves_the_last_one_whole(graph, rng, seed):
    def save():
        return graph.client.call(SaveMap, "save_map", name=f"room {seed}")

    graph.do(walk(rng))
    assert save().success
    file, mapping = graph.maps / f"room {seed}.map", graph.supervisor.processes["mapping"].pid
    before = file.read_bytes()
    graph.do(errand(rng))
    limits = resource.prlimit(mapping, resource.RLIMIT_FSIZE)
    resource.prlimit(mapping, resource.RLIMIT_FSIZE, (rng.randrange(len(before)), limits[1]))
    refused = save()
    resource.prlimit(mapping, resource.RLIMIT_FSIZE, limits)
    assert not refused.success and file.name in refused.message
    assert file.read_bytes() == before and not list(graph.maps.glob(".*"))
    assert save().success and load_map(file)[0].whole().seen.any()


@seeds(30, quick=[2])
def test_a_node_that_freezes_for_a_while_does_no_harm(graph, rng, seed):
    with graph.freezing(NODES[seed % 5], rng.uniform(0.2, 4)) as freeze:
        result = graph.do(errand(rng), freeze, at_step=0)
    # Only a control node that was frozen just as it asked for a step's result may find it gone.
    assert result.claimed or "lost the goal" in result.message, result


@seeds(30, quick=[4, 11])
def test_a_node_that_is_restarted_ends_the_task_or_sees_it_through(graph, rng, seed):
    name, number = NODES[seed % 5], signal.SIGTERM if seed % 15 >= 10 else signal.SIGKILL
    graph.client.trigger("reset")  # so that there is a room to look around
    result = graph.do(errand(rng), lambda: graph.restart(name, number), at_step=rng.randint(1, 4))
    assert result or name == "task"


@seeds(20, quick=[0])
def test_frames_that_are_dropped_repeated_and_reordered_change_no_action(rng, relayed):
    graph, relay, loop = relayed
    faults = ["drop", "old ones last", *["repeat", "old ones first"] * 10]
    relay.rng, relay.faults = rng, rng.sample(faults, len(faults))
    while relay.faults:
        assert graph.do(task := errand(rng)).claimed == loop.do_task(Reading(task)).claimed
        assert list(graph.client.verdict([task]).actions) == loop.body.referee.actions


@pytest.fixture(scope="module")
def relayed():
    graph = Graph(is_diverted=True)
    yield graph, Relay(graph.client.node), loop_in(shipped(OPTIONS.home))
    graph.close()


@seeds(18, quick=[3, 5])
def test_a_kill_ends_the_run_and_leaves_no_process_or_memory(rng, seed):
    run, victim = start(*ENDLESS, "--json"), (*NODES, "")[seed % 6]
    nodes = nodes_of(run)
    # By their locks, since a node may also have mapped a segment of another graph.
    locks = [it.path for node in nodes.values() for it in node.open_files() if it.path.endswith("_el")]
    shared = {Path(it.removesuffix("_el")) for it in locks if "port" not in it}
    assert len(shared) == len(NODES) and all(map(Path.exists, shared))
    time.sleep(rng.uniform(0, 0.5))
    number = signal.SIGTERM if victim and seed >= 12 else signal.SIGKILL
    (nodes[victim] if victim else run).send_signal(number)
    report, errors = run.communicate(timeout=60)
    assert '"success": true' not in report and "Traceback" not in errors
    assert no_process_is_left(nodes.values(), 10 * (not victim))
    if victim:
        assert run.returncode == 1 and (f"the {victim} node" in errors or "has gone" in report + errors)
        assert not any(map(Path.exists, shared))


@seeds(10, quick=[])
def test_a_node_that_freezes_for_good_ends_the_run(rng, seed):
    nodes = nodes_of(run := start(*ENDLESS, "--json"))
    time.sleep(rng.uniform(0, 0.5))
    nodes[NODES[seed % 5]].suspend()
    report, errors = run.communicate(timeout=60)
    assert run.returncode == 1 and '"success": true' not in report and "Traceback" not in errors
    assert no_process_is_left(nodes.values(), 0)


@seeds(7, quick=[])
def test_an_evaluation_that_meets_a_full_disk_resumes_to_the_same_episodes(rng, tiny_alfred, tmp_path):
    command = "eval", "--alfred", tiny_alfred, "--split", "valid_seen", "--perception", "oracle"
    command += "--language", "oracle", "--workers", 1, "--out"
    answer(*command, whole := tmp_path / "whole")
    room = rng.randrange((whole / "episodes.jsonl").stat().st_size)
    cut = disco(
        *command, tmp_path / "cut", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert cut.returncode == 2 and "File too large" in cut.stderr and "Traceback" not in cut.stderr
    answer(*command, tmp_path / "cut")
    assert read_lines(tmp_path / "cut/episodes.jsonl") == read_lines(whole / "episodes.jsonl")


@seeds(5, quick=[0])
def test_two_runs_side_by_side_each_do_what_they_would_alone(rng, interpreter):
    def run(place, seed):
        sentence = f"put a book on the {place}"
        options = "--home", OPTIONS.home, "--seed", seed, "--perception", "oracle", "--json"
        return sentence, seed, json.loads(disco("run", sentence, *options).stdout)

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(run, rng.sample(PLACES, 2), rng.sample(range(100), 2)))
    for sentence, seed, report in runs:
        loop = loop_in(shipped(OPTIONS.home, seed), seed=seed)
        loop.do_task(*interpreter.read(sentence))
        assert report["actions"] == loop.body.referee.actions


@seeds(5, quick=[0])
def test_once_the_models_are_cached_it_asks_nothing_of_the_network(rng, parser):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        ways = dict.fromkeys(
            ["HF_ENDPOINT", "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"], address
        )
        arguments = f"go to the {rng.choice(PLACES)}", "--home", OPTIONS.home, "--json"
        done = disco("run", *arguments, env=os.environ | ways, timeout=200)
        assert json.loads(done.stdout)["steps"] and not select.select([silent], [], [], 0)[0]
