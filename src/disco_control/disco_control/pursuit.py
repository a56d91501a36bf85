"""One subgoal's target: chosen among the things remembered, or searched for, until one works."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from disco_control.containers import close_up
from disco_control.instance import Instance
from disco_control.robot import Behaviour, Robot
from disco_control.search import SEARCHES, SURE
from disco_control.skills import SKILLS
from disco_core.commands import Command
from disco_core.geometry import CELL
from disco_core.tasks import Code, Subgoal, SubgoalResult, Verb
from disco_core.vocabulary import in_words

_LAST_RESORT = 0.03  # the certainty that will do when the search has ended
_RETRY_BELOW = 0.5  # the standard at which a target that has failed gets another try
_CLEARLY_BETTER = 0.3  # of certainty, for which one target is left for another
_WORTH_A_LOOK = 0.5  # of the standard, for a thing not yet looked at closely
_WORTH_HANDLING = 0.8  # of the standard: the hand gives the best look of all, and a thing can be put back
_MOST_VISITS = 3  # to a thing that looks right from afar and wrong from nearby
_DOUBT_COST = 6.0  # steps added for a target that the map does not bear out at all
_UNCERTAINTY_COST = 30.0


class Pursuit:
    def __init__(self, robot: Robot, subgoal: Subgoal) -> None:
        self.robot, self.subgoal = robot, subgoal
        heaviest = max(candidate.weight for candidate in subgoal.candidates)
        self.labels = [candidate.label for candidate in subgoal.candidates if candidate.weight == heaviest]
        self.rivals = [c.label for c in subgoal.candidates if c.weight < heaviest and not c.known]
        self.tries: Counter[Instance] = Counter()
        self.visits: Counter[Instance] = Counter()
        self.search = SEARCHES[robot.settings.search](robot, set(self.labels))
        self.is_searching = True

    @property
    def standard(self) -> float:
        return self.search.standard if self.is_searching else _LAST_RESORT

    def run(self) -> Behaviour[SubgoalResult]:
        for self.is_searching in (True, False):
            if result := (yield from self._try_all()):
                return result
        noun = " or ".join(map(in_words, self.labels))
        if self.tries:
            return SubgoalResult(Code.FAILED, f"found a {noun}, but it did not work from any place tried")
        return SubgoalResult(Code.NOT_FOUND, f"{noun} not found")

    def _try_all(self) -> Behaviour[SubgoalResult | None]:
        """Each target that there is or that the search turns up, until it is at its end."""
        searching: Iterator[Command] | None = None
        while True:
            if target := self._choose(self.labels, 1 + (self.standard < _RETRY_BELOW)):
                before = self.robot.state
                if result := (yield from self._try(target)):
                    return result
                if self.robot.settings.coarse_control or self.robot.state != before:
                    searching = None
                    yield from close_up(self.robot)
                    continue
                self.tries[target] -= 1  # too far for fine control: wander on
            elif not self.tries and (rival := self._choose(self.rivals, 1, least=SURE)):
                return SubgoalResult(Code.NEW_EVIDENCE, label=rival.label)
            if not self.is_searching or (self.subgoal.use_instances and self.tries):
                return None
            searching, self.robot.phase = searching or self.search.run(), "search"
            if not (command := next(searching, None)):
                return None
            yield command

    def _try(self, target: Instance) -> Behaviour[SubgoalResult | None]:
        robot, (_, needs_full_hand, skill) = self.robot, SKILLS[self.subgoal.verb]
        robot.will_do = lambda it: it is not target or self._is_still_best(it)
        failures, target.wanted_as = robot.failures, max(self.labels, key=target.certainty)
        try:
            worked = yield from skill(robot, target)
        finally:
            robot.will_do, target.wanted_as = lambda _: True, ""
        if worked:
            target.is_proven |= len(self.labels) == 1 and self.subgoal.verb == Verb.PUT
            return SubgoalResult(Code.NONE, instance=target.id, label=max(self.labels, key=target.certainty))
        if needs_full_hand and not robot.held:
            return SubgoalResult(Code.FAILED, f"could not take it back from the {in_words(target.label)}")
        # One that was only turned down may be taken up again when the standard falls.
        self.visits[target] += 1
        if self._is_still_best(target) or robot.failures > failures or self.visits[target] > _MOST_VISITS:
            self.tries[target] += 1
        return None

    def _is_still_best(self, target: Instance) -> bool:
        least = sum(map(target.certainty, self.labels)) + _CLEARLY_BETTER
        return self._will_do(target, self.labels) and (least > 1 or not self._allowed(self.labels, 1, least))

    def _allowed(self, labels: list[str], allowed_tries: int, least: float) -> list[Instance]:
        """Only those with nothing clearly better beside them."""
        avoided = self.robot.instances.doubles_of(self.subgoal.avoid_instances)
        allowed = {
            it: sum(map(it.certainty, labels))
            for it in self.robot.instances.all
            if self._will_do(it, labels, least)
            and self.tries[it] < allowed_tries
            and it.id not in avoided
            and it.id in (self.subgoal.use_instances or [it.id])
        }
        return [it for it in allowed if allowed[it] + _CLEARLY_BETTER > max(allowed.values())]

    def _will_do(self, instance: Instance, labels: list[str], least: float = 0.0) -> bool:
        certainty = sum(map(instance.certainty, labels))
        share = 1.0 if instance.was_inspected else _WORTH_A_LOOK
        if self.subgoal.verb == Verb.PICK_UP and not instance.was_handled:
            share = min(share, _WORTH_HANDLING)
        return certainty >= max(least, self.standard * share)

    def _choose(self, labels: list[str], allowed_tries: int, least: float = 0.0) -> Instance | None:
        robot, subgoal = self.robot, self.subgoal
        affordance = SKILLS[subgoal.verb][0] if robot.settings.interaction_affordance else None

        def cost(instance: Instance) -> float:
            doubt = 1 - robot.map.belief(instance.box, instance.label, affordance)
            if robot.settings.targets == "map":
                return doubt
            gap = np.abs(np.clip(robot.position, *instance.box[:, :2]) - robot.position).sum()
            uncertainty = 1 - sum(map(instance.certainty, labels))
            steps = gap / CELL + _DOUBT_COST * doubt + _UNCERTAINTY_COST * uncertainty
            return float(steps + 6 * instance.is_shut_away)

        return min(self._allowed(labels, allowed_tries, least), key=cost, default=None)
