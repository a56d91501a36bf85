"""Runs trained networks: under torch, on CUDA if there is one; or on one core under OpenVINO alone."""

import ctypes
import logging
import os
import sys
import warnings
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from disco_core.cache import kept
from disco_core.geometry import Array

if TYPE_CHECKING:
    from torch import nn

Runner = Callable[..., Sequence[Array]]  # batches in, batches out
_PROCESSOR = "FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES"


def has_cuda() -> bool:
    if os.environ.get("CUDA_VISIBLE_DEVICES") == "":  # as `--device cpu` sets it
        return False
    try:
        ctypes.CDLL("libcuda.so.1")  # no driver spares the seconds that torch takes to import
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()


def on_torch(network: "nn.Module") -> Runner:
    import torch

    device = "cuda" if has_cuda() else "cpu"
    network.eval().to(device)

    @torch.inference_mode()
    def run(*inputs: Array) -> list[Array]:
        outputs = network(*(torch.tensor(values, device=device) for values in inputs))
        return [values.float().contiguous().cpu().numpy() for values in outputs]

    return run


def _export(network: "nn.Module", example: Sequence[Array], is_text: bool) -> bytes:
    import torch

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    free = dict.fromkeys(range((len(example[0]) > 1) + is_text), torch.export.Dim.DYNAMIC)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            tuple(map(torch.tensor, example)),
            dynamic_shapes=[free] * len(example),
            verbose=False,
        )
    assert program
    return program.model_proto.SerializeToString()


def on_cpu(
    name: str,
    build: Callable[[], "nn.Module"],
    example: Sequence[Array],
    *made_of: Path | bytes,
    is_text: bool = False,
    is_exact: bool = False,
    ranges: Mapping[str, Array] | None = None,
) -> Runner:
    """The batch size is free if the example's is over 1. For text, so is the length.

    One that `is_exact` keeps to float32 where bfloat16 would be faster. The layers that have `ranges` run in
    eight bits.
    """
    # Or importing OpenVINO would report to its maker.
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    import openvino

    core = openvino.Core()
    settings: dict[str, object] = {"INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    settings |= {"INFERENCE_PRECISION_HINT": "f32"} if is_exact or ranges else {}

    def compiled() -> bytes:
        from disco_core.eight_bits import in_eight_bits

        model = core.read_model(_export(in_eight_bits(build(), ranges or {}), example, is_text))
        return core.compile_model(model, "CPU", settings).export_model().getvalue()

    # Computers may share a home folder, and what is compiled for one kind of processor is not for another.
    kind = [openvino.get_version(), *(core.get_property("CPU", it) for it in _PROCESSOR)]
    shapes = repr([values.shape for values in example]).encode()
    request = kept(
        f"{name}-{zlib.crc32(repr(kind).encode()):08x}.openvino",
        compiled,
        lambda file: core.import_model(file.read_bytes(), "CPU", settings).create_infer_request(),
        (*made_of, shapes, *(Path(__file__).with_name(it) for it in ("layers.py", "eight_bits.py"))),
    )
    return lambda *inputs: request.infer(inputs).to_tuple()
