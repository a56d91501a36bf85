"""How a node starts, takes its parameters and stops."""

import gc
import signal
import sys
from collections.abc import Callable
from typing import Any

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from threadpoolctl import threadpool_limits

from disco_core.errors import BadInput, GraphError
from disco_core.processes import reuse_freed_memory, wait_for_turns
from disco_core.settings import PRESETS, Settings, make_settings

_GRACE = 4  # seconds


def parameter[T](node: Node, name: str, default: T, description: str) -> T:
    descriptor = ParameterDescriptor(description=description, read_only=True)
    return node.declare_parameter(name, default, descriptor).value


def settings_of(node: Node) -> Settings:
    preset = parameter(node, "preset", "best", " or ".join(PRESETS))
    switches = parameter(node, "switches", "", "NAME=VALUE, with commas between; they override the preset")
    return make_settings(preset, switches)


def every(node: Node, seconds: float, callback: Callable[[], None]) -> None:
    """Of real time, which goes on when a simulated clock stops."""
    node.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def spin(make_node: Callable[[], Node], in_lock_step: bool = False) -> None:
    """Runs a node until it is interrupted. Bad input ends it with one line and status 2."""
    # rclpy's own handlers can tear the context down under a running callback.
    stop: list[Any] = []

    def ask_to_stop(*_: object) -> None:
        stop.append(True)
        signal.alarm(_GRACE)  # a long callback must not keep a node alive, and its parent may be gone

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, ask_to_stop)
    gc.freeze()  # collecting what the imports made would add a second to every exit
    if in_lock_step:
        wait_for_turns()
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    try:
        node = make_node()
        threadpool_limits(1)  # the nodes take turns, so spare threads would only spin against each other
        reuse_freed_memory()
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        try:
            while not stop:
                executor.spin_once(timeout_sec=0.1)
        finally:
            node.destroy_node()  # which is where a robot's bridge stops the base
            executor.shutdown()
    except (BadInput, GraphError) as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 1)
    finally:
        rclpy.try_shutdown()
