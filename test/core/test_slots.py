import pytest

from disco_core.errors import BadInput
from disco_core.slots import slots_of


def test_the_shorter_list_repeats_and_devices_count_among_the_visible_ones(monkeypatch):
    monkeypatch.setattr("torch.cuda.device_count", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,6")
    slots = slots_of("CUDA:1, 0", "0,:0.1,host:2")
    assert [tuple(slot.values()) for slot in slots] == [("6", ":0"), ("4", ":0.1"), ("6", "host:2")]
    assert slots_of("", "") == [{}] and slots_of("cpu", "") == [{"CUDA_VISIBLE_DEVICES": ""}]
    for name, message in (("cuda:2", "finds 2 CUDA devices"), ("gpu", "unknown device")):
        with pytest.raises(BadInput, match=message):
            slots_of(name, "")
