"""Carries out subgoals. It does no I/O: a node or a plain loop observes for it and acts for it."""

from collections import Counter
from dataclasses import replace

import numpy as np

from disco_control.approach import travel
from disco_control.containers import close_up
from disco_control.instances import Instance
from disco_control.robot import Behaviour, Robot
from disco_control.search import look_around, search
from disco_control.skills import SKILLS
from disco_control.stances import Choices
from disco_core.commands import Command
from disco_core.geometry import CELL, Vector
from disco_core.records import BodyCapabilities, Observation, PerceptionCapabilities
from disco_core.settings import Settings
from disco_core.tasks import Code, Subgoal, SubgoalResult, Verb
from disco_core.vocabulary import in_words

ROUNDS = 2  # how often one instance is tried
_DOUBT_COST = 6.0  # steps added for a target that the map does not bear out at all


class Controller:
    def __init__(
        self, body: BodyCapabilities, perception: PerceptionCapabilities, settings: Settings, seed: int
    ) -> None:
        self.robot = Robot(body, perception, settings, seed)
        self.steps = 0  # in the current subgoal
        self._has_looked_around = False
        self._behaviour: Behaviour[SubgoalResult]

    def observe(self, observation: Observation) -> None:
        self.robot.observe(observation)

    def start(self, subgoal: Subgoal) -> None:
        self.steps, self._behaviour = 0, self._pursue(subgoal)

    def next(self) -> Command | SubgoalResult:
        """Call it after `start`, and then after observing the result of each command."""
        try:
            command = next(self._behaviour)
        except StopIteration as stop:
            return self._stamped(stop.value)
        self.steps += 1
        return command

    def interrupt(self, code: Code, message: str) -> SubgoalResult:
        """Ends the subgoal. Its last command was not carried out."""
        self._behaviour.close()
        self.steps -= 1
        return self._stamped(SubgoalResult(code, message))

    def _stamped(self, result: SubgoalResult) -> SubgoalResult:
        return replace(result, steps=self.steps, map_stamp=self.robot.latest.window.stamp)

    def _refusal(self, subgoal: Subgoal) -> str:
        _, needs_full_hand, _ = SKILLS[subgoal.verb]
        if subgoal.point:
            return "" if subgoal.verb == Verb.GO_TO else "only go_to takes a point"
        if not any(candidate.label in self.robot.perception.labels for candidate in subgoal.candidates):
            return "perception can see none of its candidates"
        if needs_full_hand is not None and needs_full_hand != bool(self.robot.held):
            return (
                "the hand is empty"
                if needs_full_hand
                else f"the hand already holds a {in_words(self.robot.held)}"
            )
        return ""

    def _pursue(self, subgoal: Subgoal) -> Behaviour[SubgoalResult]:
        robot = self.robot
        if refusal := self._refusal(subgoal):
            return SubgoalResult(Code.REFUSED, refusal)
        if not self._has_looked_around:
            robot.phase = "look around"
            yield from look_around(robot)
            self._has_looked_around = True
        result = yield from (
            self._go_to_point(subgoal.point) if subgoal.point else self._find_and_act(subgoal)
        )
        if not self._is_needed_open(subgoal, result):
            yield from close_up(robot)
        return result

    def _is_needed_open(self, subgoal: Subgoal, result: SubgoalResult) -> bool:
        """Whether the next thing to fetch is in the open container, as a carrier just filled may be."""
        instances = self.robot.instances
        is_inside = any(it.inside is instances.opened for it in instances.of(*subgoal.needed_later[:1]))
        return result.code == Code.NONE and subgoal.verb == Verb.PUT and is_inside

    def _go_to_point(self, point: Vector) -> Behaviour[SubgoalResult]:
        def there() -> Choices:
            gaps = np.linalg.norm(self.robot.routes.places - point[:2], axis=-1, keepdims=True)
            return Choices(
                np.repeat(20 * gaps / CELL, 4, axis=-1), np.full((*gaps.shape[:2], 4), self.robot.pitch)
            )

        self.robot.phase = "coarse"
        yield from travel(self.robot, there)
        gap = float(np.linalg.norm(self.robot.position - point[:2]))
        return (
            SubgoalResult(Code.NONE)
            if gap <= CELL
            else SubgoalResult(Code.FAILED, f"got no nearer than {gap:.2f} m")
        )

    def _find_and_act(self, subgoal: Subgoal) -> Behaviour[SubgoalResult]:
        robot, (_, needs_full_hand, skill) = self.robot, SKILLS[subgoal.verb]
        heaviest = max(candidate.weight for candidate in subgoal.candidates)
        labels = [candidate.label for candidate in subgoal.candidates if candidate.weight == heaviest]
        rivals = [c.label for c in subgoal.candidates if c.weight < heaviest and not c.known]
        tries: Counter[Instance] = Counter()
        searching = None
        for rounds in range(1, ROUNDS + 1):
            while True:
                if target := self._choose(subgoal, labels, [it for it in tries if tries[it] >= rounds]):
                    tries[target] += 1
                    before = robot.state
                    if (yield from skill(robot, target)):
                        return SubgoalResult(Code.NONE, instance=target.id, label=target.label)
                    if needs_full_hand and not robot.held:
                        return SubgoalResult(
                            Code.FAILED, f"could not take it back from the {in_words(target.label)}"
                        )
                    if not robot.settings.coarse_control and robot.state == before:
                        tries[target] -= 1  # too far for fine control: wander on
                    else:
                        searching = None
                        yield from close_up(robot)
                        continue
                elif not tries and (rival := self._choose(subgoal, rivals, [])):
                    return SubgoalResult(Code.NEW_EVIDENCE, label=rival.label)
                if rounds > 1 or (subgoal.use_instances and tries):
                    break
                searching = searching or search(robot, set(labels))
                robot.phase = "search"
                if not (command := next(searching, None)):
                    break
                yield command
        noun = " or ".join(map(in_words, labels))
        if tries:
            return SubgoalResult(Code.FAILED, f"found a {noun}, but it did not work from any place tried")
        return SubgoalResult(Code.NOT_FOUND, f"{noun} not found")

    def _choose(self, subgoal: Subgoal, labels: list[str], spent: list[Instance]) -> Instance | None:
        robot = self.robot
        affordance = SKILLS[subgoal.verb][0] if robot.settings.interaction_affordance else None
        allowed = [
            it
            for it in robot.instances.of(*labels)
            if it not in spent
            and it.id not in subgoal.avoid_instances
            and it.id in (subgoal.use_instances or [it.id])
        ]

        def cost(instance: Instance) -> float:
            doubt = 1 - robot.map.belief(instance.box, instance.label, affordance)
            if robot.settings.targets == "map":
                return doubt
            gap = np.abs(np.clip(robot.position, *instance.box[:, :2]) - robot.position).sum()
            shut_away = instance.inside not in (None, robot.instances.opened)
            return float(gap / CELL + _DOUBT_COST * doubt + 6 * shut_away)

        return min(allowed, key=cost, default=None)
