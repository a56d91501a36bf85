"""Perception from the colour image alone: on CUDA if there is one, and else on ONNX Runtime."""

import hashlib
import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import torch

from disco_core.errors import BadInput
from disco_core.files import write_atomically
from disco_core.geometry import Array
from disco_core.records import Frame, Percept, PerceptionCapabilities
from disco_core.weights import load_weights
from disco_perception import compact
from disco_perception.heads import GEOMETRY, STRIDE, Heads, geometry_planes, to_percept

Runner = Callable[[Array, Array], Sequence[Array]]  # batches of one image and its geometry planes


def on_torch(network: compact.CompactNetwork) -> Runner:
    inference = compact.Inference(network).eval()

    @torch.inference_mode()
    def run(*inputs: Array) -> list[Array]:
        outputs = inference(*(torch.tensor(values, device=network.mean.device) for values in inputs))
        return [values.contiguous().cpu().numpy() for values in outputs]

    return run


def _on_onnx(network: compact.CompactNetwork, weights: Path, side: int) -> Runner:
    """The export takes ten seconds, so it is kept in the user's cache."""
    recipe = hashlib.sha256(weights.read_bytes() + Path(compact.__file__).read_bytes()).hexdigest()[:24]
    file = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "disco" / f"{recipe}.onnx"
    if not file.exists():
        inputs = (
            torch.zeros(1, side, side, 3, dtype=torch.uint8),
            torch.zeros(1, GEOMETRY, *[side // STRIDE] * 2),
        )
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                compact.Inference(network).eval(), inputs, input_names=["color", "geometry"], verbose=False
            )
        assert program
        write_atomically(file, program.model_proto.SerializeToString())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options)
    return lambda color, geometry: session.run(None, {"color": color, "geometry": geometry})


class Learned:
    def __init__(self, run: Runner, labels: Sequence[str], affordances: Sequence[str]) -> None:
        self._run = run
        self.capabilities = PerceptionCapabilities("learned", tuple(labels), tuple(affordances))

    @staticmethod
    def load(weights: Path, body: str) -> "Learned":
        tensors, card = load_weights(weights, "perception")
        if card["body"] != body:
            raise BadInput(f"weights {weights} were trained for {card['body']}, and will not work on {body}")
        network = compact.CompactNetwork(len(card["labels"]), len(card["affordances"]))
        try:
            network.load_state_dict({name: torch.tensor(values) for name, values in tensors.items()})
        except RuntimeError as error:
            raise BadInput(
                f"weights {weights} do not fit the network; run `disco train perception`"
            ) from error
        run = (
            on_torch(network.cuda())
            if torch.cuda.is_available()
            else _on_onnx(network, weights, card["side"])
        )
        return Learned(run, card["labels"], card["affordances"])

    def __call__(self, frame: Frame, truth: Percept | None = None) -> Percept:
        return self.see(frame.color, geometry_planes(frame.intrinsics, frame.mount))

    def see(self, color: Array, geometry: Array) -> Percept:
        outputs = self._run(color[None], geometry[None])
        return to_percept(Heads(*(np.ascontiguousarray(values[0]) for values in outputs)), self.capabilities)
