"""Puts a simulator where an agent would be, and in the states that tasks bring about."""

import math
from collections import Counter

import numpy as np

from disco_core.commands import Touch
from disco_core.geometry import Array, Pose
from disco_core.vocabulary import CLASSES
from disco_sim_bridge.alfred.rules import CAMERA_HEIGHT, PITCHES
from disco_sim_bridge.simulator import Object, Stage

_PITCH_ODDS = np.array([1, 2, 8, 5, 12, 56, 16]) / 100


def in_the_open(stage: Stage, *traits: str) -> list[Object]:
    """The things of the agent's classes that are neither held nor shut away, with any of the traits."""
    return [
        thing
        for index, thing in enumerate(stage.objects)
        if thing.category in CLASSES
        and (not traits or thing.traits.intersection(traits))
        and not (thing.is_gone or thing is stage.held or stage.is_shut_away(index))
    ]


def choose(things: list[Object], rng: np.random.Generator) -> Object | None:
    """Each class is as likely as another."""
    counts = Counter(thing.category for thing in things)
    odds = np.array([1 / counts[thing.category] for thing in things])
    return things[rng.choice(len(things), p=odds / odds.sum())] if things else None


def lattice_cell(places: Array, pose: Pose) -> tuple[int, int, int]:
    """The nearest of a floor's places, and the heading."""
    i, j = np.unravel_index(np.linalg.norm(places - pose[:2], axis=-1).argmin(), places.shape[:2])
    return int(i), int(j), pose.heading


def stand(stage: Stage, target: Object | None, rng: np.random.Generator) -> None:
    """Facing the target from nearby if it can, else anywhere."""
    places, is_free = stage.floor
    places, yaws = places[is_free], np.arange(4) * math.pi / 2
    odds = np.ones((len(places), 4))
    if target:
        offsets = target.centre[:2] - places
        distances = np.linalg.norm(offsets, axis=1, keepdims=True) + 1e-6
        ahead = offsets @ np.array([np.cos(yaws), np.sin(yaws)])
        odds = (ahead > 0.85 * distances) * np.exp(-1.6 * np.abs(distances - 0.9)) + 1e-9
        if target.encloses:
            odds *= (offsets @ target.rotation[:2, 0] < -0.6 * distances[:, 0])[:, None] + 0.05
    for _ in range(4):
        place, heading = divmod(rng.choice(odds.size, p=odds.ravel() / odds.sum()), 4)
        pitch = int(rng.choice(PITCHES, p=_PITCH_ODDS))
        if target and rng.random() < 0.8:
            level = math.degrees(math.atan2(CAMERA_HEIGHT - target.centre[2], distances[place, 0]))
            pitch = PITCHES[np.abs(np.array(PITCHES) - level - rng.normal(4, 12)).argmin()]
        pose = Pose(places[place, 0], places[place, 1], yaws[heading])
        if stage.has_room(pose, pitch):
            break
    stage.teleport(pose, pitch)


def meddle(stage: Stage, rng: np.random.Generator) -> Object | None:
    """Does one thing that a task might, and returns what is worth a look."""

    def do(verb: Touch, trait: str) -> Object | None:
        if thing := choose(in_the_open(stage, trait), rng):
            stage.apply(verb, stage.objects.index(thing))
        return thing

    for index, thing in enumerate(list(stage.objects)):
        if thing.encloses and thing.is_open:
            stage.apply(Touch.CLOSE, index)
    opened = do(Touch.OPEN, "door" if rng.random() < 0.7 else "slides") if rng.random() < 0.35 else None
    if held := stage.held:
        holder = opened or choose([it for it in in_the_open(stage, "receptacle") if not it.encloses], rng)
        if holder and stage.objects.index(holder) not in stage.contents(stage.objects.index(held)):
            stand(stage, holder, rng)
            if not stage.touch_problem(Touch.PUT, stage.objects.index(holder)):
                stage.apply(Touch.PUT, stage.objects.index(holder))
                return held
    elif rng.random() < 0.5:
        do(Touch.PICK_UP, "carrier" if rng.random() < 0.15 else "portable")
    if opened:
        return opened
    if rng.random() < 0.3:
        return do(Touch.SLICE, "sliceable")
    if rng.random() < 0.3:
        return do(Touch.TOGGLE_ON if rng.random() < 0.5 else Touch.TOGGLE_OFF, "switch")
    return None
