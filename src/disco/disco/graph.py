"""The one description of the graph, which `disco run` and `alfred.launch.py` both start."""

import os
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from disco_core.errors import BadInput
from disco_core.slots import Slot, slots_of
from disco_sim_bridge.engines import EMBEDDED, THOR_TIMEOUT, Engine

if TYPE_CHECKING:
    from disco_robot_bridge.config import RobotConfig

ROBOT_NAMESPACE, TEST_ROBOT = "/disco", "/test_robot"
MAX_SEED, MAX_EXPLORATION = 2**63 - 1, 100_000
_FILES = (
    "thor_binary",
    "alfred",
    "parser",
    "parses",
    "weights",
    "policy",
    "goal_predictor",
    "action_generator",
)

HELP = {
    "sentence": "The task, in plain English.",
    "home": "kitchen, living_room, bedroom, bathroom, or a YAML file of your own; in AI2-THOR, FloorPlanN.",
    "seed": "Places the home's small objects, and seeds the agent.",
    "sim": "The simulator: embedded or ai2thor.",
    "thor_binary": "The program of an AI2-THOR build that is already on disk.",
    "thor_timeout": "Seconds to wait for each answer from AI2-THOR.",
    "x_display": "AI2-THOR's X display, in place of $DISPLAY. A list such as 0,1 is spread over workers.",
    "device": "cpu or cuda:N, for perception. A list is spread over workers. CUDA is used if there is one.",
    "alfred": "A clone of ALFRED with its JSON data.",
    "episode": "An ALFRED episode as SPLIT/TASK/TRIAL, in place of a home and a sentence.",
    "repeat": "Which of the episode's sentences to use, from 0.",
    "perception": "learned: from the colour image alone. oracle: ground truth from the simulator.",
    "language": "For an episode: its goal sentence, that and its steps, or the oracle's true parameters.",
    "preset": "best, or paper for the method as published.",
    "switches": "NAME=VALUE, with commas between; they override the preset.",
    "weights": "Weights from `disco train perception`, or the folder of the paper's checkpoints.",
    "policy": "Weights from `disco train fine-policy`, in place of the shipped ones.",
    "parses": "For an episode: a JSON file of another parser's predictions, in place of ours.",
    "parser": "Weights from `disco train parser`, in place of the shipped ones.",
    "directions": "Follow the sentence, or an episode's steps, as directions: by visual goal prediction.",
    "confirm": "For directions: show each predicted goal, and wait for a yes.",
    "explore": "In place of a sentence, find out what can be done here, for this many steps.",
    "goal_predictor": "Weights from `disco train goal-predictor`, in place of the shipped ones.",
    "action_generator": "Weights from `disco train action-generator`, for the switch walker=policy.",
    "robot": "A robot's parameter file, or a shipped one: turtlebot4, stretch or test_robot.",
}


@dataclass(frozen=True)
class Options:
    sentence: str = ""
    home: str = "kitchen"
    seed: int = 0
    sim: str = EMBEDDED
    thor_binary: str = ""
    thor_timeout: int = THOR_TIMEOUT
    x_display: str = ""
    device: str = ""
    alfred: str = ""
    episode: str = ""
    repeat: int = 0
    perception: str = "learned"
    language: str = "goal"
    preset: str = "best"
    switches: str = ""
    parser: str = ""
    parses: str = ""
    weights: str = ""
    policy: str = ""
    directions: bool = False
    confirm: bool = False
    explore: int = 0
    goal_predictor: str = ""
    action_generator: str = ""

    def checked(self) -> "Options":
        """Refuses what no node would; each node checks its own parameters."""
        if bool(self.alfred) != bool(self.episode):
            raise BadInput("an ALFRED episode needs both --alfred DIR and --episode SPLIT/TASK/TRIAL")
        if self.episode and self.sentence:
            raise BadInput("an episode has its own sentence; give a sentence or an episode, not both")
        if not self.episode and (self.language != "goal" or self.repeat or self.parses):
            raise BadInput(
                "--language, --repeat and --parses apply only to an ALFRED episode; leave them out"
            )
        if self.confirm and not self.directions:
            raise BadInput("--confirm is for the goals of directions; add --directions")
        if self.directions and (self.language != "goal" or self.parses):
            raise BadInput("directions are an episode's step sentences; leave out --language and --parses")
        if self.explore and (self.sentence or self.episode or self.directions):
            raise BadInput("an exploration takes no sentence, episode or directions; leave them out")
        if not 0 <= self.explore <= MAX_EXPLORATION:
            raise BadInput(f"an exploration takes at most {MAX_EXPLORATION:,} steps")
        if not 0 <= self.seed <= MAX_SEED:
            raise BadInput(f"the seed must be from 0 to {MAX_SEED}")
        return self.normalised()

    def normalised(self) -> "Options":
        """No shell expands the ~ in `alfred:=~/alfred`."""
        names = {name: os.path.expanduser(getattr(self, name)) for name in _FILES}  # noqa: PTH111
        self = replace(self, **names)
        return replace(
            self, sim=self.engine.name, perception=self.perception.lower(), language=self.language.lower()
        )

    @property
    def engine(self) -> Engine:
        return Engine.of(self.sim, self.thor_binary, self.thor_timeout)

    @property
    def slot(self) -> Slot:
        """One graph is one worker, so it takes the first of each list."""
        return slots_of(self.device, self.x_display)[0]


class NodeSpec(NamedTuple):
    name: str
    module: str
    parameters: dict[str, str | float]

    @property
    def python_arguments(self) -> list[str]:
        # -P: a folder called like one of our packages in the user's directory must not be imported.
        return ["-P", "-m", "disco_core.start", self.module]


def nodes(options: Options) -> list[NodeSpec]:
    def spec(name: str, package: str, *parameters: str) -> NodeSpec:
        return NodeSpec(name, f"{package}.node", {key: getattr(options, key) for key in parameters})

    simulator = "sim", "thor_binary", "thor_timeout"
    return [
        spec(
            "task", "disco_task", "preset", "switches", "parser", "goal_predictor"
        ),  # first, since it is slowest to start
        spec("bridge", "disco_sim_bridge", "home", "seed", "alfred", "episode", "perception", *simulator),
        spec("perception", "disco_perception", "perception", "weights", "sim"),
        spec("mapping", "disco_mapping", "preset", "switches"),
        spec(
            "control",
            "disco_control",
            "preset",
            "switches",
            "seed",
            "policy",
            "weights",
            "sim",
            "action_generator",
        ),
    ]


def viz_node(**outputs: str) -> NodeSpec:
    return NodeSpec("viz", "disco_viz.node", {**outputs})


def robot_nodes(config: "RobotConfig") -> list[NodeSpec]:
    from disco_core.records import ROBOT
    from disco_core.settings import ROBOT_SWITCHES, make_settings
    from disco_perception.detector import DEFAULT_DETECTOR

    switches = f"{ROBOT_SWITCHES},{config.switches}"
    if make_settings(switches=switches).walker != "planner":
        raise BadInput("walker=policy finds obstacles by walking into them, and is not for a robot")
    detector = config.detector or ("" if config.test_robot else DEFAULT_DETECTOR)
    return [
        NodeSpec("task", "disco_task.node", {"switches": switches}),
        NodeSpec("bridge", "disco_robot_bridge.node", config.model_dump()),
        NodeSpec("watchdog", "disco_robot_bridge.ros.watchdog", config.model_dump()),
        NodeSpec("perception", "disco_perception.node", {"detector": detector, "sensor_depth": True}),
        NodeSpec("mapping", "disco_mapping.node", {"switches": switches, "maps_folder": config.maps_folder}),
        NodeSpec("control", "disco_control.node", {"switches": switches, "sim": ROBOT}),
    ]


def simulated_robot_node(home: str, seed: int, **parameters: bool) -> NodeSpec:
    """Its namespace must be TEST_ROBOT."""
    return NodeSpec(
        "test robot", "disco_sim_bridge.test_robot.node", {"home": home, "seed": seed, **parameters}
    )
