"""The test robot, the bridge's body and the agent in one process, on a clock that the test turns."""

import math
from types import SimpleNamespace

import numpy as np

from disco_control.controller import Controller
from disco_core.geometry import Transform
from disco_core.records import Observation
from disco_core.ros import sensing, topics
from disco_core.settings import ROBOT_SWITCHES, make_settings
from disco_core.tasks import Code, Subgoal, SubgoalResult, TaskParameters
from disco_mapping.keeper import Keeper
from disco_perception.models import load_model
from disco_perception.perceiver import Perceiver
from disco_perception.sensed import WithSensorDepth
from disco_robot_bridge.body import NODES, TICK, RobotBody
from disco_robot_bridge.config import load_config
from disco_robot_bridge.ports import Ending, Errand
from disco_robot_bridge.senses import Senses
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.test_robot.machine import CAMERA, Machine
from disco_task.language import Reading
from disco_task.memory import Memory
from disco_task.planner import Plan

FIXED_CAMERA = {"tilt_joint": "", "tilt_action": ""}


def message_of(pixels, encoding, stamp):
    """With no copy."""
    height, width = pixels.shape[:2]
    fields = {"height": height, "width": width, "step": pixels.strides[0], "is_bigendian": False}
    header = sensing.header(stamp, topics.CAMERA_FRAME)
    return SimpleNamespace(header=header, encoding=encoding, data=pixels.reshape(-1).view("u1"), **fields)


class Bench:
    """The body on the test robot. It is the body's ports, and stands in for the nodes' heartbeats."""

    def __init__(self, scene, seed=0, frame_ticks=4, yaw=None, **changes):
        self.config = load_config("test_robot").model_copy(update={"map_frame": "odom", **changes})
        self.machine, self.ticks, self.frame_ticks = Machine(scene, seed), 0, frame_ticks
        if yaw is not None:
            self.machine.pose = self.machine.pose._replace(yaw=yaw)
        self.senses = Senses(self.config, lambda: self.now)
        self.senses.stream.color_info = sensing.camera_info_msg(CAMERA, 0)
        self.body = RobotBody(self.senses, self)
        self.silent, self.commands, self.frames, self.goals = set(), [], [], []
        self.follows_commands, self._tilting = True, None

    @property
    def now(self):
        return 100 + self.ticks * TICK

    def tick(self):
        self.ticks += 1
        machine, senses, stamp = self.machine, self.senses, round(self.now * 1e9)
        machine.advance(TICK)
        base = Transform.of_pose(machine.odometry)
        if "tf" not in self.silent:
            senses.add_tf(
                sensing.tf_msg(
                    stamp, ("odom", "base_link", base), ("base_link", topics.CAMERA_FRAME, machine.mount)
                )
            )
        if "odometry" not in self.silent:
            odometry = sensing.odometry_msg(base, stamp)
            odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = machine.velocity.tolist()
            senses.add_odometry(odometry)
        if self.ticks % self.frame_ticks == 0 and "depth" not in self.silent:
            senses.add_color(message_of(machine.view.color, "rgb8", stamp))
            senses.add_depth(message_of(machine.sensed_depth(), "16UC1", stamp))
        for name in set(NODES) - self.silent:
            senses.hear(name)
        if self._tilting and math.isclose(machine.tilt, machine.tilt_goal):
            self._tilting.ending = Ending.DONE
        self.body.tick()
        self.body.note_answer(self.body.stamp)

    def run(self, seconds=60, until=lambda: False):
        for _ in range(round(seconds / TICK)):
            if until():
                return
            self.tick()

    def act(self, command):
        self.run(until=lambda: self.frames)
        self.body.start(command)
        self.run(until=lambda: self.body.result)
        return self.body.result

    def drive(self, velocity):
        if velocity is not None:
            self.commands.append((self.now, velocity))
            if self.follows_commands:
                self.machine.command(*velocity)

    def navigate(self, goal, frame):
        self.goals.append((goal, Errand()))
        return self.goals[-1][1]

    def tilt(self, position):
        self.machine.tilt_goal, self._tilting = position, Errand()
        return self._tilting

    def manipulate(self, command, frame):
        problem = self.machine.manipulate(command.verb, np.array(command.point), command.mask)
        return Errand(Ending.FAILED if problem else Ending.DONE, problem)

    def send_depth(self, sight):
        pass

    def send_frame(self, frame):
        self.frames.append(frame)


class RobotLoop(Bench):
    """With the agent as well."""

    def __init__(self, scene, folder, seed=0, frame_ticks=7, has_arm=True, **changes):
        super().__init__(scene, seed, frame_ticks, **changes)
        self.trail = []
        self.perceiver = Perceiver(WithSensorDepth(load_model("learned", "", "embedded")))
        self.perception, self.settings = (
            self.perceiver.model.capabilities,
            make_settings(switches=ROBOT_SWITCHES),
        )
        self.keeper, self.memory, self._folder, self._has_arm = None, Memory(), folder, has_arm
        self.run(until=lambda: self.frames)

    def send_depth(self, sight):
        if not self.keeper:
            self.capabilities = self.body.capabilities(self._has_arm)
            self.keeper = Keeper(self.capabilities, self.perception, self.settings, self._folder)
            self.controller = Controller(self.capabilities, self.perception, self.settings, 0, None)
        self.keeper.sense(sight.thinned, sight.base)

    def send_frame(self, frame):
        self.frames, self.memory.held = [frame], frame.body.held
        self.trail.append(self.machine.pose[:2])
        percept, points = self.perceiver.perceive(frame)
        self.controller.observe(
            Observation(frame, percept.detections, percept.depth, self.keeper.mapper.update(points))
        )

    def do(self, *parameters):
        """The agent's result, and whether the task is truly done."""
        task = TaskParameters(*parameters)
        plan = Plan([Reading(task)], self.capabilities, self.perception, self.settings, self.memory)
        return self.carry_out(plan), self.machine.referee.verdict(Goal(task)).success

    def view(self):
        latest = self.controller.robot.latest
        return latest.frame, latest.detections, latest.depth

    def carry_out(self, plan):
        self.body.begin_task()
        while isinstance(step := plan.next(), Subgoal):
            self.controller.start(step)
            while not isinstance(outcome := self.controller.next(), SubgoalResult):
                if not (acted := self.act(outcome)).attempted:
                    outcome = self.controller.interrupt(Code.STOPPED, acted.message)
                    break
            plan.report(outcome)
        return step
