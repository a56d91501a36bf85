"""The graph on a simulator. With `sentence:=`, `episode:=` or `explore:=` it also carries out that task."""

import sys
from dataclasses import asdict

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import ExecuteProcess

from disco.graph import HELP, Options, nodes
from disco.isolation import loopback_environment
from disco.launching import description, node_actions, rviz_actions, typed
from disco.preflight import preflight
from disco_core.records import MAP_FRAME

DEFAULTS = asdict(Options())


def _start(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    options = Options(
        **{name: typed(name, given[name], default) for name, default in DEFAULTS.items()}
    ).checked()
    preflight(options)
    actions = node_actions(nodes(options), given, loopback_environment())
    actions += rviz_actions(given, MAP_FRAME, loopback_environment())
    if options.sentence or options.episode or options.explore:
        flags = [
            f"--{name}={given[name]}"
            for name in ("alfred", "episode", "repeat", "language", "parses", "explore", "namespace")
        ] + [f"--{name}" for name in ("directions", "confirm") if getattr(options, name)]
        command = [sys.executable, "-P", "-m", "disco", "send", "--wait=600", *flags, "--", options.sentence]
        actions.append(ExecuteProcess(cmd=command, name="send", output="screen"))
    return actions


def generate_launch_description() -> LaunchDescription:
    return description([(name, str(default), HELP[name]) for name, default in DEFAULTS.items()], "", _start)
