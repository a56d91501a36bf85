"""Labelled frames for perception, taken where an agent would be and in the states that it brings about."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from disco_core.commands import Touch
from disco_core.geometry import Array, Pose
from disco_core.vocabulary import AFFORDANCES, CLASSES, Affordance
from disco_sim_bridge.alfred.dataset import Alfred
from disco_sim_bridge.alfred.rules import CAMERA_HEIGHT, PITCHES
from disco_sim_bridge.embedded.hand import held_collides
from disco_sim_bridge.embedded.home import build_home
from disco_sim_bridge.embedded.home_file import SHIPPED, load_home
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_sim_bridge.embedded.solids import Form
from disco_sim_bridge.embedded.thing import Thing
from disco_sim_bridge.oracle import ground_truth
from disco_sim_bridge.world import simulator_for

FRAMES = 32  # of one scene
MAX_INSTANCES = 127
_HOME_SHARE = 0.04
_PITCH_ODDS = np.array([1, 2, 8, 5, 12, 56, 16]) / 100
_NAVIGATE = AFFORDANCES.index(Affordance.NAVIGATE)

Shard = dict[str, Array]


@dataclass(frozen=True)
class Source:
    alfred: Alfred
    paths: tuple[str, ...]  # of trajectories, whose rooms are used
    varied: bool  # with other looks and shapes, and the shipped homes as well


def _choose(things: list[Thing], rng: np.random.Generator) -> Thing | None:
    """Each class is as likely as another."""
    counts = Counter(thing.category for thing in things)
    odds = np.array([1 / counts[thing.category] for thing in things])
    return things[rng.choice(len(things), p=odds / odds.sum())] if things else None


def _stand(simulator: EmbeddedSimulator, target: Thing | None, rng: np.random.Generator) -> None:
    """Facing the target from nearby if it can, else anywhere."""
    places, is_free = simulator.floor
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
        pitch = rng.choice(PITCHES, p=_PITCH_ODDS)
        if target and rng.random() < 0.8:
            level = math.degrees(math.atan2(CAMERA_HEIGHT - target.centre[2], distances[place, 0]))
            pitch = PITCHES[np.abs(np.array(PITCHES) - level - rng.normal(4, 12)).argmin()]
        pose = Pose(places[place, 0], places[place, 1], yaws[heading])
        if not held_collides(simulator.scene, pose, pitch):
            break
    simulator.teleport(pose, int(pitch))


def _meddle(simulator: EmbeddedSimulator, rng: np.random.Generator) -> Thing | None:
    """Does one thing that a task might, and returns what is worth a look."""
    things = [
        t for t in simulator.objects if not t.is_gone and t is not simulator.held and t.category in CLASSES
    ]

    def do(verb: Touch, trait: str) -> Thing | None:
        if thing := _choose(
            [t for t in things if trait in t.traits and not simulator.scene.is_shut_away(t)], rng
        ):
            simulator.apply(verb, simulator.objects.index(thing))
        return thing

    for thing in things:
        if thing.encloses and thing.is_open:
            simulator.apply(Touch.CLOSE, simulator.objects.index(thing))
    opened = do(Touch.OPEN, "door" if rng.random() < 0.7 else "slides") if rng.random() < 0.35 else None
    if held := simulator.held:
        holder = opened or _choose([t for t in things if "receptacle" in t.traits and not t.encloses], rng)
        if holder and holder not in simulator.scene.with_contents(held):
            _stand(simulator, holder, rng)
            if not simulator.touch_problem(Touch.PUT, simulator.objects.index(holder)):
                simulator.apply(Touch.PUT, simulator.objects.index(holder))
                return held
    elif rng.random() < 0.5:
        do(Touch.PICK_UP, "carrier" if rng.random() < 0.15 else "portable")
    if opened:
        return opened
    if rng.random() < 0.3:
        return do(Touch.SLICE, "sliceable")
    return (
        do(Touch.TOGGLE_ON if rng.random() < 0.5 else Touch.TOGGLE_OFF, "switch")
        if rng.random() < 0.3
        else None
    )


def _distort(simulator: EmbeddedSimulator, rng: np.random.Generator) -> None:
    """Reshapes and recolours parts at random, so that an unseen variant is less of a surprise."""
    simulator.scene.changed()
    len(simulator.floor[1])  # from the true shapes
    solids = simulator.scene.standing
    is_loose = np.array(["portable" in thing.traits for thing in simulator.objects])[solids["owner"]]
    is_labelled = np.array([thing.category in CLASSES for thing in simulator.objects])[solids["owner"]]

    def some(share: float, of: Array) -> Array:
        return np.flatnonzero(of & (rng.random(len(solids)) < share))

    stretched = some(0.4, is_loose)
    solids["axes"][stretched] *= rng.uniform(0.82, 1.2, (len(stretched), 1, 3)).astype(np.float32)
    tapered = some(0.2, is_loose & (solids["form"] >= Form.CYLINDER))
    solids["radii"][tapered] = np.minimum(
        solids["radii"][tapered] * rng.uniform(0.65, 1.2, (len(tapered), 2)), 1
    )
    recast = some(0.06, is_loose & (solids["form"] <= Form.CYLINDER))
    solids["form"][recast] = rng.integers(Form.CYLINDER + 1, size=len(recast))
    painted = some(0.08, is_labelled)
    solids["material"][painted] = solids["material"][rng.integers(len(solids), size=len(painted))]


def _simulator(source: Source, rng: np.random.Generator) -> EmbeddedSimulator:
    restyle = int(rng.integers(1, 2**31)) if source.varied and rng.random() < 0.9 else 0
    if source.varied and rng.random() < _HOME_SHARE:
        home = load_home(str(rng.choice(sorted(map(str, SHIPPED.iterdir())))))
        return EmbeddedSimulator(
            build_home(home, int(rng.integers(1000, 2**31)), restyle * (rng.random() < 0.5))
        )
    return simulator_for(
        source.alfred, source.alfred.trajectory(source.paths[rng.integers(len(source.paths))]), restyle
    )


def take_shard(job: tuple[Source, int]) -> Shard:
    """The frames of one scene. Instances are numbered from the largest; `labels` and `bits` are by number."""
    source, seed = job
    rng = np.random.default_rng(seed)
    simulator, frames, focus = _simulator(source, rng), [], None
    for index in range(FRAMES):
        if index % 4 == 0:
            focus = _meddle(simulator, rng)
            if source.varied and rng.random() < 0.5:
                _distort(simulator, rng)
        in_sight = [
            t for t in simulator.objects if t.category in CLASSES and not simulator.scene.is_shut_away(t)
        ]
        target = focus if focus and index % 4 < 2 else _choose(in_sight, rng) if rng.random() < 0.7 else None
        _stand(simulator, target, rng)
        truth = ground_truth(simulator)
        labels, bits = np.zeros((2, MAX_INSTANCES + 1), np.int16)
        for number, item in enumerate(truth.detections.items[:MAX_INSTANCES], 1):
            labels[number] = 1 + CLASSES.index(item.label)
            bits[number] = sum(1 << AFFORDANCES.index(name) for name in item.affordances)
        frames.append(
            {
                "color": simulator.view.color,
                "depth_mm": (np.minimum(truth.depth, 30) * 1000).astype(np.int16),
                "instances": (truth.detections.masks * (truth.detections.masks <= MAX_INSTANCES)).astype(
                    np.uint8
                ),
                "navigable": (truth.affordances & (1 << _NAVIGATE) > 0) & (truth.detections.masks == 0),
                "labels": labels,
                "bits": bits,
                "pitch": np.array(simulator.pitch),
            }
        )
    return {name: np.stack([frame[name] for frame in frames]) for name in frames[0]}
