"""Tries a perception model of one's own, in one process: here the shipped one, made stricter."""

from dataclasses import replace

from disco_core.settings import Settings
from disco_core.tasks import TaskParameters, TaskType
from disco_lab.loop import Loop
from disco_perception.canvas import Canvas
from disco_perception.models import load_model
from disco_sim_bridge.alfred.goals import Goal
from disco_sim_bridge.body import SimulatedBody
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.world import open_home
from disco_task.language import Reading


class Stricter:
    def __init__(self):
        self.shipped = load_model("learned", "", "embedded")
        self.capabilities = self.shipped.capabilities

    def __call__(self, frame, truth):
        percept, canvas = self.shipped(frame, truth), Canvas(frame.color.shape[:2])
        for number, item in enumerate(percept.detections.items, 1):
            if item.score > 0.5:
                canvas.add(item, percept.detections.masks == number)
        return replace(percept, detections=canvas.detections)


task = TaskParameters(TaskType.PLACE, "Apple", "GarbageCan")
body = SimulatedBody(open_home(Engine(), "kitchen", seed=0))
result = Loop(body, Stricter(), Settings()).do_task(Reading(task))
print(f"{result.steps} steps; the judge says {body.referee.verdict(Goal(task)).success}")
