"""The running map: made for a body, saved and loaded inside one folder, and reset."""

from pathlib import Path

import numpy as np

from disco_core.errors import BadInput
from disco_core.geometry import Array, DepthView, Pose
from disco_core.grid import Extent, Grid
from disco_core.records import BodyCapabilities, PerceptionCapabilities
from disco_core.settings import Settings
from disco_mapping.mapper import Mapper
from disco_mapping.obstacles import Obstacles
from disco_mapping.storage import export_for_nav2, load_map, save_map

_SUFFIX = ".map"


def _copy(source: tuple[Grid, Extent], target: tuple[Grid, Extent], move: Array) -> None:
    """Each cell of the target takes the nearest of the source's. `move` is the source's frame in its own."""
    (old, old_extent), (new, new_extent) = source, target
    rotation, shift = move[:2, :2], move[:2, 3] / old.cell
    old_first, old_shape = old_extent.padded(0)
    corners = (old_first + np.mgrid[:2, :2].reshape(2, 4).T * np.subtract(old_shape, 1)) @ rotation.T + shift
    first, last = np.rint([corners.min(axis=0), corners.max(axis=0)]).astype(int)
    window = new.window(first, shape := tuple(last - first + 1))
    cells = (
        np.rint((np.moveaxis(np.indices(shape), 0, -1) + first - shift) @ rotation).astype(int) - old_first
    )
    inside = ((cells >= 0) & (cells < old_shape)).all(axis=-1)
    window[inside] = old.window(old_first, old_shape)[*cells[inside].T]
    new_extent.include(first, shape)


class Keeper:
    """Its methods raise BadInput, and then leave the map and the files as they were."""

    def __init__(
        self, body: BodyCapabilities, perception: PerceptionCapabilities, settings: Settings, folder: Path
    ) -> None:
        self.body, self._perception, self._settings = body, perception, settings
        self._folder = folder.expanduser().resolve()
        self.mapper = self._empty()
        self._base: Pose | None = None
        self._is_starting = True

    def sense(self, view: DepthView, base: Pose) -> None:
        self.mapper.sense(view, base, self.body.start_clearance * self._is_starting)
        self._base, self._is_starting = base, False

    def reset(self) -> None:
        self._replace(self._empty())

    def save(self, name: str, for_nav2: bool) -> Path:
        file, obstacles = self._file(name), self.mapper.obstacles
        if for_nav2 and not obstacles:
            raise BadInput("only a map from a depth sensor can be exported for Nav2")
        save_map(file, self.mapper, self.body.map_frame)
        if for_nav2 and obstacles:
            export_for_nav2(file.with_suffix(".yaml"), obstacles)
        return file

    def load(self, name: str, start: Pose | None) -> Path:
        """`start` is where the robot now is in that map."""
        saved, frame = load_map(file := self._file(name))
        mapper = self._empty()
        if saved.perception.queries != self._perception.queries:
            raise BadInput(f"{name} has the labels of {saved.perception.source}; run with that perception")
        if saved.grids.keys() != mapper.grids.keys() or saved.settings.map_model != self._settings.map_model:
            raise BadInput(f"{name} was made on another kind of body, or with another map_model")
        move = self._move(name, frame, start)
        mapper.representation.queries[:] = saved.representation.queries
        for key, grid in mapper.grids.items():
            _copy(saved.grids[key], grid, move)
        self._replace(mapper)
        return file

    def _move(self, name: str, frame: str, start: Pose | None) -> Array:
        if start is None:
            if not self.body.is_localised or frame != self.body.map_frame:
                raise BadInput(
                    f"the robot is not localised in the frame of {name}; give its start_pose there"
                )
            return np.eye(4)
        if not self._base:
            raise BadInput("a start_pose needs a robot that has sent depth; a simulator takes none")
        return self._base.matrix @ np.linalg.inv(start.matrix)

    def _empty(self) -> Mapper:
        obstacles = Obstacles(self.body.radius, self.body.height) if self.body.senses_depth else None
        return Mapper(self._perception, self.body.radius, self._settings, obstacles)

    def _replace(self, mapper: Mapper) -> None:
        mapper.stamp, mapper.generation = self.mapper.stamp, self.mapper.generation + 1
        mapper.refresh(mapper.extent)
        self.mapper, self._is_starting = mapper, True

    def _file(self, name: str) -> Path:
        """It always ends in .map, so that a save cannot replace anything but a map."""
        if not (name.removesuffix(_SUFFIX).strip() and name.isprintable()):
            raise BadInput("give the map a name, such as kitchen")
        file = (self._folder / (name.removesuffix(_SUFFIX) + _SUFFIX)).resolve()
        if not (file.is_relative_to(self._folder) and file.suffix == _SUFFIX):
            raise BadInput(f"{name!r} is outside the maps folder, {self._folder}")
        return file
