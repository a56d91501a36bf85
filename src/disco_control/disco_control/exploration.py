"""Interaction exploration: with no instruction, tries the nearest thing and affordance not yet tried."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from disco_control.approach import attempt, is_at_hand
from disco_control.containers import close_up, look_inside, open_up
from disco_control.coverage import LEVEL
from disco_control.instance import Instance
from disco_control.instances import overlaps
from disco_control.intent import deed_in_words
from disco_control.robot import Aim, Behaviour, Robot
from disco_control.search import LikeliestFirst, RandomSearch, look_around
from disco_core.commands import Touch
from disco_core.tasks import Code, SubgoalResult
from disco_core.vocabulary import CLASSES, KNIVES, LAMPS, SLICED, Affordance

_SURE_ENOUGH = 0.3
_DOUBT_COST = 10.0  # steps, as are the next five
_EMPTY_HANDED = 8.0  # for opening what it could also have put something in
_THREE_AT_ONCE = 8.0  # saved by opening, putting and closing
_REPEAT = 20.0  # for putting a thing where one has been put already
_TOO_SOON = 25.0  # for taking a knife while there is whole food to pick up
_TOO_FAR = 60.0
_FITS = 0.8  # of a carrier's size
_SAME = 0.3  # of the smaller's volume, shared by two instances of one thing
_SEARCHING_STEPS = 12


class Explorer:
    def __init__(self, robot: Robot) -> None:
        self.robot, robot.on_touch = robot, self._note
        self._tried: dict[Touch, list[Instance]] = {verb: [] for verb in Touch}
        self._worked: dict[tuple[Touch, Instance], str] = {}
        self._told, self._load_size, self._has_looked_up = 0, 0.0, False
        self._refused: set[Instance] = set()  # by what is in the hand
        anything = dict.fromkeys(CLASSES, 1.0)
        self._searches = LikeliestFirst(robot, anything, may_open=False), RandomSearch(robot, {})

    def _note(self, verb: Touch, thing: Instance) -> None:
        self._tried[verb].append(thing)
        self._worked.setdefault(
            (verb, thing),
            f"{deed_in_words(verb, thing.label)} at ({thing.centre[0]:.1f}, {thing.centre[1]:.1f})",
        )

    def news(self) -> tuple[str, ...]:
        """What has worked for the first time since it was last asked."""
        told, self._told = self._told, len(self._worked)
        return tuple(self._worked.values())[told:]

    def _is_new(self, verb: Touch, thing: Instance) -> bool:
        """Perception may remember one thing as two."""
        alike = [it for it in self._tried[verb] if it.is_portable == thing.is_portable]
        if thing in alike:
            return False
        if thing.is_portable:  # a thing that was moved or sliced is easily taken for another
            moved = [
                it for it in alike if thing.id > it.put_after and (it.is_located or thing.may_be([it.label]))
            ]
            alike = [
                *moved,
                *(it for it in alike if it.is_located and it.label == thing.label),
                *self._tried[Touch.SLICE],
            ]
        else:
            alike = [it for it in alike if it.label == thing.label]
        shares = overlaps(np.reshape([it.box for it in alike], (-1, 2, 3)), thing.box)[0]
        return not (self.robot.instances.is_fallible and (shares > _SAME).any())

    def _chances(self, thing: Instance, is_food_left: bool) -> Iterator[tuple[Touch, float]]:
        """What may be tried on it now, and what that costs besides the way there."""
        held, can = self.robot.held, thing.affordances
        if Affordance.TOGGLE in can and self._is_new(Touch.TOGGLE_ON, thing):
            yield Touch.TOGGLE_ON, -2.0
        is_shut = thing.has_door(thing.label) and not thing.is_open
        if not held:
            if thing.is_portable and self._is_new(Touch.PICK_UP, thing):
                yield Touch.PICK_UP, _TOO_SOON * (is_food_left and thing.label in KNIVES)
            if is_shut and self._is_new(Touch.OPEN, thing):
                yield Touch.OPEN, _EMPTY_HANDED
            return
        if held in KNIVES and Affordance.SLICE in can and self._is_new(Touch.SLICE, thing):
            yield Touch.SLICE, -_REPEAT
        has_room = not thing.is_portable or self._load_size < _FITS * np.ptp(thing.box[:, :2], axis=0).min()
        if Affordance.PUT in can and has_room and thing not in self._refused:
            if self._is_new(Touch.PUT, thing) and (not is_shut or self._is_new(Touch.OPEN, thing)):
                yield Touch.PUT, -_THREE_AT_ONCE * is_shut
            elif not (is_shut or thing.is_portable):
                yield Touch.PUT, _REPEAT

    def _nearest(self) -> tuple[Touch, Instance] | None:
        robot = self.robot
        things = [
            it
            for it in robot.instances.all
            if it.is_located
            and not it.is_shut_away
            and not it.label.endswith(SLICED)
            and it.certainty(it.label) > _SURE_ENOUGH
        ]
        is_food_left = any(
            Affordance.SLICE in it.affordances and self._is_new(Touch.PICK_UP, it) for it in things
        )
        costs = {}
        for thing in things:
            for verb, extra in self._chances(thing, is_food_left):
                way = 0.0 if is_at_hand(robot, thing) else robot.steps_to(thing) + 3
                on_the_map = robot.map.belief(thing.box, thing.label, None)
                costs[verb, thing] = (
                    way + extra + _DOUBT_COST * (1 - 0.8 * thing.certainty(thing.label) - 0.2 * on_the_map)
                )
        return min((it for it in costs if costs[it] < _TOO_FAR), key=costs.__getitem__, default=None)

    def try_next(self) -> Behaviour[SubgoalResult]:
        """Or else looks further."""
        robot = self.robot
        if not self._has_looked_up:  # the wall cabinets are a good part of a kitchen
            self._has_looked_up = True
            yield from look_around(robot, LEVEL)
        choice = self._nearest()
        if not (choice and robot.instances.opened in (choice[1], choice[1].inside)):
            yield from close_up(robot)
        if not choice:
            return (yield from self._search())
        verb, thing = choice
        robot.aim = Aim(thing, thing.label, lambda: thing.certainty(thing.label) > _SURE_ENOUGH)
        try:
            worked = yield from self._try(verb, thing)
        finally:
            robot.aim = None
        self._tried[verb].append(thing)
        return SubgoalResult(Code.NONE if worked else Code.FAILED, instance=thing.id, label=thing.label)

    def _try(self, verb: Touch, thing: Instance) -> Behaviour[bool]:
        robot = self.robot
        if verb == Touch.TOGGLE_ON:
            yield from close_up(robot)
            first, second = (Touch.TOGGLE_ON, Touch.TOGGLE_OFF)[:: -1 if thing.label in LAMPS else 1]
            return (yield from attempt(robot, first, thing, 1)) and (
                yield from attempt(robot, second, thing, 1)
            )
        if verb == Touch.PICK_UP:
            self._load_size, self._refused = float(np.ptp(thing.box, axis=0).max()), set()
        elif verb == Touch.PUT:
            self._refused.add(thing)
        if verb in (Touch.OPEN, Touch.PUT) and thing.has_door(thing.label) and not thing.is_open:
            self._tried[Touch.OPEN].append(thing)
            if not (yield from open_up(robot, thing, 1)):
                return False
            if verb == Touch.OPEN:
                yield from look_inside(robot, thing)
        return verb == Touch.OPEN or (yield from attempt(robot, verb, thing, 1))

    def _search(self) -> Behaviour[SubgoalResult]:
        self.robot.phase, self._refused = "search", set()
        for search in self._searches:
            before = self.robot.steps
            yield from islice(search.run(), _SEARCHING_STEPS)
            if self.robot.steps > before:
                return SubgoalResult(Code.NONE)
        return SubgoalResult(Code.NOT_FOUND, "nothing is left to try")
