"""Which simulator and scene a run asks for."""

from dataclasses import dataclass
from pathlib import Path

from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.alfred.episode import Trajectory
from disco_sim_bridge.alfred.room import build_scene
from disco_sim_bridge.embedded.home import build_home
from disco_sim_bridge.embedded.home_file import load_home
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator


def simulator_for(alfred: Alfred, trajectory: Trajectory, restyle: int = 0) -> EmbeddedSimulator:
    return EmbeddedSimulator(
        build_scene(trajectory.scene, alfred.layout(trajectory.scene.scene_num), restyle)
    )


@dataclass(frozen=True)
class World:
    simulator: EmbeddedSimulator
    trajectory: Trajectory | None  # None in a home


def open_world(home: str, seed: int, alfred: str, episode: str) -> World:
    if not episode:
        return World(EmbeddedSimulator(build_home(load_home(home), seed)), None)
    dataset = Alfred(Path(alfred))
    trajectory = dataset.trajectory(episode)
    return World(simulator_for(dataset, trajectory), trajectory)
