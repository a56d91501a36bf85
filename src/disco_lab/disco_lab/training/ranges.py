"""The last step in training the compact networks: the ranges that let a CPU run them in eight bits."""

import re
from collections.abc import Iterable

from torch import Tensor

from disco_core.eight_bits import measuring_ranges
from disco_core.inference import on_torch
from disco_core.weights import Trained
from disco_lab.collection.views import Shard, as_frame, samples_of
from disco_perception.compact.model import RANGES, Compact, network_in
from disco_perception.models import Oracle

SCENES = 24
_EVERY = 11  # of a scene's frames, which are much alike
_LEFT_IN_FLOATS = re.compile(r"stages\.[01]|conv_pwl")  # rounding these as well costs a point of recall


def ranges_of(trained: Trained, shards: Iterable[Shard]) -> dict[str, dict[str, Tensor]]:
    frame, closeup = network_in(trained, "frame"), network_in(trained, "closeup")
    model = Compact(on_torch(frame), on_torch(closeup), Oracle.capabilities)
    with measuring_ranges(frame) as of_frame, measuring_ranges(closeup) as of_closeup:
        for sample in (it for shard in shards for it in samples_of(shard)[::_EVERY]):
            model(as_frame(sample["color"], int(sample["pitch"])))
    of_frame = {name: it for name, it in of_frame.items() if not _LEFT_IN_FLOATS.search(name)}
    return {"frame" + RANGES: of_frame, "closeup" + RANGES: of_closeup}
