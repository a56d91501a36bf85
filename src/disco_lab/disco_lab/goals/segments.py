"""ALFRED's step sentences as directions, with the places and things that its expert took them to mean."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from disco_core.geometry import Pose, Transform
from disco_core.records import BodyState, Frame, Outcome, Percept
from disco_core.tasks import Verb
from disco_lab.evaluation.expert import VERBS, Aim, before_each_step
from disco_sim_bridge.alfred.episode import ExpertStep, Trajectory
from disco_sim_bridge.alfred.rules import CAMERA_HEIGHT, Motion, destination
from disco_sim_bridge.embedded.simulator import EmbeddedSimulator
from disco_task.goals.panorama import Panorama, headings

PITCH = 30  # degrees: control's, for a panorama
_SHORTEST = 0.5  # metres; a shorter walk only faces something
# Each kind of subgoal's verb, and the action whose target its sentence is about.
_MEANINGS = {
    "PickupObject": (Verb.PICK_UP, "PickupObject"),
    "PutObject": (Verb.PUT, "PutObject"),
    "SliceObject": (Verb.SLICE, "SliceObject"),
    "ToggleObject": (Verb.TOGGLE_ON, "ToggleObjectOn"),
    "HeatObject": (Verb.HEAT, "PutObject"),
    "CoolObject": (Verb.COOL, "PutObject"),
    "CleanObject": (Verb.CLEAN, "PutObject"),
}


class Segment(NamedTuple):
    number: int
    verb: Verb
    sentences: list[str]  # one from each person
    end: Pose  # in the room
    target_id: str  # empty for a walk


def relative(origin: Pose, pose: Pose) -> Pose:
    return Pose.of(np.linalg.inv(origin.matrix) @ pose.matrix)


def segments_of(trajectory: Trajectory, start: Pose) -> dict[int, Segment]:
    found, end = {}, start
    for number, subgoal in enumerate(trajectory.subgoals):
        steps, start = [it for it in trajectory.steps if it.subgoal == number], end
        for step in steps:
            end = end if step.action in VERBS else destination(end, 0, Motion(step.action))[0]
        sentences = [text for it in trajectory.annotations for text in it.high_descs[number : number + 1]]
        verb, action = _MEANINGS.get(subgoal.action, (Verb.GO_TO, ""))
        target_id = next((it.target_id for it in steps if it.action == action), "")
        if sentences and (target_id if action else math.dist(start[:2], end[:2]) >= _SHORTEST):
            found[number] = Segment(number, verb, sentences, end, target_id)
    return found


def at_each_segment(
    simulator: EmbeddedSimulator, steps: Sequence[ExpertStep], segments: dict[int, Segment], aim: Aim
) -> Iterator[Segment]:
    """Pauses at the start of each. The simulator may then be moved about."""
    waiting = dict(segments)
    for step in before_each_step(simulator, steps, aim):
        if segment := waiting.pop(step.subgoal, None):
            stance = simulator.pose, simulator.pitch
            yield segment
            simulator.teleport(*stance)


def stances(simulator: EmbeddedSimulator, has_legs: bool = False) -> list[tuple[Pose, int]]:
    """From which the task node takes a panorama: as it stands, and then all around."""
    pose = simulator.pose
    return [(pose, simulator.pitch), *((pose._replace(yaw=it), PITCH) for it in headings(pose.yaw, has_legs))]


def take_panorama(
    simulator: EmbeddedSimulator, views: Sequence[tuple[Pose, int]], perceive: Callable[[Frame], Percept]
) -> Panorama:
    """In the room's frame."""
    panorama = Panorama(views[0][0])
    for pose, degrees in views:
        simulator.teleport(pose, degrees)
        pitch, held = math.radians(degrees), simulator.held.category if simulator.held else ""
        mounts = Transform.of_pose(pose), Transform.of_camera(CAMERA_HEIGHT, pitch)
        frame = Frame(
            0, simulator.view.color, simulator.intrinsics, *mounts, BodyState(Outcome.NO_ACTION, held, pitch)
        )
        percept = perceive(frame)
        panorama.add(frame, percept.detections, percept.depth)
    simulator.teleport(*views[0])
    return panorama
