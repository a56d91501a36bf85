"""Which simulator and scene a run asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from disco_core.errors import SimulatorDied
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.alfred.episode import Trajectory
from disco_sim_bridge.alfred.room import build_scene
from disco_sim_bridge.embedded.home import build_home
from disco_sim_bridge.embedded.home_file import load_home
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.simulator import Stage
from disco_sim_bridge.thor.requirements import ALFRED_VERSION, require_alfred_version
from disco_sim_bridge.thor.rooms import thor_room
from disco_sim_bridge.thor.simulator import ThorSimulator
from disco_sim_bridge.thor.unity import Unity

ATTEMPTS = 3
_running: dict[Engine, Unity] = {}  # one serves a process's scenes in turn, since it is slow to start


def simulator_for(alfred: Alfred, trajectory: Trajectory, restyle: int = 0) -> EmbeddedSimulator:
    return EmbeddedSimulator(
        build_scene(trajectory.scene, alfred.layout(trajectory.scene.scene_num), restyle)
    )


def _unity(engine: Engine) -> Unity:
    if engine not in _running or _running[engine].is_stopped:
        _running[engine] = Unity(engine.binary, engine.timeout)
    return _running[engine]


def open_home(engine: Engine, home: str, seed: int) -> Stage:
    if not engine.is_thor:
        return EmbeddedSimulator(build_home(load_home(home), seed))
    room = thor_room(home)
    return ThorSimulator(_unity(engine), room, seed=seed)


def open_episode(engine: Engine, alfred: Alfred, trajectory: Trajectory, restyle: int = 0) -> Stage:
    """On AI2-THOR it ends the scene that was open before. Only the embedded simulator can restyle."""
    if not engine.is_thor:
        return simulator_for(alfred, trajectory, restyle)
    require_alfred_version()
    return ThorSimulator(_unity(engine), trajectory.scene.scene_num, trajectory.scene)


def open_room(engine: Engine, alfred: Alfred, trajectory: Trajectory, restyle: int = 0) -> Stage:
    """For collecting data, where the trajectory's room will do if its scene cannot be restored."""
    if engine.is_thor and engine.version != ALFRED_VERSION:
        return ThorSimulator(_unity(engine), trajectory.scene.scene_num, seed=restyle)
    return open_episode(engine, alfred, trajectory, restyle)


def outlasting_deaths[T](job: Callable[[], T]) -> T:
    """Does the job again, on a new simulator, if that dies under it."""
    for _ in range(ATTEMPTS - 1):
        try:
            return job()
        except SimulatorDied:
            continue
    return job()


@dataclass(frozen=True)
class World:
    simulator: Stage
    trajectory: Trajectory | None  # None in a home


def open_world(engine: Engine, home: str, seed: int, alfred: str, episode: str) -> World:
    if not episode:
        return World(open_home(engine, home, seed), None)
    dataset = Alfred(Path(alfred))
    trajectory = dataset.trajectory(episode)
    return World(open_episode(engine, dataset, trajectory), trajectory)
