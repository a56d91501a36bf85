"""Labelled frames for perception."""

import math

import numpy as np

from disco_core.geometry import Array, Pose, Transform
from disco_core.records import BodyState, Frame, Outcome
from disco_core.vocabulary import CLASSES, Affordance, affordance_bits
from disco_lab.collection.scenes import Source
from disco_lab.collection.staging import choose, in_the_open, meddle, stand
from disco_sim_bridge.alfred.rules import CAMERA_HEIGHT, INTRINSICS
from disco_sim_bridge.oracle import ground_truth
from disco_sim_bridge.simulator import Simulator

FRAMES = 32  # of one scene
MAX_INSTANCES = 127
NAVIGATE_BIT = affordance_bits([Affordance.NAVIGATE])

Sample = dict[str, Array]
Shard = dict[str, Array]  # samples, stacked


def stacked(samples: list[Sample]) -> Shard:
    return {name: np.stack([sample[name] for sample in samples]) for name in (samples or [{}])[0]}


def samples_of(shard: Shard) -> list[Sample]:
    return [dict(zip(shard, fields, strict=True)) for fields in zip(*shard.values(), strict=True)]


def mount_at(pitch: float) -> Transform:
    return Transform.of_camera(CAMERA_HEIGHT, math.radians(pitch))


def as_frame(color: Array, pitch: int, held: str = "") -> Frame:
    """As the agent would get it, were it at the map's origin."""
    body = BodyState(Outcome.NO_ACTION, held, math.radians(pitch))
    return Frame(0, color, INTRINSICS, Transform.of_pose(Pose()), mount_at(pitch), body)


def labelled_view(simulator: Simulator) -> Sample:
    """Instances are numbered from the largest; `labels` and `bits` are by number."""
    truth = ground_truth(simulator)
    masks = truth.detections.masks
    labels, bits = np.zeros((2, MAX_INSTANCES + 1), np.int16)
    for number, item in enumerate(truth.detections.items[:MAX_INSTANCES], 1):
        labels[number] = 1 + CLASSES.index(item.label)
        bits[number] = affordance_bits(item.affordances)
    return {
        "color": simulator.view.color,
        "depth_mm": (np.minimum(truth.depth, 30) * 1000).astype(np.int16),
        "instances": (masks * (masks <= MAX_INSTANCES)).astype(np.uint8),
        "navigable": (truth.affordances & NAVIGATE_BIT > 0) & (masks == 0),  # not a thing held over the floor
        "labels": labels,
        "bits": bits,
        "pitch": np.array(simulator.pitch),
    }


def take_views(source: Source, seed: int) -> Shard:
    rng = np.random.default_rng(seed)
    stage, frames = source.stage(rng), []
    for index in range(FRAMES):
        if index % 4 == 0:
            focus, things = meddle(stage, rng), in_the_open(stage)
            if source.varied and rng.random() < 0.7:
                stage.vary(rng)
        stand(
            stage,
            focus if focus and index % 4 < 2 else choose(things, rng) if rng.random() < 0.7 else None,
            rng,
        )
        frames.append(labelled_view(stage))
    return stacked(frames)
