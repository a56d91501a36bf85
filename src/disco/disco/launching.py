"""What the launch files share. It needs ROS's own `launch`, which has no wheel."""

import sys
from collections.abc import Callable, Iterable, Mapping

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from pydantic import TypeAdapter, ValidationError

from disco.graph import NodeSpec, viz_node
from disco_core.errors import BadInput
from disco_viz import LAYOUT


def typed[T](name: str, text: str, default: T) -> T:
    """An argument, as the type of its default."""
    try:
        return TypeAdapter(type(default)).validate_python(text)
    except ValidationError as error:
        raise BadInput(f"{name}:={text}: {error.errors()[0]['msg']}") from None


def node_actions(
    specs: Iterable[NodeSpec], given: Mapping[str, str], environment: dict[str, str]
) -> list[Action]:
    """With the viz node, which idles until a viewer comes."""
    return [
        Node(
            executable=sys.executable,
            arguments=spec.python_arguments,
            exec_name=spec.name,
            namespace=given["namespace"] or None,
            # Typed, or a folder called 2024 would become a number.
            parameters=[{name: ParameterValue(v, value_type=type(v)) for name, v in spec.parameters.items()}],
            ros_arguments=["--log-level", given["log_level"]],
            additional_env=environment,
            output="screen",
            sigterm_timeout="4",  # a detector may be in the middle of a frame
            sigkill_timeout="1",
            on_exit=Shutdown(reason=f"the {spec.name} node ended"),
        )
        for spec in (*specs, viz_node())
    ]


def rviz_actions(given: Mapping[str, str], frame: str, environment: dict[str, str]) -> list[Action]:
    if not typed("rviz", given["rviz"], False):
        return []
    rviz = Node(
        package="rviz2",
        executable="rviz2",
        namespace=given["namespace"] or None,
        arguments=["-d", str(LAYOUT), "-f", frame],
        remappings=[("/tf", "tf"), ("/tf_static", "tf_static")],
        additional_env=environment,
    )
    return [rviz]


def description(
    arguments: Iterable[tuple[str, str | None, str]],
    namespace: str,
    start: Callable[[LaunchContext], list[Action]],
) -> LaunchDescription:
    """Each argument is a name, a default if it has one, and its help."""
    common = (
        ("rviz", "false", "true opens rviz2 with our layout."),
        ("namespace", namespace, "Gives a second robot its own names."),
        ("log_level", "info", "Of every node."),
    )
    declared = [
        DeclareLaunchArgument(name, default_value=value, description=text)
        for name, value, text in (*arguments, *common)
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start)])
