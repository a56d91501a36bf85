"""Launch description, the `disco` command and a Python client."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from disco.robot import Robot

__all__ = ["Robot"]


def __getattr__(name: str) -> Any:
    """`disco --help` must not wait for ROS to import."""
    if name != "Robot":
        raise AttributeError(name)
    from disco.robot import Robot

    return Robot
