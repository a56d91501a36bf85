"""The graph on a real robot. It stands still until it is given a task."""

from launch import Action, LaunchContext, LaunchDescription

from disco.graph import HELP, ROBOT_NAMESPACE, robot_environment, robot_nodes
from disco.launching import description, node_actions
from disco_robot_bridge.config import load_config


def _start(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    config = load_config(given["params_file"])
    return node_actions(robot_nodes(config), given, robot_environment(config))


def generate_launch_description() -> LaunchDescription:
    return description([("params_file", None, HELP["robot"])], ROBOT_NAMESPACE, _start)
