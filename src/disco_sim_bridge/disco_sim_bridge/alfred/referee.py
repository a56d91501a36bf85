"""ALFRED's part of an episode, the same on any simulator: masks, state changes, limits and the verdict."""

from collections.abc import Sequence

import numpy as np

from disco_core.commands import Touch
from disco_core.geometry import Array
from disco_core.tasks import Verdict
from disco_sim_bridge.alfred.calls import Call, motion_call, touch_call
from disco_sim_bridge.alfred.goals import Goal, conditions
from disco_sim_bridge.alfred.rules import MAX_FAILURES, MAX_STEPS, TOUCH_NAMES, Motion
from disco_sim_bridge.moment import Moment, Treated, moment_of
from disco_sim_bridge.simulator import Object, Simulator


def overlaps_with(covered: Array, areas: Array) -> Array:
    """A mask's IoU with each instance, from the instance at each of its pixels and every instance's area."""
    shared = np.bincount(covered, minlength=len(areas))
    return shared / np.maximum(areas + len(covered) - shared, 1)


def select(simulator: Simulator, mask: Array) -> int | None:
    """The object that a mask means: the best by IoU of those that any action applies to."""
    instances, things = simulator.view.instances, simulator.objects
    scores = overlaps_with(instances[mask], np.bincount(instances.ravel()))[1:]
    touched = np.flatnonzero(scores).tolist()
    usable = [n for n in touched if "scenery" not in things[n].traits and things[n] is not simulator.held]
    return max(usable, key=lambda index: scores[index], default=None)


def _hand_problem(verb: Touch, held: Object | None) -> str:
    """ALFRED checks these itself, and sends nothing."""
    if verb == Touch.SLICE and not (held and "Knife" in held.category):
        return "there is no knife in the hand"
    return "the hand is empty" if verb == Touch.PUT and not held else ""


class Referee:
    """Each step returns why it failed, or an empty string."""

    def __init__(self, simulator: Simulator) -> None:
        self.simulator = simulator
        self.treated = Treated()
        self.actions: list[str] = []
        self.calls: list[Call] = []  # as ALFRED's leaderboard records them
        self.failed: list[tuple[str, str]] = []  # the action and the reason
        self.done: set[tuple[Touch, int]] = (
            set()
        )  # each interaction that has ever worked, and on which object
        self.touches = 0  # that were ever tried
        self.last_touched = ""  # the class that the last interaction worked on, if it worked

    @property
    def stop_reason(self) -> str:
        if len(self.failed) >= MAX_FAILURES:
            return f"{MAX_FAILURES} actions have failed"
        return f"{MAX_STEPS} steps are used up" if len(self.actions) >= MAX_STEPS else ""

    def move(self, motion: Motion) -> str:
        return self._count(motion.value, self.simulator.move(motion), motion_call(motion))

    def touch(self, verb: Touch, index: int | None) -> str:
        simulator, name, held = self.simulator, TOUCH_NAMES[verb], self.simulator.held
        self.last_touched, self.touches = "", self.touches + 1
        if index is None or (problem := _hand_problem(verb, held)):
            simulator.wait()
            return self._count(name, "the mask selects nothing" if index is None else problem)
        call = touch_call(verb, simulator.objects[index].id, held.id if held else "")
        if problem := simulator.touch(verb, index):
            return self._count(name, problem, call)
        if problem := self._treat(verb, index):
            return self._count(name, problem)  # ALFRED loses this call, although the tap opens
        self.last_touched = simulator.objects[index].category
        self.done.add((verb, index))
        return self._count(name, "", call)

    def count_anew(self) -> None:
        """For a later task in the same home."""
        self.actions, self.calls, self.failed = [], [], []

    def now(self) -> Moment:
        return moment_of(self.simulator, self.treated)

    def verdict(self, *goals: Goal, earlier: Sequence[Moment] = ()) -> Verdict:
        """The last goal must hold now, and each other must have held in its turn."""
        moments, met = [*earlier, self.now()], list[bool]()
        for goal in goals[:-1]:
            held = [conditions(goal, moment) for moment in moments]
            first = next((index for index, each in enumerate(held) if all(each)), 0)
            moments, met = moments[first:], met + max(held, key=sum)
        met += conditions(goals[-1], moments[-1])
        return Verdict(sum(met), len(met), len(self.failed), tuple(self.actions))

    def _count(self, action: str, problem: str, call: Call | None = None) -> str:
        if problem:
            self.failed.append((action, problem))
        if len(self.failed) < MAX_FAILURES:  # the failure that ends an episode is not a step
            self.actions.append(action)
            self.calls += [call] if call else []
        return problem

    def _treat(self, verb: Touch, index: int) -> str:
        simulator = self.simulator
        touched = simulator.objects[index]

        def all_of(category: str) -> list[int]:
            return [number for number, it in enumerate(simulator.objects) if it.category == category]

        match verb, touched.category:
            case Touch.TOGGLE_ON, "Faucet":
                basins = [basin for basin in all_of("SinkBasin") if simulator.is_visible(basin)]
                if not basins:
                    return "no sink basin is in view"
                nearest = min(
                    basins, key=lambda b: np.linalg.norm(simulator.objects[b].centre - touched.centre)
                )
                self.treated.clean.update(simulator.contents(nearest))
                simulator.rinse(nearest)
            case Touch.TOGGLE_ON, "Microwave":
                self.treated.hot.update(simulator.contents(all_of("Microwave")[0]))
            case Touch.CLOSE, "Fridge":
                self.treated.cold.update(simulator.contents(all_of("Fridge")[0]))
        return ""
