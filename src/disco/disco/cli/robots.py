"""`disco robot`, `disco test-robot` and `disco eval-robot`."""

import json
import os
import time
from pathlib import Path
from typing import Annotated

import typer

from disco.cli.common import AsJson, note, progress, show, table
from disco.cli.run import Confirm, Directions, request_of
from disco.graph import (
    HELP,
    MAX_SEED,
    ROBOT_NAMESPACE,
    TEST_ROBOT,
    Options,
    robot_nodes,
    simulated_robot_node,
)
from disco.isolation import loopback_environment, private_environment, robot_environment
from disco_core.errors import GraphError
from disco_core.files import write_atomically


def robot(
    file: Annotated[str, typer.Argument(help=HELP["robot"], show_default=False)],
    sentence: Annotated[str | None, typer.Argument(help=HELP["sentence"], show_default=False)] = None,
    namespace: Annotated[str, typer.Option(help="Of DISCO's nodes.")] = ROBOT_NAMESPACE,
    directions: Directions = False,
    confirm: Confirm = False,
    as_json: AsJson = False,
) -> None:
    """Start DISCO's nodes on a real robot, carry out a task, and stop them. Ctrl-C stops the base.

    With no sentence it takes one task after another, until "quit" or Ctrl-D.

    Example: disco robot turtlebot4 "go to the chair"
    """
    from disco.checkup import listen_to
    from disco.cli.tasking import carry_out, take_orders
    from disco.client import Client
    from disco.supervisor import Supervisor
    from disco_robot_bridge.config import load_config

    config, namespace = load_config(file), "/" + namespace.strip("/")
    specs = robot_nodes(config)
    options = Options(sentence or "", directions=directions, confirm=confirm).checked()
    request = None if sentence is None else request_of(options)
    os.environ.update(robot_environment(config))
    for finding in listen_to(config, namespace):
        if not finding.ok:
            raise GraphError(
                f"{finding.name}: {finding.detail}; `disco doctor --robot` lists all that is amiss"
            )
        if finding.level:
            note(f"Note: {finding.detail}.")
    with Supervisor(specs, namespace) as graph, Client(namespace, graph.check) as client:
        status = (
            carry_out(client, request, as_json)
            if request
            else take_orders(client, as_json, directions, confirm)
        )
    raise typer.Exit(status)


def simulate_robot(
    home: Annotated[str, typer.Option(help="A shipped home, or a YAML file of your own.")] = "living_room",
    seed: Annotated[
        int, typer.Option(min=0, max=MAX_SEED, help="Places the things, and turns the robot.")
    ] = 0,
    arm: Annotated[bool, typer.Option(help="Whether it serves the manipulate action.")] = True,
    stamped: Annotated[bool, typer.Option(help="Take TwistStamped, not Twist.")] = False,
) -> None:
    """Run a simulated robot in real time, on this computer alone, until Ctrl-C.

    Drive it with `disco robot test_robot`, or with robot.launch.py and params_file:=test_robot.

    Example: disco test-robot --home kitchen
    """
    from disco.supervisor import Supervisor

    os.environ.update(loopback_environment())
    with Supervisor(
        [simulated_robot_node(home, seed, arm=arm, enable_stamped_cmd_vel=stamped)], TEST_ROBOT
    ) as it:
        note(f"The test robot is starting, with its topics under {TEST_ROBOT}.")
        while True:
            it.check()
            time.sleep(0.1)


def evaluate_robot(
    out: Annotated[Path, typer.Option(help="The folder for the results. A run resumes from it.")],
    tasks: Annotated[int, typer.Option(min=0, max=1000, help="Half go-to, and half pick-and-place.")] = 30,
    seed: Annotated[int, typer.Option(min=0, max=MAX_SEED // 2, help="Of the first task.")] = 0,
    stops: Annotated[int, typer.Option(min=0, max=100, help="How often to time each safety stop.")] = 0,
    robot: Annotated[str, typer.Option(help="A changed copy of the test robot's file.")] = "test_robot",
    as_json: AsJson = False,
) -> None:
    """Score the whole graph on the test robot, in real time. A task takes about a minute.

    Example: disco eval-robot --out runs/robot --tasks 30 --stops 3
    """
    from disco.trials.stops import time_stops
    from disco.trials.tasks import digest, earlier_trials, run_task, summarise
    from disco_robot_bridge.config import load_config

    config, file = load_config(robot), out / "trials.jsonl"
    settings = digest(config)
    trials = earlier_trials(file, seed, settings)
    with progress("driving") as report:
        while len(trials) < tasks:
            os.environ.update(private_environment())
            trials.append(run_task(config, seed + len(trials)) | {"settings": settings})
            write_atomically(file, "".join(json.dumps(it) + "\n" for it in trials))
            report(len(trials) / tasks, f"{sum(it['success'] for it in trials)} of {len(trials)} done")
    summary = summarise(trials) if trials else {}
    if stops:
        os.environ.update(private_environment())
        summary["stop_ms"] = time_stops(config, stops)
    write_atomically(out / "summary.json", json.dumps(summary, indent=1) + "\n")
    show(summary, as_json, lambda: table(list(summary.items())))
