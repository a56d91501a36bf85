"""The whole graph in one process, with no ROS: the same objects, called as the nodes call them."""

from collections.abc import Callable

from disco_control.controller import Controller
from disco_control.fine.policy import policy_for
from disco_control.generator.policy import generator_for
from disco_core.commands import Interact
from disco_core.records import Observation, Percept, PerceptionCapabilities
from disco_core.settings import Settings
from disco_core.tasks import Code, Subgoal, SubgoalResult, TaskResult
from disco_mapping.mapper import Mapper
from disco_perception.models import ORACLE, Model
from disco_perception.perceiver import Perceiver
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.oracle import ground_truth
from disco_sim_bridge.simulator import Simulator
from disco_task.goals.following import View
from disco_task.goals.priming import plan_for
from disco_task.language import Reading
from disco_task.memory import Memory
from disco_task.planner import Plan
from disco_task.scripts import Script


def truth_for(perception: PerceptionCapabilities, simulator: Simulator) -> Percept | None:
    return ground_truth(simulator) if perception.source == ORACLE else None


class Loop:
    def __init__(
        self,
        body: SimulatedBody,
        model: Model,
        settings: Settings,
        seed: int = 0,
        on_step: Callable[["Loop"], None] | None = None,
        policy_file: str = "",
    ) -> None:
        self.body, self.settings, self.on_step = body, settings, on_step
        self.perception = model.capabilities
        self.perceiver = Perceiver(model)
        self.mapper = Mapper(self.perception, body.capabilities.radius, settings)
        policy = policy_for(settings, policy_file, body.capabilities.body)
        self.controller = Controller(
            body.capabilities, self.perception, settings, seed, policy, generator_for(settings, "")
        )
        self.memory = Memory()
        self.first_attempts: list[bool] = []  # whether each reached a thing of the class that was meant
        self._sense()

    def do_task(self, *chain: Reading) -> TaskResult:
        given = chain, self.body.capabilities, self.perception, self.settings, self.memory
        return self.carry_out(plan_for(given, self.view))

    def view(self) -> View:
        latest = self.controller.robot.latest
        return latest.frame, latest.detections, latest.depth

    def carry_out(self, plan: Plan | Script) -> TaskResult:
        while isinstance(step := plan.next(), Subgoal):
            plan.report(self.do_subgoal(step))
        return step

    def do_subgoal(self, subgoal: Subgoal) -> SubgoalResult:
        self.controller.start(subgoal)
        if subgoal.begins_task:
            self.body.referee.count_anew()
        while not isinstance(command := self.controller.next(), SubgoalResult):
            acted = self.body.act(command)
            if not acted.attempted:
                return self.controller.interrupt(Code.STOPPED, acted.message)
            if isinstance(command, Interact) and self.controller.robot.is_first_attempt:
                self.first_attempts.append(self.body.referee.last_touched == command.label)
            self._sense()
        return command

    def _sense(self) -> None:
        self.memory.held = self.body.frame.body.held
        truth = truth_for(self.perception, self.body.simulator)
        percept, points = self.perceiver.perceive(self.body.frame, truth)
        window = self.mapper.update(points)
        self.controller.observe(Observation(self.body.frame, percept.detections, percept.depth, window))
        if self.on_step:
            self.on_step(self)
