"""All that the topics have told a viewer so far."""

from collections import deque
from dataclasses import dataclass, field

from disco_core.geometry import Array
from disco_core.intents import Intent, PredictedGoal, TaskState
from disco_core.map_view import MapView
from disco_core.records import Detections, Frame, MapWindow

_TRAIL = 2000  # places


@dataclass
class Situation:
    frame: Frame
    detections: Detections
    depth: Array
    map: MapView
    task: TaskState = field(default_factory=TaskState)
    intent: Intent = field(default_factory=Intent)
    predicted: PredictedGoal | None = None
    query: str = ""  # of the heat map; empty to follow what is wanted
    step: int = 0
    trail: deque[tuple[float, float]] = field(default_factory=lambda: deque(maxlen=_TRAIL))
    _generation: int = 0

    def see(self, frame: Frame, detections: Detections, depth: Array) -> None:
        self.frame, self.detections, self.depth, self.step = (
            frame,
            detections,
            depth,
            self.step + bool(self.trail),
        )
        if not self.trail or self.trail[-1] != frame.base.pose[:2]:
            self.trail.append(frame.base.pose[:2])

    @property
    def goal(self) -> PredictedGoal | None:
        """That of the direction being followed, once it has been predicted."""
        predicted, task = self.predicted, self.task
        is_current = (
            predicted and predicted.sentence in task.subgoals[min(task.current, len(task.subgoals) - 1) :][:1]
        )
        is_looking_anew = (
            predicted and self.intent.phase == "panorama" and self.intent.stamp >= predicted.stamp
        )
        return predicted if is_current and not is_looking_anew else None

    def fuse(self, window: MapWindow) -> None:
        if window.generation > self._generation:
            self._generation, self.map = window.generation, MapView(window.queries)
        if window.generation == self._generation:
            self.map.update(window)
