"""`disco run` and `disco send`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from disco.cli.common import (
    AlfredName,
    AsJson,
    Device,
    Display,
    GeneratorFile,
    Language,
    ParserFile,
    ParsesFile,
    Perception,
    PolicyFile,
    PredictorFile,
    Preset,
    RobotFile,
    Sim,
    Switches,
    ThorBinary,
    ThorTimeout,
    Weights,
    note,
)
from disco.graph import HELP, ROBOT_NAMESPACE, Options, nodes
from disco.isolation import loopback_environment, private_environment, private_namespace, robot_environment

if TYPE_CHECKING:
    from disco_core.tasks import TaskRequest

Sentence = Annotated[str, typer.Argument(help=HELP["sentence"], show_default=False)]
Episode = Annotated[str, typer.Option(help=HELP["episode"])]
Repeat = Annotated[int, typer.Option(help=HELP["repeat"])]
Directions = Annotated[bool, typer.Option("--directions", help=HELP["directions"])]
Confirm = Annotated[bool, typer.Option("--confirm", help=HELP["confirm"])]
Explore = Annotated[int, typer.Option(metavar="STEPS", help=HELP["explore"])]


def run(
    sentence: Annotated[str | None, typer.Argument(help=HELP["sentence"], show_default=False)] = None,
    home: Annotated[str, typer.Option(help=HELP["home"])] = Options.home,
    seed: Annotated[int, typer.Option(help=HELP["seed"])] = Options.seed,
    sim: Sim = Options.sim,
    thor_binary: ThorBinary = "",
    thor_timeout: ThorTimeout = Options.thor_timeout,
    x_display: Display = "",
    device: Device = "",
    alfred: AlfredName = "",
    episode: Episode = "",
    repeat: Repeat = 0,
    perception: Perception = Options.perception,
    language: Language = Options.language,
    preset: Preset = Options.preset,
    switches: Switches = "",
    parser: ParserFile = "",
    parses: ParsesFile = "",
    weights: Weights = "",
    policy: PolicyFile = "",
    directions: Directions = False,
    confirm: Confirm = False,
    explore: Explore = 0,
    goal_predictor: PredictorFile = "",
    action_generator: GeneratorFile = "",
    view: Annotated[
        bool, typer.Option("--view", help="Watch in Rerun; with no display, in a browser.")
    ] = False,
    browser: Annotated[bool, typer.Option("--browser", help="Watch in Rerun in a browser.")] = False,
    video: Annotated[
        Path | None, typer.Option(help="Write an MP4 or GIF of the camera, map and plan.")
    ] = None,
    record: Annotated[Path | None, typer.Option(help="Write a rosbag2 recording to this new folder.")] = None,
    as_json: AsJson = False,
) -> None:
    """Start the five nodes, carry out a task, and stop them.

    With no sentence it takes one task after another in the same home, until "quit" or Ctrl-D.

    Example: disco run "put the remote control on the sofa" --home living_room --seed 3
    """
    given = {name: value for name, value in locals().items() if name in HELP and name != "sentence"}
    options = Options(sentence or "", **given).checked()
    request = request_of(options) if episode or explore or sentence is not None else None
    raise typer.Exit(in_a_graph(options, request, as_json, view, browser, video, record))


def in_a_graph(
    options: Options,
    request: "TaskRequest | None",
    as_json: bool,
    view: bool = False,
    browser: bool = False,
    video: Path | None = None,
    record: Path | None = None,
) -> int:
    """With no request, it takes them from the user. Gives the exit status."""
    from disco.preflight import preflight
    from disco.supervisor import Supervisor
    from disco.watching import watching

    preflight(options)
    os.environ.update(private_environment())
    namespace = private_namespace()
    with watching(view, browser, video, record, note) as watch:
        with Supervisor(nodes(options) + watch.nodes, namespace) as supervisor:
            from disco.cli.tasking import carry_out, take_orders  # ROS loads here while the nodes start
            from disco.client import Client

            with Client(namespace, supervisor.check) as client, watch.following(client):
                status = (
                    carry_out(client, request, as_json, options.language)
                    if request
                    else take_orders(client, as_json, options.directions, options.confirm)
                )
        watch.linger()
    return status


def send(
    sentence: Sentence = "",
    alfred: AlfredName = "",
    episode: Episode = "",
    repeat: Repeat = 0,
    language: Language = Options.language,
    parses: ParsesFile = "",
    directions: Directions = False,
    confirm: Confirm = False,
    explore: Explore = 0,
    namespace: Annotated[str, typer.Option(help="The graph's namespace.")] = "",
    robot: RobotFile = "",
    wait: Annotated[float, typer.Option(min=0, help="Seconds to wait for the graph.")] = 30,
    as_json: AsJson = False,
) -> None:
    """Give a task to a graph that `ros2 launch` has started: on this computer, or on a --robot.

    Example: disco send "put a clean mug in the coffee machine"
    """
    options = Options(
        **{name: value for name, value in locals().items() if name in HELP and name != "robot"}
    ).checked()
    from disco.cli.tasking import carry_out
    from disco.client import Client

    request = request_of(options)
    if robot:
        from disco_robot_bridge.config import load_config

        os.environ.update(robot_environment(load_config(robot)))
    else:
        os.environ.update(loopback_environment())
    with Client(namespace or ROBOT_NAMESPACE * bool(robot)) as client:
        raise typer.Exit(carry_out(client, request, as_json, options.language, wait))


def request_of(options: Options) -> "TaskRequest":
    from disco_core.tasks import TaskRequest
    from disco_task.language import check_sentences

    if options.explore:
        return TaskRequest(explore=options.explore)
    if not options.episode:
        check_sentences(options.sentence)
        return TaskRequest(options.sentence, are_directions=options.directions, confirm=options.confirm)

    from disco_sim_bridge.alfred.dataset import Alfred
    from disco_sim_bridge.alfred.requests import Parses, request_for

    trajectory = Alfred(Path(options.alfred)).trajectory(options.episode, options.repeat)
    parses = Parses(Path(options.parses)) if options.parses else None
    request = request_for(
        trajectory, options.repeat, "steps" if options.directions else options.language, parses
    )
    return replace(request, are_directions=options.directions, confirm=options.confirm)
