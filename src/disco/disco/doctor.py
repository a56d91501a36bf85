"""`disco doctor`: what a run needs, each checked as the run itself would. It downloads nothing."""

import importlib
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from disco.graph import Options
from disco.isolation import robot_environment
from disco.preflight import check_weights
from disco_core.errors import BadInput, GraphError
from disco_core.findings import Finding, Level
from disco_core.inference import has_cuda
from disco_core.slots import slots_of
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.thor import requirements

_LIBRARIES = {
    "rclpy": "run `make demo`, or source your ROS 2 installation",
    "disco_interfaces.action": "run `make demo`, or build with colcon and source the result",
    "cv2": "install libgl1, or run: pip uninstall opencv-python; pip install --force-reinstall --no-deps "
    "opencv-python-headless",
}


def _finding(name: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(name, Level.OK, check())
    except (BadInput, GraphError) as error:
        return Finding(name, Level.ERROR, " ".join(str(error).split()))


def _libraries() -> str:
    for name, cure in _LIBRARIES.items():
        try:
            importlib.import_module(name)
        except ImportError as error:
            raise BadInput(f"{name} does not import ({error}); {cure}") from error
    return "ROS 2 and OpenCV import"


def _device(names: str) -> str:
    slots_of(names, "")
    return names or ("cuda" if has_cuda() else "cpu")


def _networks(options: Options) -> str:
    from disco_control.fine.policy import policy_file, policy_for
    from disco_core.settings import make_settings
    from disco_perception.models import load_model

    names, settings = check_weights(options), make_settings(options.preset, options.switches)
    load_model(options.perception, options.weights, options.sim)
    policy_for(settings, policy_file(settings, options.policy, options.weights), options.sim)
    return names


def _alfred(folder: str, engine: Engine) -> str:
    from disco_sim_bridge.alfred.dataset import Alfred

    if engine.is_thor:
        requirements.require_alfred_version()
    return f"{len(Alfred(Path(folder)).episodes('valid_seen'))} valid_seen episodes"


def _build(engine: Engine) -> str:
    from disco_sim_bridge.thor.clients import usual_build
    from disco_sim_bridge.thor.simulator import ThorSimulator
    from disco_sim_bridge.thor.unity import Unity

    if not engine.binary and not (usual := usual_build().executable).exists():
        return f"not tried: the first run will download it to {usual.parent}"
    unity = Unity(engine.binary, engine.timeout)
    try:
        return f"it starts, and FloorPlan1 has {len(ThorSimulator(unity, 1).objects)} objects"
    finally:
        unity.stop()


def examine_robot(file: str, namespace: str) -> Iterator[Finding]:
    """It listens for a few seconds, and moves nothing."""
    yield (libraries := _finding("libraries", _libraries))
    if libraries.ok:
        from disco.checkup import listen_to
        from disco_robot_bridge.config import load_config

        os.environ.update(robot_environment(config := load_config(file)))
        yield from listen_to(config, namespace)


def examine(options: Options) -> Iterator[Finding]:
    engine = options.engine
    yield (libraries := _finding("libraries", _libraries))
    yield _finding("device", partial(_device, options.device))
    if libraries.ok:
        yield _finding("weights", partial(_networks, options))
    if options.alfred:
        yield _finding("alfred", partial(_alfred, options.alfred, engine))
    if not engine.is_thor:
        yield Finding("ai2thor", Level.OK, "not needed; --sim ai2thor checks it")
        return
    yield (client := _finding("ai2thor", requirements.client_version))
    if not client.ok:
        return
    for slot in slots_of("", options.x_display):
        os.environ.update(slot)
        yield (display := _finding("display", requirements.check_display))
        if libraries.ok and display.ok:
            yield _finding("build", partial(_build, engine))
