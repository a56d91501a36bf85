"""What `disco doctor` and `/diagnostics` report."""

from enum import IntEnum
from typing import NamedTuple


class Level(IntEnum):
    OK = 0
    WARN = 1
    ERROR = 2


class Finding(NamedTuple):
    name: str
    level: Level
    detail: str
    figures: tuple[tuple[str, float], ...] = ()

    @property
    def ok(self) -> bool:
        return self.level < Level.ERROR

    @staticmethod
    def of(name: str, fault: str, otherwise: str = "fine", level: Level = Level.ERROR) -> "Finding":
        return Finding(name, level if fault else Level.OK, fault or otherwise)
