"""States near a target, as perception shows them, with the expert's actions."""

import numpy as np

from disco_control.fine.actions import Action
from disco_control.fine.policy import policy_view
from disco_core.vocabulary import CLASSES
from disco_lab.collection.fine_expert import FineExpert
from disco_lab.collection.scenes import Source
from disco_lab.collection.staging import choose, in_the_open, meddle, stand
from disco_lab.collection.views import Sample, Shard, as_frame, stacked
from disco_lab.loop import truth_for
from disco_perception.models import Model
from disco_perception.perceiver import Perceiver
from disco_sim_bridge.alfred.referee import overlaps_with
from disco_sim_bridge.simulator import Stage

FRAMES = 24  # of one scene
TARGETS = 6  # of one frame, at most
_LEAST_OVERLAP = 0.3


def _samples(stage: Stage, model: Model, rng: np.random.Generator) -> list[Sample]:
    frame = as_frame(stage.view.color, stage.pitch, stage.held.category if stage.held else "")
    percept, _ = Perceiver(model).perceive(frame, truth_for(model.capabilities, stage))
    items, masks, instances = percept.detections.items, percept.detections.masks, stage.view.instances
    areas, targets = np.bincount(instances.ravel()), {}
    for number in (1 + rng.permutation(len(items))).tolist():
        overlaps = overlaps_with(instances[masks == number], areas)
        thing = stage.objects[index := int(overlaps.argmax()) - 1]
        if overlaps[1:].max() > _LEAST_OVERLAP and thing.category in CLASSES and thing is not stage.held:
            targets[index] = number
    expert, samples = FineExpert(stage, list(targets)[:TARGETS]), []
    for index, number in list(targets.items())[:TARGETS]:
        if best := expert.best_actions(index):
            samples.append(
                {
                    "view": policy_view(frame, percept.depth, masks == number),
                    "label": np.array(CLASSES.index(items[number - 1].label)),
                    "actions": np.isin(list(Action), list(best)),
                }
            )
    return samples


def take_approaches(model: Model, source: Source, seed: int) -> Shard:
    rng = np.random.default_rng(seed)
    stage, samples = source.stage(rng), []
    for index in range(FRAMES):
        if index % 4 == 0:
            focus, things = meddle(stage, rng), in_the_open(stage)
        stand(stage, focus if focus and index % 4 == 0 else choose(things, rng), rng)
        samples += _samples(stage, model, rng)
    return stacked(samples)
