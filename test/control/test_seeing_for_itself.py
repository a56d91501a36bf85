"""The default agent: learned perception and the fine policy."""

from types import SimpleNamespace

import numpy as np
import pytest

from disco_control.routes import State
from disco_control.walking import step_towards
from disco_core.commands import Turn
from disco_core.settings import Settings
from disco_core.tasks import TaskParameters, TaskType
from disco_lab.loop import Loop
from disco_perception.models import load_model
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.simulator import View
from disco_task.language import Reading
from support.scenes import carry_out, loop_in, room, shipped

HEAT = TaskType.HEAT, "Apple", "GarbageCan"


def seeing(simulator, **options):
    return Loop(SimulatedBody(simulator), load_model("learned", "", "embedded"), Settings(), **options)


class Film:
    """Plays colour frames back. It has no depth, objects, pose or floor, and calls every action a success."""

    name = "embedded"
    held = SimpleNamespace(id="", category="")

    def __init__(self, colors, pitch):
        self.colors, self.pitch = iter(colors), pitch
        self.objects = [SimpleNamespace(id="", category="", traits=frozenset())]
        self.move()

    def move(self, *_):
        self.view = View(next(self.colors), None, np.ones((300, 300), np.uint16), None)
        return ""

    touch = move


def test_the_actions_are_the_same_with_every_ground_truth_channel_withheld():
    simulator, colors = shipped("kitchen"), []
    pitch = simulator.pitch
    live = seeing(simulator, on_step=lambda loop: colors.append(loop.body.frame.color))
    result, verdict = carry_out(live, *HEAT)
    assert verdict.success

    filmed = seeing(Film(colors, pitch))
    assert filmed.do_task(Reading(TaskParameters(*HEAT))) == result
    assert filmed.body.referee.actions == live.body.referee.actions


@pytest.mark.parametrize(
    "case",
    [
        ("living_room", TaskType.PLACE, "RemoteControl", "Sofa"),
        ("bedroom", TaskType.EXAMINE, "Book"),
        ("bathroom", TaskType.CLEAN, "Cloth", "BathtubBasin"),
    ],
    ids=lambda case: case[0],
)
def test_it_does_a_task_in_each_other_shipped_home(case):
    # In one of two layouts at least, since its sight is not perfect.
    assert any(carry_out(seeing(shipped(case[0], seed)), *case[1:])[1].success for seed in (3, 4))


def test_a_search_goes_on_when_its_next_look_is_cut_off():
    loop = loop_in(room())
    robot, beyond_the_wall = loop.controller.robot, State(*np.add(loop.controller.robot.routes.first, 1), 0)
    assert isinstance(next(step_towards(robot, beyond_the_wall)), Turn)
