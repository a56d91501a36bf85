"""One subgoal's target: chosen among the things remembered, or searched for, until one works."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from disco_control.approach import is_at_hand
from disco_control.containers import close_up
from disco_control.instance import Instance
from disco_control.instances import overlaps
from disco_control.odds import Odds, weigh
from disco_control.priors import Priors
from disco_control.robot import Aim, Behaviour, Robot
from disco_control.search import SEARCHES, Outlook
from disco_control.skills import SKILLS
from disco_core.commands import Command
from disco_core.geometry import Array
from disco_core.tasks import Code, Subgoal, SubgoalResult, Verb
from disco_core.vocabulary import in_words, with_article

_SURE = 0.85  # the odds at which a target is taken at once
_CHECKED_BY_TRYING = {Verb.HEAT: 0.5, Verb.TOGGLE_ON: 0.6, Verb.CLEAN: 0.5}  # the wrong thing would not work
_PATIENCE, _WEARINESS = 50, 300  # steps for which the standard holds, and then in which it falls by 1
_LAST_RESORT = 0.2  # the odds that will do when the search has ended
_LONG_SHOT = 0.3  # the certainty below which it would rather say "not found" than act on the wrong thing
_WORTH_HANDLING = 0.3  # the hand gives the best look of all, and a thing can be put back
_WORTH_A_LOOK = 0.17
_AS_GOOD = 0.03
_RETRY_BELOW = 0.6  # the standard at which a target that has failed gets another try
_CLEARLY_BETTER = 0.3  # of odds, for which one target is left for another
_MOST_VISITS = 2  # to a thing that looks right from afar and wrong from nearby
_DOUBT_COST = 4.0  # steps added for a target that the map does not bear out at all
_MISTAKE_COST = 50.0
_INSPECTING_STEPS = 10
_BESIDE_THE_POINT, _AS_NEAR = 0.6, 0.05  # metres


class Pursuit:
    def __init__(self, robot: Robot, subgoal: Subgoal) -> None:
        self.robot, self.subgoal, self.verb = robot, subgoal, Verb(subgoal.verb)
        self.wanted = {it.label: it.weight for it in reversed(subgoal.candidates)}
        self.tries: Counter[Instance] = Counter()
        self.visits: Counter[Instance] = Counter()
        self._turned_down: list[Array] = []
        self.search = SEARCHES[robot.settings.search](robot, self.wanted)
        self.outlook, self.is_searching, self._first_step = Outlook(1.0, 1.0), True, robot.steps

    @property
    def standard(self) -> float:
        """The odds that a target needs."""
        first = _CHECKED_BY_TRYING.get(self.verb, _SURE)
        falling = first - max(self.robot.steps - self._first_step - _PATIENCE, 0) / _WEARINESS
        return max(falling * self.is_searching, _LAST_RESORT)

    def run(self) -> Behaviour[SubgoalResult]:
        for is_searching in (False,) if self.subgoal.point else (True, False):
            self.is_searching = is_searching
            if result := (yield from self._try_all()):
                return result
        heaviest = max(candidate.weight for candidate in self.subgoal.candidates)
        noun = " or ".join(in_words(it.label) for it in self.subgoal.candidates if it.weight == heaviest)
        if any(any(it.failed_from.values()) for it in self.tries):
            return SubgoalResult(
                Code.FAILED, f"found {with_article(noun)}, but it did not work from any place tried"
            )
        was_seen = any(it.label in self.wanted and it.certainty(it.label) > _SURE for it in self.tries)
        return SubgoalResult(Code.NOT_FOUND, f"{noun} not found" + " within reach" * was_seen)

    def _try_all(self) -> Behaviour[SubgoalResult | None]:
        """Each target that there is or that the search turns up, until it is at its end."""
        searching: Iterator[Command] | None = None
        while True:
            if target := self._choose():
                before = self.robot.state
                if result := (yield from self._try(target)):
                    return result
                if self.robot.settings.coarse_control or self.robot.state != before:
                    searching = None
                    continue
                self.tries[target] = 0  # too far for fine control: wander on
            if not self.is_searching or (self.subgoal.use_instances and self.tries.total() > 1):
                return None
            if not searching:
                yield from close_up(self.robot)
            searching, self.robot.phase = searching or self.search.run(), "search"
            if not (command := next(searching, None)):
                return None
            yield command

    def _try(self, target: Instance) -> Behaviour[SubgoalResult | None]:
        robot, (_, needs_full_hand, skill) = self.robot, SKILLS[self.verb]
        if robot.instances.opened not in (target, target.inside) and not is_at_hand(robot, target):
            yield from close_up(robot)
        odds = self._odds()
        label = max(self.wanted, key=lambda name: odds.labels[name] * target.certainty(name))
        at_first, failures = odds.things.get(target, 0.0), robot.failures
        robot.aim = Aim(target, label, lambda: self._is_still_best(target, at_first))
        try:
            worked = yield from skill(robot, target)
        finally:
            robot.aim = None
        if worked:
            if self.verb == Verb.PUT:
                target.prove(label)
            return SubgoalResult(Code.NONE, instance=target.id, label=label)
        if needs_full_hand and not robot.held:
            return SubgoalResult(Code.FAILED, f"could not take it back from the {in_words(target.label)}")
        # One that was only turned down may be taken up again when the standard falls.
        self.visits[target] += 1
        self._turned_down.append(target.bounds)
        has_failed = robot.failures > failures or self._is_still_best(target, at_first)
        self.tries[target] += has_failed or self.visits[target] > 2 * _MOST_VISITS
        return None

    def _pointed_at(self, things: list[Instance]) -> list[Instance]:
        """Any will do if there is no point. If one shows there, a second beside it is not meant."""
        if not (point := self.subgoal.point):
            return things
        gaps = (it.gap_to(point) + _AS_NEAR for it in self.robot.instances.all if it.may_be(self.wanted))
        farthest = min([_BESIDE_THE_POINT, *gaps])
        return [it for it in things if it.gap_to(point) <= farthest]

    def _odds(self, also: Instance | None = None) -> Odds:
        """Of the things that may still be tried."""
        robot, subgoal = self.robot, self.subgoal
        avoided = robot.instances.doubles_of(subgoal.avoid_instances)
        allowed_tries = 1 + (self.standard < _RETRY_BELOW or bool(subgoal.use_instances))
        things = [
            it
            for it in dict.fromkeys([*robot.instances.all, *filter(None, [also])])
            if it.may_be(self.wanted)
            and (subgoal.is_present or sum(map(it.certainty, self.wanted)) >= _LONG_SHOT)
            and self.tries[it] < allowed_tries
            and it.id not in avoided
            and it.id in (subgoal.use_instances or [it.id])
        ]
        presence = Priors.shipped().presence(robot.instances.sure_classes())
        return weigh(self._pointed_at(things), subgoal.candidates, self.outlook.left, presence)

    def _will_do(self, thing: Instance, odds: float) -> bool:
        may_handle = self.verb == Verb.PICK_UP and thing.is_doubtful and not thing.was_handled
        may_handle &= self.robot.can_afford_guesses and self.robot.settings.check_in_hand
        return odds >= (min(self.standard, _WORTH_HANDLING) if may_handle else self.standard)

    def _is_still_best(self, target: Instance, at_first: float) -> bool:
        things = self._odds(target).things
        odds, best = things.get(target, 0.0), max(things.values(), default=0.0)
        if self._handier(target, things) or (best > odds + _CLEARLY_BETTER and best >= self.standard):
            return False
        return self._will_do(target, odds) or (not target.was_inspected and odds > at_first / 3)

    def _handier(self, target: Instance, things: dict[Instance, float]) -> Instance | None:
        """One that is as good, and can be acted on from here."""
        least = max(things.get(target, 0.0) - _AS_GOOD, self.standard)
        at_hand = [
            it for it in things if things[it] >= least and not self.visits[it] and is_at_hand(self.robot, it)
        ]
        return None if is_at_hand(self.robot, target) else max(at_hand, key=things.__getitem__, default=None)

    def _is_worth_a_look(self, thing: Instance, odds: Odds) -> bool:
        """Against searching on."""
        own = odds.things[thing]
        if not (thing.is_doubtful and own > _WORTH_A_LOOK) or (
            thing.was_inspected and not self._will_do(thing, own)
        ):
            return False
        # A phantom is forgotten when it is looked at, and may well appear again.
        times = np.count_nonzero(overlaps(np.reshape(self._turned_down, (-1, 2, 3)), thing.bounds)[1] > 0.2)
        rate = own / (self.robot.steps_to(thing) + _INSPECTING_STEPS)
        return bool(times < _MOST_VISITS and rate > self.outlook.rate * odds.unseen)

    def _cost(self, thing: Instance, odds: float) -> float:
        robot = self.robot
        affordance = SKILLS[self.verb][0] if robot.settings.interaction_affordance else None
        doubt = 1 - robot.map.belief(thing.box, max(self.wanted, key=thing.certainty), affordance)
        if robot.settings.targets == "map":
            return doubt
        return robot.steps_to(thing) + _DOUBT_COST * doubt + _MISTAKE_COST * (1 - odds)

    def _choose(self) -> Instance | None:
        odds = self._odds()
        if max(odds.things.values(), default=0.0) < self.standard:
            self.wanted |= odds.labels
            self.outlook = self.search.outlook()
            odds = self._odds()
        things, best = odds.things, max(odds.things.values(), default=0.0)
        least = best - _CLEARLY_BETTER if best >= self.standard else 0.0
        worthy = [
            it
            for it in things
            if things[it] >= self.standard or (things[it] >= least and self._is_worth_a_look(it, odds))
        ]
        target = min(worthy, key=lambda it: self._cost(it, things[it]), default=None)
        return target and (self._handier(target, things) or target)
