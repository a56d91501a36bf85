"""Small scenes and shortcuts for acting in them."""

import math

import numpy as np

from disco_core.geometry import Pose
from disco_core.settings import make_settings
from disco_core.tasks import TaskParameters
from disco_lab.loop import Loop
from disco_perception.models import Oracle
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.alfred.referee import Referee, select
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.embedded.home import build_home
from disco_sim_bridge.embedded.home_file import Home, load_home
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_task.language import Reading


def room(furniture=(), objects=(), size=(4, 4), start=(1, 2), facing="east", seed=0):
    home = {
        "size": size,
        "start": {"at": start, "facing": facing},
        "furniture": furniture,
        "objects": objects,
    }
    return EmbeddedSimulator(build_home(Home.model_validate(home), seed))


def shipped(name, seed=0):
    return EmbeddedSimulator(build_home(load_home(name), seed))


def index_of(simulator, category):
    return next(
        n for n, thing in enumerate(simulator.objects) if thing.category == category and not thing.is_gone
    )


def loop_in(simulator, preset="best", switches="", **options):
    return Loop(SimulatedBody(simulator), Oracle(), make_settings(preset, switches), **options)


def carry_out(loop, *parameters):
    task = TaskParameters(*parameters)
    return loop.do_task(Reading(task)), loop.body.referee.verdict(Goal(task))


class Puppet:
    """Acts by mask, from wherever the target can be acted on."""

    def __init__(self, simulator):
        self.simulator, self.referee = simulator, Referee(simulator)

    def face(self, index, distance=0.95):
        """Stands that far in front of the furniture that holds it."""
        thing = self.simulator.objects[index]
        base = [thing, *thing.ancestors()][-1]
        ahead = base.rotation[:, 0]
        x, y, _ = thing.centre + ahead * (distance + (base.centre - thing.centre) @ ahead)
        pitch = np.clip(15 * round(math.degrees(math.atan2(1.576 - thing.centre[2], distance)) / 15), -30, 60)
        self.simulator.teleport(Pose(x, y, math.atan2(-ahead[1], -ahead[0])), int(pitch))

    def do(self, verb, category, **stance):
        index = index_of(self.simulator, category)
        self.face(index, **stance)
        return self.referee.touch(verb, select(self.simulator, self.simulator.view.instances == index + 1))

    def does(self, *steps):
        for verb, category in steps:
            assert self.do(verb, category) == "", (verb, category)

    def points(self, *parameters):
        verdict = self.referee.verdict(Goal(TaskParameters(*parameters)))
        return verdict.conditions_met, verdict.conditions
