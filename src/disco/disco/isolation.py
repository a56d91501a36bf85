"""What keeps a simulated graph away from the network, and from other graphs."""

import os
import secrets
from pathlib import Path
from typing import TYPE_CHECKING

from disco_core.processes import own_ports

if TYPE_CHECKING:
    from disco_robot_bridge.config import RobotConfig

_FAST_DDS = "rmw_fastrtps"
# A user may have set these for a robot. The last makes Fast DDS add transports of its own.
_WAYS_OUT = "ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS2_EASY_MODE", "ROS_LOCALHOST_ONLY"


def loopback_environment(middleware: str = "") -> dict[str, str]:
    """Keeps a simulated graph off the network, where it could meet a real robot."""
    closed = dict.fromkeys(_WAYS_OUT, "")
    if _FAST_DDS not in (middleware or os.environ.get("RMW_IMPLEMENTATION") or _FAST_DDS):
        return closed | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    # With LOCALHOST, Fast DDS would still listen on every interface.
    prefix = "FASTRTPS" if os.environ.get("ROS_DISTRO") == "jazzy" else "FASTDDS"
    return closed | {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        f"{prefix}_DEFAULT_PROFILES_FILE": str(Path(__file__).parent / "loopback.xml"),
        "SKIP_DEFAULT_XML_FILE": "1",  # one in the working folder
        "DISCO_DDS_LOG": "TRUE",
        **own_ports(),
    }


def robot_environment(config: "RobotConfig") -> dict[str, str]:
    return loopback_environment() if config.test_robot else {}


def private_environment() -> dict[str, str]:
    """A domain of its own keeps a run apart from any other, so it is free to choose its middleware."""
    middleware, domain = f"{_FAST_DDS}_cpp", str(1 + secrets.randbelow(100))
    return loopback_environment(middleware) | {
        "RMW_IMPLEMENTATION": middleware,
        "ROS_DOMAIN_ID": domain,
        "DISCO_DDS_LOG": "FALSE",  # it calls a lost race for a port an error, and then takes the next one
    }


def private_namespace() -> str:
    return f"/disco_{secrets.token_hex(4)}"
