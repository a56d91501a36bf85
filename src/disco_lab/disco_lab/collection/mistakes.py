"""The frames of the agent's own episodes on which its perception was most wrong."""

import numpy as np

from disco_core.records import Outcome
from disco_core.settings import Settings
from disco_lab.collection.scenes import Source
from disco_lab.collection.views import FRAMES, Sample, Shard, labelled_view, stacked
from disco_lab.evaluation.perception_scores import match_instances
from disco_lab.loop import Loop
from disco_perception.models import Model
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.world import open_room
from disco_task.language import Reading

_FAILURE = 5  # wrong instances that a failed action counts as


def take_mistakes(model: Model, source: Source, seed: int) -> Shard:
    rng = np.random.default_rng(seed)
    trajectory = source.alfred.trajectory(source.path(rng))
    simulator = open_room(source.engine, source.alfred, trajectory, source.style(rng))
    worst: dict[object, tuple[float, Sample]] = {}  # one for each stance

    def judge(loop: Loop) -> None:
        robot, frame = loop.controller.robot, labelled_view(simulator)
        wanted, offered = match_instances(frame, robot.latest.detections)
        wrong = sum(not is_matched for _, is_matched in wanted + offered) - bool(robot.held)
        wrong += _FAILURE * (robot.latest.frame.body.outcome == Outcome.FAILED)
        if wrong > 0:
            worst[robot.state, robot.pitch] = wrong / np.sqrt(1 + len(wanted)), frame
        if len(worst) > FRAMES:
            del worst[min(worst, key=lambda stance: worst[stance][0])]

    # Geometric, since the fine policy is trained after perception.
    settings = Settings(fine_control="geometric")
    Loop(SimulatedBody(simulator), model, settings, on_step=judge).do_task(Reading(trajectory.parameters))
    return stacked([frame for _, frame in worst.values()])
