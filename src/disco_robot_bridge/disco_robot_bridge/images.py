"""Image and CompressedImage messages, as drivers send them, to colour and to metres."""

import io
from contextlib import suppress
from typing import Any

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from disco_core.geometry import Array

MAX_PIXELS = 40_000_000
_COLORS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUY2),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
}
_DEPTHS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
_DEPTH_HEADER = 12  # bytes before compressedDepth's PNG: a format, and two factors for inverse depth
_FARTHEST = 50.0  # metres; no indoor camera sees most of its pixels beyond this


class BadFrame(Exception):
    """This frame cannot be used, though the next may be. The message names the cause and the cure."""


def encoding_of(message: Any) -> str:
    return message.format.partition(";")[0] if hasattr(message, "format") else message.encoding


def is_depth(message: Any) -> bool:
    return encoding_of(message) in _DEPTHS


def _check_size(width: int, height: int) -> None:
    if not 0 < height * width <= MAX_PIXELS:
        raise BadFrame(f"an image must have 1 to {MAX_PIXELS:,} pixels")


def _pixels(message: Any, dtype: str, channels: int) -> Array:
    kind = np.dtype(dtype).newbyteorder(">" if message.is_bigendian else "<")
    height, width, pixel = message.height, message.width, channels * kind.itemsize
    _check_size(width, height)
    if message.step < width * pixel or len(message.data) < message.step * (height - 1) + width * pixel:
        raise BadFrame(f"a {width} x {height} {message.encoding} image is cut short")
    strides = message.step, pixel, kind.itemsize
    return np.ndarray((height, width, channels), kind, message.data, strides=strides)


def _decoded(data: Any, flags: int, what: str) -> Array:
    with suppress(OSError, SyntaxError, ValueError):  # the ways in which Pillow refuses a header
        # The header first, since a small file may unpack to gigabytes.
        reader = PngImageFile if bytes(data[:4]) == b"\x89PNG" else JpegImageFile
        _check_size(*reader(io.BytesIO(data)).size)
        if (image := cv2.imdecode(np.frombuffer(data, np.uint8), flags)) is not None:
            return image
    raise BadFrame(f"a {what!r} image cannot be decoded; only PNG and JPEG can")


def color_of(message: Any) -> Array:
    """[height, width, 3] uint8, RGB."""
    if hasattr(message, "format"):
        image = _decoded(message.data, cv2.IMREAD_COLOR, message.format)
        return image if message.format.endswith("compressed rgb8") else cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
    if message.encoding not in _COLORS:
        raise BadFrame(f"the colour encoding {message.encoding!r} is not one of {', '.join(_COLORS)}")
    channels, conversion = _COLORS[message.encoding]
    pixels = np.ascontiguousarray(_pixels(message, "u1", channels))
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)


def _depth_values(message: Any, encoding: str) -> Array:
    if not hasattr(message, "format"):
        return _pixels(message, _DEPTHS[encoding], 1)[..., 0]
    skip = _DEPTH_HEADER * ("compressedDepth" in message.format)
    values = _decoded(message.data[skip:], cv2.IMREAD_UNCHANGED, message.format)
    if values.dtype != np.uint16 or values.ndim != 2:
        raise BadFrame("compression has cut the depth to 8 bits; record it raw or as compressedDepth")
    if encoding != "32FC1":
        return values
    scale, offset = np.frombuffer(message.data[:skip], "<f4")[1:]
    return np.divide(scale, values - offset, out=np.zeros(values.shape, "f"), where=values > 0)


def depth_of(message: Any, scale: float = 0.0) -> Array:
    """[height, width] float32 metres, and 0 where unknown. `scale` is metres a unit; 0 for REP 118's."""
    if (encoding := encoding_of(message)) not in _DEPTHS:
        raise BadFrame(f"the depth encoding {encoding!r} is not one of {', '.join(_DEPTHS)}")
    values = _depth_values(message, encoding)
    metres = values.astype(np.float32) * np.float32(scale or (1.0 if encoding == "32FC1" else 0.001))
    metres[~((metres > 0) & (metres < np.inf))] = 0
    if encoding != "32FC1":
        metres[values == np.iinfo(np.uint16).max] = 0  # some drivers' "too far"
    if 2 * np.count_nonzero(metres > _FARTHEST) > np.count_nonzero(metres):
        raise BadFrame(f"the {encoding} depth seems to be in millimetres; set the depth scale to 0.001")
    return metres
