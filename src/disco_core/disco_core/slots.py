"""The GPU and the X display of each process, as environment variables."""

import os
import re

from disco_core.errors import BadInput

Slot = dict[str, str]
_VISIBLE = "CUDA_VISIBLE_DEVICES"


def _items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _device(name: str) -> Slot:
    if name.lower() == "cpu":
        return {_VISIBLE: ""}
    if not (parts := re.fullmatch(r"cuda|(?:cuda:)?([0-9]{1,3})", name.lower())):
        raise BadInput(f"unknown device {name!r}; --device takes cpu, or a list such as cuda:0,cuda:1")
    import torch

    number, count = int(parts[1] or 0), torch.cuda.device_count()
    if number >= count:
        raise BadInput(f"there is no {name}: PyTorch finds {count} CUDA devices; name another, or use cpu")
    visible = _items(os.environ.get(_VISIBLE, ""))
    return {_VISIBLE: visible[number] if visible else str(number)}


def slots_of(devices: str, displays: str) -> list[Slot]:
    """As many as the longer list has entries, and at least one. The shorter list repeats."""
    gpus = list(map(_device, _items(devices))) or [{}]
    screens = [{"DISPLAY": name if ":" in name else f":{name}"} for name in _items(displays)] or [{}]
    return [gpus[n % len(gpus)] | screens[n % len(screens)] for n in range(max(len(gpus), len(screens)))]
