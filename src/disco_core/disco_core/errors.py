"""The errors that users are meant to read."""

import difflib
from collections.abc import Iterable


class BadInput(Exception):
    """The user's input is at fault. The message is one line that names the cause and the cure."""


class GraphError(Exception):
    """A node has died or does not answer. The message names it."""


class SimulatorDied(GraphError):
    """It exited, hung or failed. Starting it again may help."""


class CannotStart(GraphError):
    """The simulator gave no first frame, so no job on it can work."""


def _squash(name: str) -> str:
    return "".join(letter for letter in name.casefold() if letter not in " _-")


def nearest_name(name: str, choices: Iterable[str], likeness: float = 0.6) -> str:
    """Empty if none is that like it."""
    spellings = {_squash(choice): choice for choice in choices}
    near = difflib.get_close_matches(_squash(name[:200]), spellings, n=1, cutoff=likeness)
    return spellings[near[0]] if near else ""


def known_name(name: str, choices: Iterable[str], what: str) -> str:
    """The choice that `name` spells, whatever its case and spacing; else an error with the nearest."""
    spellings = {_squash(choice): choice for choice in choices}
    if _squash(name) in spellings:
        return spellings[_squash(name)]
    if near := nearest_name(name, spellings.values()):
        raise BadInput(f"unknown {what} {name[:80]!r}; did you mean {near!r}?")
    listed = list(spellings.values())
    more = ", ..." if len(listed) > 12 else ""
    raise BadInput(f"unknown {what} {name[:80]!r}; use one of {', '.join(listed[:12])}{more}")
