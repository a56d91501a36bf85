"""A robot's file as a node's parameters."""

from pydantic import ValidationError
from rclpy.node import Node

from disco_core.errors import BadInput
from disco_core.ros.runtime import parameter
from disco_robot_bridge.config import RobotConfig


def config_of(node: Node) -> RobotConfig:
    if node.get_namespace() == "/":
        raise BadInput("the bridge needs a namespace, or its tf would be the robot's own")
    values = {}
    for name, field in RobotConfig.model_fields.items():
        default = field.annotation() if field.is_required() and field.annotation else field.default
        is_declared = node.has_parameter(name)  # as use_sim_time is
        values[name] = (
            node.get_parameter(name).value
            if is_declared
            else parameter(node, name, default, field.description or "")
        )
    try:
        return RobotConfig(**values)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"parameter {' '.join(map(str, first['loc']))}: {first['msg']}") from error
