"""`disco map`: a recording, through perception and mapping, in one process."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from disco_core.errors import BadInput
from disco_core.records import Detection, Detections, Frame, Percept, PerceptionCapabilities
from disco_core.settings import ROBOT_SWITCHES, make_settings
from disco_mapping.mapper import Mapper
from disco_mapping.obstacles import Obstacles
from disco_perception.models import Model
from disco_perception.perceiver import Perceiver
from disco_robot_bridge.images import BadFrame
from disco_robot_bridge.recording import Recording
from disco_robot_bridge.stream import Pace, RgbdStream, Shot

SETTINGS = make_settings(switches=ROBOT_SWITCHES)


class Replayed:
    """In place of a detector, the detections in a recording that DISCO made."""

    def __init__(self, recording: Recording) -> None:
        self._recording, said = recording, recording.perception
        assert said
        self.capabilities = PerceptionCapabilities(said.source, tuple(said.labels), tuple(said.affordances))

    def __call__(self, frame: Frame, truth: Percept | None = None) -> Percept:
        found = self._recording.detections.get(frame.stamp)
        assert frame.depth is not None
        if not found or len(found.masks.data) != 2 * frame.depth.size:
            raise BadFrame("a frame has no recorded detections; name a --detector")
        items = tuple(Detection(it.label, it.score, frozenset(it.affordances)) for it in found.detections)
        detections = Detections(items, np.frombuffer(found.masks.data, np.uint16).reshape(frame.depth.shape))
        return Percept(frame.depth, detections, detections.affordances(self.capabilities.affordances))


@dataclass(frozen=True)
class RecordedMap:
    mapper: Mapper
    depth_frames: int
    detector_frames: int


def map_recording(
    shots: Iterable[Shot], stream: RgbdStream, model: Model, obstacles: Obstacles, depth_scale: float
) -> RecordedMap:
    """Frames that cannot be used are counted in `stream.dropped`."""
    perceiver, mapper = Perceiver(model), Mapper(model.capabilities, obstacles.radius, SETTINGS, obstacles)
    sensing, detecting = Pace(0.05, 0.05, 0.5), Pace(seconds=0.0 if isinstance(model, Replayed) else 5.0)
    for shot in filter(sensing.is_due, shots):
        try:
            view = shot.depth_view(depth_scale)
            if not view.depth.any():
                raise BadFrame("a depth image has no valid pixel")
            mapper.sense(view)
            sensing.done(shot)
            if detecting.is_due(shot):
                mapper.update(perceiver.perceive(shot.frame(view))[1])
                detecting.done(shot)
        except BadFrame as error:
            stream.dropped[str(error)] += 1
    if not detecting.count:
        raise BadInput(f"no frame could be mapped: {stream.dropped.most_common(1)[0][0]}")
    return RecordedMap(mapper, sensing.count, detecting.count)
