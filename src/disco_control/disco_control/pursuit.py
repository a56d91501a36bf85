"""One subgoal's target: chosen among the things remembered, or searched for, until one works."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from disco_control.containers import close_up
from disco_control.instance import Instance
from disco_control.robot import Behaviour, Robot
from disco_control.search import Search, searches
from disco_control.skills import SKILLS
from disco_core.commands import Command
from disco_core.geometry import CELL
from disco_core.tasks import Code, Subgoal, SubgoalResult
from disco_core.vocabulary import in_words

# The certainty that a target needs during each of the searches, and after them all. Acting on the wrong
# thing cannot be undone, so a doubtful one waits until the room has shown no better.
STANDARDS = (0.6, 0.45, 0.3, 0.15, 0.03)
_WORTH_A_LOOK = 0.5  # of the standard, for a thing not yet seen from nearby
_DOUBT_COST = 6.0  # steps added for a target that the map does not bear out at all
_UNCERTAINTY_COST = 30.0


class Pursuit:
    def __init__(self, robot: Robot, subgoal: Subgoal) -> None:
        self.robot, self.subgoal = robot, subgoal
        heaviest = max(candidate.weight for candidate in subgoal.candidates)
        self.labels = [candidate.label for candidate in subgoal.candidates if candidate.weight == heaviest]
        self.rivals = [c.label for c in subgoal.candidates if c.weight < heaviest and not c.known]
        self.tries: Counter[Instance] = Counter()
        self.standard = STANDARDS[0]

    def run(self) -> Behaviour[SubgoalResult]:
        for stage, search in enumerate((*searches(self.robot, set(self.labels)), None)):
            self.standard = STANDARDS[stage if search else -1]
            if result := (yield from self._try_all(search, allowed_tries=1 if search and stage < 2 else 2)):
                return result
        noun = " or ".join(map(in_words, self.labels))
        if self.tries:
            return SubgoalResult(Code.FAILED, f"found a {noun}, but it did not work from any place tried")
        return SubgoalResult(Code.NOT_FOUND, f"{noun} not found")

    def _try_all(self, search: Search | None, allowed_tries: int) -> Behaviour[SubgoalResult | None]:
        """Each target that there is or that the search turns up, until it is at its end."""
        searching: Iterator[Command] | None = None
        while True:
            if target := self._choose(self.labels, allowed_tries):
                before = self.robot.state
                if result := (yield from self._try(target)):
                    return result
                if self.robot.settings.coarse_control or self.robot.state != before:
                    searching = None
                    yield from close_up(self.robot)
                    continue
                self.tries[target] -= 1  # too far for fine control: wander on
            elif not self.tries and (rival := self._choose(self.rivals, 1, least=STANDARDS[0])):
                return SubgoalResult(Code.NEW_EVIDENCE, label=rival.label)
            if not search or (self.subgoal.use_instances and self.tries):
                return None
            searching, self.robot.phase = searching or search(), "search"
            if not (command := next(searching, None)):
                return None
            yield command

    def _try(self, target: Instance) -> Behaviour[SubgoalResult | None]:
        robot, (_, needs_full_hand, skill) = self.robot, SKILLS[self.subgoal.verb]
        robot.will_do = lambda it: it is not target or self._will_do(it, self.labels)
        was_inspected = target.was_inspected
        try:
            worked = yield from skill(robot, target)
        finally:
            robot.will_do = lambda _: True
        if worked:
            return SubgoalResult(Code.NONE, instance=target.id, label=max(self.labels, key=target.certainty))
        if needs_full_hand and not robot.held:
            return SubgoalResult(Code.FAILED, f"could not take it back from the {in_words(target.label)}")
        # One that was only turned down may be taken up again when the standard falls.
        if self._will_do(target, self.labels) or was_inspected == target.was_inspected:
            self.tries[target] += 1
        return None

    def _will_do(self, instance: Instance, labels: list[str], least: float = 0.0) -> bool:
        certainty = sum(map(instance.certainty, labels))
        return certainty >= max(least, self.standard * (1 if instance.was_inspected else _WORTH_A_LOOK))

    def _choose(self, labels: list[str], allowed_tries: int, least: float = 0.0) -> Instance | None:
        robot, subgoal = self.robot, self.subgoal
        affordance = SKILLS[subgoal.verb][0] if robot.settings.interaction_affordance else None
        allowed = [
            it
            for it in robot.instances.all
            if self._will_do(it, labels, least)
            and self.tries[it] < allowed_tries
            and it.id not in subgoal.avoid_instances
            and it.id in (subgoal.use_instances or [it.id])
        ]

        def cost(instance: Instance) -> float:
            doubt = 1 - robot.map.belief(instance.box, instance.label, affordance)
            if robot.settings.targets == "map":
                return doubt
            gap = np.abs(np.clip(robot.position, *instance.box[:, :2]) - robot.position).sum()
            shut_away = instance.inside not in (None, robot.instances.opened)
            uncertainty = 1 - sum(map(instance.certainty, labels))
            return float(gap / CELL + _DOUBT_COST * doubt + _UNCERTAINTY_COST * uncertainty + 6 * shut_away)

        return min(allowed, key=cost, default=None)
