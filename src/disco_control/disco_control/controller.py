"""Carries out subgoals. It does no I/O: a node or a plain loop observes for it and acts for it."""

from dataclasses import replace
from functools import partial

from disco_control.containers import close_up
from disco_control.exploration import Explorer
from disco_control.fine.policy import Policy
from disco_control.generator.policy import ActionGenerator
from disco_control.instance import Instance
from disco_control.intent import intent_of
from disco_control.places import go_to_point, look
from disco_control.pursuit import Pursuit
from disco_control.robot import Behaviour, Robot
from disco_control.search import first_pitch, look_around
from disco_control.skills import SKILLS, put_back
from disco_core.commands import Command
from disco_core.intents import Intent
from disco_core.records import ROBOT, BodyCapabilities, Observation, PerceptionCapabilities
from disco_core.settings import Settings
from disco_core.tasks import Chore, Code, Subgoal, SubgoalResult, Verb
from disco_core.vocabulary import in_words, with_article


class Controller:
    def __init__(
        self,
        body: BodyCapabilities,
        perception: PerceptionCapabilities,
        settings: Settings,
        seed: int,
        policy: Policy | None,
        generator: ActionGenerator | None = None,
    ) -> None:
        """With a generator, that and not the map takes it to a point."""
        self._new_robot = partial(Robot, perception=perception, settings=settings, seed=seed, policy=policy)
        self.robot, self._generator = self._new_robot(body), generator
        self._explorer = Explorer(self.robot)
        self.steps = 0  # in the current subgoal
        self._has_looked_around = self._is_map_replaced = False
        self._generation = self._last_forgotten = 0  # of the map, and of the instances' ids
        self._subgoal: Subgoal
        self._behaviour: Behaviour[SubgoalResult]

    def observe(self, observation: Observation) -> None:
        if observation.window.generation != self._generation:
            self._generation = observation.window.generation
            self._forget()
        self.robot.observe(observation)

    def _forget(self) -> None:
        """All but what is in the hand, since it was placed in a map that has been replaced."""
        old, self.robot = self.robot, self._new_robot(self.robot.body)
        self.robot.carried, self.robot.has_earlier_map = old.carried, True
        self.robot.instances.count = self._last_forgotten = old.instances.count
        self._explorer, self._has_looked_around, self._is_map_replaced = Explorer(self.robot), False, True

    def start(self, subgoal: Subgoal) -> None:
        self.robot.bound_for = "", None
        self.steps, self._subgoal, self._behaviour = 0, subgoal, self._pursue(subgoal)

    def next(self) -> Command | SubgoalResult:
        """Call it after `start`, and then after observing the result of each command."""
        if self._is_map_replaced:
            self._is_map_replaced, self._behaviour = False, self._pursue(self._subgoal)
            if self.steps > self._subgoal.begins_task:  # a task's first look may bring the news
                return self._stamped(SubgoalResult(Code.STOPPED, "the map was loaded or reset"))
        try:
            command = next(self._behaviour)
        except StopIteration as stop:
            return self._stamped(stop.value)
        self.steps += 1
        if 0 < self._subgoal.max_steps < self.steps:
            return self.interrupt(Code.STOPPED, "its steps are used up")
        return command

    def intent(self, command: Command) -> Intent:
        """Behind the command that `next` has just given."""
        return intent_of(self.robot, self._subgoal, command)

    def interrupt(self, code: Code, message: str) -> SubgoalResult:
        """Ends the subgoal. Its last command was not carried out."""
        self._behaviour.close()
        self.steps -= 1
        return self._stamped(SubgoalResult(code, message))

    def _stamped(self, result: SubgoalResult) -> SubgoalResult:
        news = self._explorer.news() if self._subgoal.verb == Chore.EXPLORE else ()
        return replace(result, steps=self.steps, map_stamp=self.robot.latest.window.stamp, discoveries=news)

    def _refusal(self, subgoal: Subgoal) -> str:
        if subgoal.verb == Chore.EXPLORE:
            return "a real arm is not tried on things unasked" * (self.robot.body.body == ROBOT)
        if subgoal.verb == Chore.LOOK:
            return "look takes a heading" * (subgoal.facing is None)
        _, needs_full_hand, _ = SKILLS[subgoal.verb]
        if subgoal.point and not subgoal.candidates:
            return "only go_to takes a point with no candidates" * (subgoal.verb != Verb.GO_TO)
        if subgoal.verb != Verb.GO_TO and not self.robot.body.has_arm:
            return "the robot has no arm"
        is_visible = any(candidate.label in self.robot.perception.labels for candidate in subgoal.candidates)
        if not is_visible and (subgoal.candidates or subgoal.verb != Verb.PUT):
            return "perception can see none of its candidates"
        if needs_full_hand is not None and needs_full_hand != bool(self.robot.held):
            return (
                "the hand is empty"
                if needs_full_hand
                else f"the hand already holds {with_article(in_words(self.robot.held))}"
            )
        return ""

    def _already_held(self, subgoal: Subgoal) -> Instance | None:
        carried = self.robot.carried
        is_wanted = any(candidate.label == self.robot.held for candidate in subgoal.candidates)
        is_allowed = carried and carried.id not in subgoal.avoid_instances
        return carried if subgoal.verb == Verb.PICK_UP and is_wanted and is_allowed else None

    def _pursue(self, subgoal: Subgoal) -> Behaviour[SubgoalResult]:
        robot, remembered = self.robot, [it for it in subgoal.use_instances if it > self._last_forgotten]
        subgoal, robot.hints = replace(subgoal, use_instances=tuple(remembered)), subgoal.hints
        carried = self._already_held(subgoal)
        if not carried and (refusal := self._refusal(subgoal)):
            return SubgoalResult(Code.REFUSED, refusal)
        if subgoal.begins_task:
            yield from robot.begin_task()
        if carried:
            return SubgoalResult(Code.NONE, instance=carried.id, label=robot.held)
        if subgoal.verb == Chore.LOOK and subgoal.facing is not None:
            self._has_looked_around = True  # whoever asks for one look asks for those that it needs
            return (yield from look(robot, subgoal.facing, subgoal.needed_later))
        if not self._has_looked_around:
            robot.phase = "look around"
            yield from look_around(
                robot, first_pitch(robot, [*(it.label for it in subgoal.candidates), *subgoal.needed_later])
            )
            self._has_looked_around = True
        if subgoal.verb == Chore.EXPLORE:
            return (yield from self._explorer.try_next())
        if subgoal.point and not subgoal.candidates:
            result = yield from go_to_point(robot, subgoal.point, subgoal.facing, self._generator)
        else:
            result = yield from (Pursuit(robot, subgoal).run() if subgoal.candidates else self._put_back())
        if not self._is_needed_open(subgoal, result):
            yield from close_up(robot)
        return result

    def _is_needed_open(self, subgoal: Subgoal, result: SubgoalResult) -> bool:
        """Whether the next subgoal is about the open container, or a thing in it such as a filled carrier."""
        instances = self.robot.instances
        following = instances.of(*subgoal.needed_later[:1])
        return result.code == Code.NONE and any(instances.opened in (it, it.inside) for it in following)

    def _put_back(self) -> Behaviour[SubgoalResult]:
        if self.robot.carried and (yield from put_back(self.robot, self.robot.carried)):
            return SubgoalResult(Code.NONE)
        return SubgoalResult(Code.FAILED, "it would not go where it was found")
