from dataclasses import replace

import numpy as np
import pytest

from disco_robot_bridge.images import BadFrame, color_of, depth_of
from support.bags import compressed, image

RGB = np.random.default_rng(0).integers(256, size=(308, 410, 3), dtype=np.uint8)
ALPHA = np.full((308, 410, 1), 255, np.uint8)


def flat(value, dtype):
    return np.full((6, 8), value, dtype)


@pytest.mark.parametrize(
    "message",
    [
        image(RGB, "rgb8"),
        image(RGB, "rgb8", padding=18),
        image(RGB[..., ::-1], "bgr8"),
        image(np.dstack([RGB, ALPHA]), "rgba8"),
        image(np.dstack([RGB[..., ::-1], ALPHA]), "bgra8"),
        compressed(RGB[..., ::-1], "rgb8; png compressed bgr8"),
        compressed(RGB[..., ::-1], "png"),
    ],
)
def test_colour_is_the_same_however_it_is_sent(message):
    assert np.array_equal(color_of(message), RGB)


@pytest.mark.parametrize(
    ("message", "scale"),
    [
        (image(flat(2500, "u2"), "16UC1"), 0),
        (image(flat(2500, ">u2"), "mono16", padding=3), 0),
        (image(flat(2.5, "f4"), "32FC1"), 0),
        (image(flat(2500, "f4"), "32FC1"), 0.001),
        (image(flat(12500, "u2"), "16UC1"), 0.0002),
        (compressed(flat(2500, "u2"), "16UC1; compressedDepth png", bytes(12)), 0),
        (
            compressed(
                flat(3031, "u2"), "32FC1; compressedDepth", np.array([0, 10100, -1009], "<f4").tobytes()
            ),
            0,
        ),
    ],
)
def test_depth_is_in_metres_however_it_is_sent(message, scale):
    assert depth_of(message, scale) == pytest.approx(flat(2.5, "f4"))


def test_invalid_depth_is_unknown():
    values = np.array([[np.nan, np.inf, -np.inf, 0, 1.5]], "f4")
    assert depth_of(image(values, "32FC1")).tolist() == [[0, 0, 0, 0, 1.5]]


@pytest.mark.parametrize(
    ("read", "message", "cause"),
    [
        (depth_of, image(flat(1500, "f4"), "32FC1"), "millimetres; set the depth scale"),
        (depth_of, compressed(flat(9, "u1"), "16UC1; jpeg compressed mono8"), "8 bits"),
        (depth_of, compressed(flat(9, "u2"), "16UC1; compressedDepth rvl"), "rvl"),
        (color_of, image(RGB, "nv21"), "'nv21'"),
        (color_of, replace(image(RGB, "rgb8"), data=RGB.ravel()[:-1]), "cut short"),
        (color_of, replace(image(RGB, "rgb8"), width=2**30), "pixels"),
    ],
)
def test_a_frame_that_cannot_be_read_names_the_cause(read, message, cause):
    with pytest.raises(BadFrame, match=cause):
        read(message)
