"""What control knows, and the smallest things that it can do.

A behaviour is a generator that yields commands. By the time it resumes, `observe` has been called with
the result.
"""

import math
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from disco_control.changes import Change, change_to, changed_pixels
from disco_control.coverage import ACROSS, DOWNWARD, Coverage
from disco_control.fine.policy import Policy
from disco_control.instance import Anchor, Instance
from disco_control.instances import Instances
from disco_control.routes import AHEAD, HEADINGS, LEFT, RIGHT, Routes, State
from disco_control.terrain import Terrain
from disco_control.tracking import Tracker
from disco_core.commands import Command, Interact, Leg, Move, Tilt, Touch, Turn
from disco_core.geometry import Array, Vector, cell_of
from disco_core.map_view import MapView
from disco_core.records import BodyCapabilities, Observation, Outcome, PerceptionCapabilities
from disco_core.settings import Settings

_NO_WAY = 100.0  # steps to what no known route leads to
_OPENING_STEPS = 5
_ASKEW = 0.2  # radians
_SPARE_FAILURES = 6  # of ALFRED's ten

type Behaviour[T] = Generator[Command, None, T]


def _nearest(pitches: tuple[float, ...], pitch: float) -> int:
    return int(np.abs(np.array(pitches) - pitch).argmin())


class Aim(NamedTuple):
    target: Instance
    label: str  # the class that it is pursued as, which may not be its likeliest
    still_holds: Callable[[], bool]  # false once it proves wrong, or a better turns up


class Robot:
    latest: Observation
    state: State

    def __init__(
        self,
        body: BodyCapabilities,
        perception: PerceptionCapabilities,
        settings: Settings,
        seed: int,
        policy: Policy | None,
    ) -> None:
        self.body, self.perception, self.settings, self.policy = body, perception, settings, policy
        self.pitches = tuple(filter(perception.knows, body.pitches))  # it only passes through the others
        self.rng = np.random.default_rng(seed)
        self.map = MapView(perception.queries)
        self.terrain = Terrain(self.map, body.senses_depth)
        self.instances = Instances()
        self.coverage = Coverage()
        self.carried: Instance | None = None
        self.phase = ""
        self.failures = 0  # in the current task
        self.change = Change(0.0, 0.0)  # by the last interaction
        self.steps = 0
        self.on_touch: Callable[[Touch, Instance], None] = lambda *_: None  # is told of each that works
        self.aim: Aim | None = None
        self.survey_pitch = self.nearest_pitch(ACROSS if settings.far_sight else DOWNWARD)
        self.is_first_attempt = False  # of the interaction under way, after a final approach
        self.bound_for: tuple[str, State | None] = "", None  # in which phase, and where; for viewers
        self.hints: tuple[Vector, ...] = ()  # the subgoal's
        self.was_leg_barred = False
        self.has_earlier_map = False  # one that shows things which control has not seen for itself
        self._tracker = Tracker(self.instances)
        self._routes: Routes | None = None
        self._touching: tuple[Touch, Instance] | None = None
        self._failed_tilts: set[tuple[State, int, int, str]] = set()

    def observe(self, observation: Observation) -> None:
        is_put = self._touching and self._touching[0] == Touch.PUT
        before = self.latest if is_put else None
        self.latest, self._routes = observation, None
        self.steps += 1
        self.failures += observation.frame.body.outcome == Outcome.FAILED
        pose = observation.frame.base.pose
        i, j = cell_of(np.array(pose[:2])).tolist()
        self.state = State(i, j, pose.heading)
        if self._touching and self.worked:
            self._remember(*self._touching)  # first, since this frame already shows the change
        if observation.frame.body.outcome != Outcome.NO_ACTION:  # a robot also sends frames unasked
            self._touching = None
        self.map.update(observation.window)
        self.terrain.visited(self.state)
        if self.can_see:
            self.coverage.fit(observation.frame.intrinsics)
            if not self.is_askew:
                self.coverage.looked(self.state, self.pitch)
            if self.settings.far_sight:
                self.terrain.survey.add(observation)
        self._tracker.observe(observation, before if self.worked else None)

    @property
    def position(self) -> Array:
        return np.array(self.latest.frame.base.translation[:2])

    @property
    def is_askew(self) -> bool:
        """Whether it faces between two headings."""
        return abs(self.latest.frame.base.pose.turn_to(self.state.pose.yaw)) > _ASKEW

    @property
    def pitch(self) -> float:
        return self.latest.frame.body.pitch

    @property
    def tilt(self) -> int:
        """Which of `pitches` it is at."""
        return _nearest(self.pitches, self.pitch)

    @property
    def can_see(self) -> bool:
        return self.perception.knows(self.pitch)

    @property
    def held(self) -> str:
        return self.latest.frame.body.held

    @property
    def worked(self) -> bool:
        return self.latest.frame.body.outcome == Outcome.SUCCEEDED

    @property
    def routes(self) -> Routes:
        if self._routes is None:
            self._routes = self.terrain.routes(self.state, bool(self.held), self.instances.is_fallible)
        return self._routes

    @property
    def can_afford_guesses(self) -> bool:
        """Whether it may still open or pick up a thing only to have a look."""
        return self.failures < _SPARE_FAILURES

    def nearest_pitch(self, pitch: float) -> float:
        """Of those at which it can see."""
        return self.pitches[_nearest(self.pitches, pitch)]

    def steps_to(self, thing: Instance) -> float:
        """A guess, to within a few."""
        steps = min(float(self.routes.costs_near[self.routes.cells_of(thing.points)].min()), _NO_WAY)
        return steps + 2 * (thing not in self.instances.in_view) + _OPENING_STEPS * thing.is_shut_away

    def label_of(self, thing: Instance) -> str:
        return self.aim.label if self.aim and self.aim.target is thing else thing.label

    def will_do(self, thing: Instance) -> bool:
        return not (self.aim and self.aim.target is thing) or self.aim.still_holds()

    def tilt_to(self, pitch: float) -> Behaviour[bool]:
        """To the nearest pitch at which it can see."""
        pitches = self.body.pitches
        wanted = pitches.index(self.nearest_pitch(pitch))
        while (now := _nearest(pitches, self.pitch)) != wanted:
            beside = wanted if self.body.legs else now + (1 if wanted > now else -1)
            if (self.state, now, beside, self.held) in self._failed_tilts:
                return False
            yield Tilt(float(pitches[beside] - pitches[now]))
            if not self.worked:
                self._failed_tilts.add((self.state, now, beside, self.held))
        return True

    def make(self, motion: int) -> Behaviour[None]:
        before, after = self.state, self.state.after(motion)
        if motion != AHEAD and self.body.legs:
            yield from self.face(after.pose.yaw)
        elif motion != AHEAD:
            yield Turn(self.body.turn_step * (1 if motion == LEFT else -1))
        else:
            x, y, yaw = after.pose
            yield Leg(((x, y, 0.0),), yaw) if self.body.legs else Move(self.body.move_step)
        if not self.worked:
            self.terrain.failed(before, motion, bool(self.held))
            self._routes = None

    def face(self, yaw: float) -> Behaviour[bool]:
        """A body that turns by right angles takes the nearest heading."""
        if self.body.legs:  # from its true yaw, so that errors do not add up
            yield Turn(self.latest.frame.base.pose.turn_to(yaw))
            return self.worked
        while quarters := round(self.state.pose.turn_to(yaw) / (math.pi / 2)):
            yield from self.make(LEFT if quarters > 0 else RIGHT)
            if not self.worked:
                return False
        return True

    def begin_task(self) -> Behaviour[None]:
        self.failures = 0
        if self.body.senses_depth:  # in a real home, things and the robot get moved between tasks
            self.coverage, self.terrain = Coverage(), Terrain(self.map, True, self.terrain.survey)
            self._failed_tilts.clear()
            yield Turn(0.0)

    def avoid(self, state: State) -> None:
        self.terrain.avoid(state)
        self._routes = None

    def touch(self, verb: Touch, target: Instance) -> Behaviour[bool]:
        """The target must be in view."""
        sighting, target.label = self.instances.in_view[target], self.label_of(target)
        held_after = {Touch.PICK_UP: target.label, Touch.PUT: ""}.get(verb, self.held)
        x, y, z = sighting.points[
            np.linalg.norm(sighting.points - sighting.box.mean(axis=0), axis=1).argmin()
        ].tolist()
        self._touching, before = (verb, target), self.latest
        try:
            yield Interact(verb, target.label, (x, y, z), sighting.mask, held_after)
        finally:
            self._touching = None
        changed = changed_pixels(before, self.latest)
        self.change = change_to(sighting.mask, changed)
        if self.worked and self.instances.is_fallible:
            self.instances.reshaped(target, verb, sighting, changed)
        return self.worked

    def _remember(self, verb: Touch, target: Instance) -> None:
        self.on_touch(verb, target)
        anchor = target.anchor
        if not (anchor and (anchor.state, anchor.pitch) == (self.state, self.pitch)):
            anchor = Anchor(self.state, self.pitch, self.latest.frame.camera)
        anchor.sightings[target.is_open] = self.instances.in_view[target]
        target.anchor = anchor
        target.is_proven |= verb != Touch.PUT  # which would work on any furniture
        match verb:
            case Touch.PICK_UP:
                self.instances.taken(target)
                self.carried = target
            case Touch.SLICE:
                self.instances.sliced(target)
            case Touch.PUT if self.carried:
                self.instances.put_down(self.carried, target)
                self.carried.anchor, self.carried = replace(anchor, sightings={}), None
            case Touch.TOGGLE_ON | Touch.TOGGLE_OFF:
                target.is_on = verb == Touch.TOGGLE_ON
            case Touch.CLOSE:
                self.instances.shut()
            case Touch.OPEN:
                self.instances.hold_open(target, HEADINGS[self.state.heading])
                self.instances.searched(target)
                self.terrain.door_opened()
