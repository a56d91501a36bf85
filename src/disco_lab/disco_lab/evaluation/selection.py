"""Which episodes a run covers."""

from dataclasses import dataclass

from disco_core.errors import BadInput, known_name
from disco_core.tasks import TaskType
from disco_sim_bridge.alfred.dataset import SPLITS, TEST_SPLITS, Alfred, EpisodeId, sample


@dataclass(frozen=True)
class Selection:
    split: str
    limit: int | None = None
    seed: int = 0
    task_types: tuple[str, ...] = ()
    rooms: tuple[int, ...] = ()
    only: tuple[str, ...] = ()  # SPLIT/TASK/TRIAL

    @staticmethod
    def of(
        split: str,
        limit: int | None,
        seed: int,
        task_types: list[str] | None,
        rooms: list[int] | None,
        only: list[str] | None,
    ) -> "Selection":
        """From what a user typed."""
        return Selection(
            known_name(split, SPLITS + TEST_SPLITS, "split"),
            limit,
            seed,
            tuple(sorted({str(known_name(name, TaskType, "task type")) for name in task_types or ()})),
            tuple(sorted(set(rooms or ()))),
            tuple(sorted({path.removesuffix("traj_data.json").strip("/") for path in only or ()})),
        )

    @property
    def has_goals(self) -> bool:
        return self.split not in TEST_SPLITS

    def choose(self, alfred: Alfred, per_trajectory: bool = False) -> list[EpisodeId]:
        if not self.has_goals and (self.task_types or self.rooms):
            raise BadInput(f"{self.split} does not list task types or rooms; use --episode or --limit")
        episodes = alfred.episodes(self.split)
        if per_trajectory:
            episodes = sorted({EpisodeId(episode.path, 0) for episode in episodes})
        for name, wanted in (("task_type", self.task_types), ("room", self.rooms), ("path", self.only)):
            if absent := wanted and set(wanted) - {getattr(episode, name) for episode in episodes}:
                raise BadInput(
                    f"the filters leave no {self.split} episode with {name} {min(map(str, absent))}"
                )
            episodes = [episode for episode in episodes if not wanted or getattr(episode, name) in wanted]
        return sample(episodes, self.limit, self.seed)
