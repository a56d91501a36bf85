"""A folder laid out like a clone of github.com/askforalfred/alfred."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from disco_core.documents import read_json
from disco_core.errors import BadInput, known_name
from disco_core.geometry import Array
from disco_sim_bridge.alfred.episode import MAX_COORDINATE, Trajectory

SPLITS = ("train", "tune", "valid_seen", "valid_unseen")
TEST_SPLITS = ("tests_seen", "tests_unseen")  # their goals are known only to the leaderboard
# Train rooms that no model learns from, so that tuning never touches a validation split.
TUNE_ROOMS = frozenset({7, 22, 207, 222, 307, 322, 407, 422})
_PATH = re.compile(r"\w+/[^/]+-[0-9]{1,4}/[^/]+")
_CURE = "restore it from ALFRED"


class EpisodeId(NamedTuple):
    path: str  # SPLIT/TASK/TRIAL
    repeat: int

    @property
    def task_type(self) -> str:
        return self.path.split("/")[1].split("-")[0]

    @property
    def room(self) -> int:
        return int(self.path.split("/")[1].rsplit("-", 1)[1])


class Layout(NamedTuple):
    """What ALFRED recorded about a room, in THOR's axes."""

    reachable: Array  # [n, 2]: x and z of places where the agent can stand
    categories: frozenset[str]
    stances: dict[str, tuple[float, float, float, float]]  # receptacle id: x, z, yaw, horizon


class _SplitEntry(BaseModel):
    task: str
    repeat_idx: NonNegativeInt


def sample[T](items: Sequence[T], limit: int | None, seed: int) -> list[T]:
    """A seeded sample spread over all of `items`, in their order."""
    if limit is None or limit >= len(items):
        return list(items)
    return [items[index] for index in sorted(random.Random(seed).sample(range(len(items)), limit))]


@dataclass(frozen=True)
class Alfred:
    root: Path

    def __post_init__(self) -> None:
        for folder in ("data/json_2.1.0", "gen/layouts"):
            if not (self.root / folder).is_dir():
                raise BadInput(
                    f"{self.root} has no {folder}; --alfred takes a clone of github.com/askforalfred/alfred "
                    "with its JSON data downloaded"
                )

    def episodes(self, split: str) -> list[EpisodeId]:
        split = known_name(split, SPLITS + TEST_SPLITS, "split")
        folder = "train" if split == "tune" else split
        listing = read_json(
            self.root / "data/splits/oct21.json", "split list", dict[str, list[_SplitEntry]], _CURE
        )
        found = [EpisodeId(f"{folder}/{entry.task}", entry.repeat_idx) for entry in listing.get(folder, [])]
        if folder not in TEST_SPLITS and (odd := [it for it in found if not _PATH.fullmatch(it.path)]):
            raise BadInput(f"the split list in {self.root} has {odd[0].path[:200]!r}, with no room; {_CURE}")
        if folder == "train":
            found = [episode for episode in found if (episode.room in TUNE_ROOMS) == (split == "tune")]
        if not found:
            raise BadInput(f"the split list in {self.root} has no {split} episodes; {_CURE}")
        return sorted(found)

    def trajectory_paths(self, split: str) -> list[str]:
        return sorted({episode.path for episode in self.episodes(split)})

    def trajectory(self, path: str, repeat: int = 0, needs_goal: bool = True) -> Trajectory:
        file = self.root / "data/json_2.1.0" / path.removesuffix("traj_data.json") / "traj_data.json"
        if not file.is_file():
            raise BadInput(f"there is no {file}; --episode takes SPLIT/TASK/TRIAL under data/json_2.1.0")
        trajectory = read_json(file, "episode file", Trajectory, f"mend it, or {_CURE}")
        if needs_goal and (trajectory.task_type is None or trajectory.targets is None):
            raise BadInput(f"{file} holds no goal to judge by; use a train or validation episode")
        if not 0 <= repeat < len(trajectory.annotations):
            raise BadInput(f"{file} has {len(trajectory.annotations)} sentences; --repeat counts them from 0")
        return trajectory

    def layout(self, room: int) -> Layout:
        stem = f"{self.root}/gen/layouts/FloorPlan{room}"
        try:
            reachable = np.load(f"{stem}-layout.npy").reshape(-1, 2).astype(float)
            if not (len(reachable) and (np.abs(reachable) <= MAX_COORDINATE).all()):
                raise ValueError(f"its places must lie within {MAX_COORDINATE} m of the origin")
        except Exception as error:  # NumPy has many ways to refuse a header
            raise BadInput(f"cannot read {stem}-layout.npy ({error}); {_CURE}") from error
        return Layout(
            reachable,
            frozenset(read_json(Path(f"{stem}-objects.json"), "layout file", list[str], _CURE)),
            read_json(
                Path(f"{stem}-openable.json"),
                "layout file",
                dict[str, tuple[float, float, float, float]],
                _CURE,
            ),
        )
