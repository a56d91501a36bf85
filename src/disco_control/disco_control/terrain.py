"""Where the body can go: the map's navigable query, corrected by what moving has shown."""

import numpy as np
from scipy import ndimage

from disco_control.routes import AHEAD, Routes, State
from disco_control.survey import Survey
from disco_core.geometry import Array
from disco_core.grid import Cell, Grid
from disco_core.map_view import MapView
from disco_core.vocabulary import Affordance

UNKNOWN_COST = 2.5  # a route may lead through unseen cells, though the body enters none
GLIMPSED_COSTS = 1.2, 7.0  # of unseen cells that seem from afar to be open floor, or an obstacle
EDGE_COST = 1.0  # added beside an obstacle, where an estimated map is most often wrong
FRINGE = 5  # cells beyond the seen ones that a route may use
_FREE, _BLOCKED = 1, -1


class Terrain:
    def __init__(self, view: MapView, is_sensed: bool, survey: Survey | None = None) -> None:
        """A map that `is_sensed`, by a depth camera, has the last word on every cell but the robot's own."""
        self.view, self.survey, self._is_sensed = view, survey or Survey(view.extent), is_sensed
        self._proven = Grid((), np.int8)  # free or blocked, whatever the map says
        self._failed: set[tuple[State, int]] = set()
        self._failed_laden: set[tuple[State, int]] = set()  # perhaps only the held thing was in the way
        self._free_before_door: tuple[Cell, Array] | None = None

    def visited(self, state: State) -> None:
        self._proven.window(state[:2], (1, 1))[:] = _FREE
        self.view.extent.include(state[:2], (1, 1))

    def failed(self, state: State, motion: int, laden: bool) -> None:
        (self._failed_laden if laden else self._failed).add((state, motion))
        if motion == AHEAD and not laden:
            self.avoid(state.after(AHEAD))

    def avoid(self, state: State) -> None:
        cell = self._proven.window(state[:2], (1, 1))
        cell[:] = cell[0, 0] or _BLOCKED

    def door_opened(self) -> None:
        first, shape = self.view.extent.padded(0)
        self._free_before_door = first, self.view.layer(Affordance.NAVIGATE, first, shape) > 0.5

    def door_closed(self) -> None:
        """The floor that the door covered is free again, even where it is now out of view."""
        if self._free_before_door:
            first, was_free = self._free_before_door
            proven = self._proven.window(first, was_free.shape)
            proven[
                was_free & (self.view.layer(Affordance.NAVIGATE, first, was_free.shape) < 0.5) & (proven == 0)
            ] = _FREE
        self._free_before_door = None

    def routes(self, start: State, laden: bool, is_fallible: bool) -> Routes:
        first, shape = self.view.extent.padded(FRINGE)
        seen, proven = self.view.seen.window(first, shape), self._proven.window(first, shape)
        navigable = self.view.layer(Affordance.NAVIGATE, first, shape)
        free = (seen & (navigable > 0.5) & (proven != _BLOCKED)) | (proven == _FREE)
        if self._free_before_door:
            free &= ~(seen & (navigable < 0.5))
        unknown = ~seen & (proven == 0)
        # A gap of one cell is narrower than the body, so an unseen one between two free cells is free.
        gap = np.zeros_like(free)
        gap[1:-1] |= free[2:] & free[:-2]
        gap[:, 1:-1] |= free[:, 2:] & free[:, :-2]
        free |= unknown & gap
        if self._is_sensed:
            free, unknown = seen & (navigable > 0.5), ~seen & (proven != _BLOCKED)
            free[start.i - first[0], start.j - first[1]] = True
        floor, obstacle, _ = self.survey.glimpses(first, shape)
        unknown &= ndimage.maximum_filter(free | floor, 2 * FRINGE + 1)
        is_open = floor & ~ndimage.binary_dilation(obstacle)
        guesses = np.select([is_open, obstacle], GLIMPSED_COSTS, UNKNOWN_COST)
        barred = np.zeros((*shape, 4, 3), bool)
        for state, motion in self._failed | (self._failed_laden if laden else set()):
            barred[state.i - first[0], state.j - first[1], state.heading, motion] = True
        is_risky = is_fallible & (proven == 0) & ~ndimage.binary_erosion(free | unknown)
        entry = np.where(free, 1.0 + EDGE_COST * is_risky, np.where(unknown, guesses, np.inf))
        return Routes.search(first, free, free | (unknown & is_open), entry, barred, start)
