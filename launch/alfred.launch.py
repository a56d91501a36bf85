"""The graph on a simulator. With `sentence:=` or `episode:=` it also carries out that task."""

import sys
from dataclasses import asdict

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from disco.graph import HELP, Options, loopback_environment, nodes
from disco.preflight import preflight

DEFAULTS = asdict(Options())


def _start(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    options = Options(**{name: type(default)(given[name]) for name, default in DEFAULTS.items()}).checked()
    preflight(options)
    actions: list[Action] = [
        Node(
            executable=sys.executable,
            arguments=spec.python_arguments,
            exec_name=spec.name,
            namespace=given["namespace"] or None,
            # Typed, or a folder called 2024 would become a number.
            parameters=[{name: ParameterValue(v, value_type=type(v)) for name, v in spec.parameters.items()}],
            ros_arguments=["--log-level", given["log_level"]],
            additional_env=loopback_environment(),
            output="screen",
            sigterm_timeout="2",
            sigkill_timeout="1",
            on_exit=Shutdown(reason=f"the {spec.name} node ended"),
        )
        for spec in nodes(options)
    ]
    if options.sentence or options.episode:
        flags = [
            f"--{name}={given[name]}"
            for name in ("alfred", "episode", "repeat", "language", "parses", "namespace")
        ]
        command = [sys.executable, "-P", "-m", "disco", "send", "--wait=600", *flags, "--", options.sentence]
        actions.append(ExecuteProcess(cmd=command, name="send", output="screen"))
    return actions


def generate_launch_description() -> LaunchDescription:
    arguments = [(name, str(default), HELP[name]) for name, default in DEFAULTS.items()]
    arguments += [
        ("namespace", "", "Gives a second robot its own names."),
        ("log_level", "info", "Of every node."),
    ]
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=value, description=text)
                for name, value, text in arguments
            ),
            OpaqueFunction(function=_start),
        ]
    )
