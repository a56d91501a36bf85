"""The plan for directions: for each, a panorama, a predicted goal, and then one subgoal."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from disco_core.errors import BadInput
from disco_core.geometry import Array, Pose, Vector
from disco_core.intents import PredictedGoal
from disco_core.records import BodyCapabilities, Detections, Frame
from disco_core.tasks import Candidate, Chore, Code, Subgoal, SubgoalResult, TaskRequest, Verb
from disco_core.vocabulary import in_words
from disco_task.goals.panorama import FLOOR_PLACES, Panorama, headings
from disco_task.goals.reading import (
    check_direction,
    classes_meant,
    classes_missing,
    directions_in,
    needs_a_load,
    stated_verb,
    turn_in,
)
from disco_task.language import MAX_STEP_SENTENCES, Refusal, check_sentences
from disco_task.scripts import Running, Script

if TYPE_CHECKING:
    from disco_task.goals.predictor import Prediction, Predictor

_ARRIVED = 0.75  # metres from a predicted place, which may lie inside the furniture
_LEAST_SHARE = 0.01  # of the odds, for a thing to be taken as meant
_EXAMPLE = 'try one like "walk to the left end of the counter"'
_SHOWN = 0.2  # of the best cell's odds


View = tuple[Frame, Detections, Array]  # with its depth


@cache
def load_predictor(file: str = "") -> "Predictor":
    from disco_task.goals.predictor import Predictor  # torch takes seconds to import, and tasks need none

    return Predictor.load(file)


def thing_meant(prediction: "Prediction", panorama: Panorama, labels: set[str]) -> int | None:
    """The likeliest of the panorama's things that is of one of those classes."""
    shares = prediction.shares(panorama) * [it.detection.label in labels for it in panorama.things]
    return int(shares.argmax()) if shares.max(initial=0) >= _LEAST_SHARE else None


def _on_the_map(prediction: "Prediction", panorama: Panorama) -> tuple[Vector, ...]:
    places = FLOOR_PLACES if prediction.verb == Verb.GO_TO else panorama.points[..., :2]
    rows = panorama.pooled(places, prediction.odds, _SHOWN)
    return tuple((x, y, odds / rows[:, 2].max().item()) for x, y, odds in rows.tolist())


def _to_find(labels: set[str]) -> Subgoal:
    """For a goal that is out of sight."""
    return Subgoal(Verb.GO_TO, tuple(map(Candidate, sorted(labels))))


def _to_place(prediction: "Prediction", panorama: Panorama) -> Subgoal:
    if not prediction.is_in_sight:
        return _to_find(set())
    place = prediction.place
    x, y, _ = panorama.in_map(np.array([*place[:2], 0])).tolist()
    return Subgoal(Verb.GO_TO, point=(x, y, 0.0), facing=panorama.pose.turned(place.yaw).yaw)


def _to_thing(prediction: "Prediction", panorama: Panorama, labels: set[str]) -> Subgoal:
    if (index := thing_meant(prediction, panorama, labels)) is None:
        return _to_find(labels)
    x, y, z = panorama.in_map(np.median(panorama.points[panorama.owners == index + 1], axis=0)).tolist()
    return Subgoal(prediction.verb, (Candidate(panorama.things[index].detection.label),), (x, y, z))


def _in_words(subgoal: Subgoal, pose: Pose) -> str:
    if not subgoal.point:
        wanted = " or ".join(in_words(it.label) for it in subgoal.candidates)
        return f"not in sight, so it will look for the {wanted}"
    ahead, left = (np.array(subgoal.point)[:2] - pose[:2]) @ pose.matrix[:2, :2]
    what = f"the {in_words(subgoal.candidates[0].label)}" if subgoal.candidates else "the floor"
    along, aside = "ahead" if ahead > 0 else "behind", "left" if left > 0 else "right"
    return f"{what} {abs(ahead):.1f} m {along} and {abs(left):.1f} m to the {aside}"


class Following(Script):
    """Raises BadInput for what it cannot follow. `latest` gives the view after the last subgoal."""

    def __init__(
        self, request: TaskRequest, predictor: "Predictor", body: BodyCapabilities, latest: Callable[[], View]
    ) -> None:
        check_sentences(request.sentence, request.step_sentences)
        super().__init__(request.step_sentences or directions_in(request.sentence))
        if not 0 < len(self.subgoals) <= MAX_STEP_SENTENCES:
            raise BadInput(f"give from 1 to {MAX_STEP_SENTENCES} directions; {_EXAMPLE}")
        self._predictor, self._body, self._latest = predictor, body, latest
        self._may_guess = request.best_guess
        self._verbs = list(map(self._verb_of, self.subgoals))
        self.predicted: PredictedGoal | None = None  # by the last call of `next`
        self.goal_in_words = ""

    @property
    def _pose(self) -> Pose:
        return self._latest()[0].base.pose

    def _verb_of(self, sentence: str) -> Verb:
        text = self._predictor.tidy(sentence)
        verb = stated_verb(text) or self._predictor.verb_of(sentence)
        try:
            if not self._may_guess and turn_in(text) is None:
                check_direction(text, verb, self._predictor.vocabulary)
            if verb != Verb.GO_TO and not self._body.has_arm:
                raise Refusal("it needs an arm, and nothing serves the `manipulate` action")
        except Refusal as reason:
            raise BadInput(f"cannot follow {sentence!r}: {reason}; {_EXAMPLE}") from None
        return verb

    def _run(self) -> Running:
        for sentence, verb in zip(self.subgoals, self._verbs, strict=True):
            if (turn := turn_in(self._predictor.tidy(sentence))) is not None:
                outcome = yield Subgoal(Chore.LOOK, facing=self._pose.yaw + turn)
            else:
                outcome = yield from self._follow(sentence, verb)
            if outcome.code:
                return replace(outcome, message=f'could not follow "{sentence}": {outcome.message}')
            self.current += 1
        return outcome

    def _follow(self, sentence: str, verb: Verb, may_search: bool = True) -> Running:
        text = self._predictor.tidy(sentence)
        if verb == Verb.GO_TO and needs_a_load(text) and not (self._may_guess or self._latest()[0].body.held):
            return SubgoalResult(Code.REFUSED, "the hand is empty; first say what to pick up")
        panorama = Panorama(self._pose)
        panorama.add(*self._latest())
        for yaw in headings(panorama.pose.yaw, self._body.legs):
            outcome = yield Subgoal(Chore.LOOK, facing=yaw)
            if outcome.code == Code.FAILED:  # what is held is in the way, so the views so far must do
                break
            if outcome.code:
                return outcome
            panorama.add(*self._latest())
        prediction = self._predictor.predict(panorama, sentence, verb)
        if verb != Verb.GO_TO:
            subgoal = _to_thing(prediction, panorama, classes_meant(text, verb))
        elif not self._may_guess and (
            missing := classes_missing(text, {it.detection.label for it in panorama.things})
        ):
            subgoal = _to_find(missing)
        else:
            subgoal = _to_place(prediction, panorama)
        shown = panorama.picture, prediction.odds, prediction.out_of_sight, _on_the_map(prediction, panorama)
        self.predicted = PredictedGoal(self._latest()[0].stamp, sentence, *shown, subgoal.point)
        if not (subgoal.point or (subgoal.candidates and may_search)):
            return SubgoalResult(Code.NOT_FOUND, "its goal is not in sight from here")
        self.goal_in_words = _in_words(subgoal, self._pose)
        outcome = yield subgoal
        self.predicted = None
        if not subgoal.point:
            return outcome if outcome.code else (yield from self._follow(sentence, verb, may_search=False))
        is_near = verb == Verb.GO_TO and math.dist(self._pose[:2], subgoal.point[:2]) < _ARRIVED
        return SubgoalResult(Code.NONE) if is_near and outcome.code == Code.FAILED else outcome
