"""The graph on a real robot. It stands still until it is given a task."""

from launch import Action, LaunchContext, LaunchDescription

from disco.graph import HELP, ROBOT_NAMESPACE, robot_nodes
from disco.isolation import robot_environment
from disco.launching import description, node_actions, rviz_actions
from disco_core.records import VIEW_FRAME
from disco_robot_bridge.config import load_config


def _start(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    config = load_config(given["params_file"])
    environment = robot_environment(config)
    return node_actions(robot_nodes(config), given, environment) + rviz_actions(
        given, VIEW_FRAME, environment
    )


def generate_launch_description() -> LaunchDescription:
    return description([("params_file", None, HELP["robot"])], ROBOT_NAMESPACE, _start)
