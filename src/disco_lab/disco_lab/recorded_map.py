"""`disco map`: a recording, through perception and mapping, in one process."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from disco_core.errors import BadInput
from disco_core.settings import Settings
from disco_mapping.mapper import Mapper
from disco_mapping.obstacles import Obstacles
from disco_perception.models import Model
from disco_perception.perceiver import Perceiver
from disco_robot_bridge.images import BadFrame
from disco_robot_bridge.stream import RgbdStream, Shot
from disco_robot_bridge.transforms import SECOND

# The paper's ten steps make the map forget a chair that a real detector misses once.
SETTINGS = Settings(gradient_steps=2)


@dataclass
class _Pace:
    """Lets a shot through when the camera has moved or turned enough, or enough time has passed."""

    metres: float
    radians: float
    seconds: float
    count: int = 0
    _last: Shot | None = None

    def is_due(self, shot: Shot) -> bool:
        if not self._last:
            return True
        before, now = self._last.depth_camera, shot.depth_camera
        return bool(
            np.linalg.norm(now[:3, 3] - before[:3, 3]) >= self.metres
            or now[:3, 2] @ before[:3, 2] <= np.cos(self.radians)
            or abs(shot.stamp - self._last.stamp) >= self.seconds * SECOND
        )

    def done(self, shot: Shot) -> None:
        self._last, self.count = shot, self.count + 1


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
    sensing, detecting = _Pace(0.05, 0.05, 0.5), _Pace(0.4, 0.3, 5.0)
    for shot in filter(sensing.is_due, shots):
        try:
            view = shot.depth_view(depth_scale)
            if not view.depth.any():
                raise BadFrame("a depth image has no valid pixel")
            obstacles.update(view)
            sensing.done(shot)
            if detecting.is_due(shot):
                mapper.update(perceiver.perceive(shot.frame(view))[1])
                detecting.done(shot)
        except BadFrame as error:
            stream.dropped[str(error)] += 1
    if not detecting.count:
        raise BadInput(f"no frame could be mapped: {stream.dropped.most_common(1)[0][0]}")
    return RecordedMap(mapper, sensing.count, detecting.count)
