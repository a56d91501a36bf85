"""A video of the camera, the map and the plan, side by side."""

import io
from pathlib import Path

import av
import numpy as np
from PIL import Image

from disco_core.files import write_atomically
from disco_core.geometry import Array
from disco_viz.drawing import Drawing
from disco_viz.overhead import Overhead

RATE = 4  # steps a second
_LAST_FOR = 2  # seconds
_MOST_GIF_FRAMES = 300  # a GIF is held in memory, so a longer one keeps every second step, and so on


class _Mp4:
    def __init__(self, file: io.BytesIO) -> None:
        self._container = av.open(file, "w", "mp4")
        self._stream = self._container.add_stream(
            "libx264", RATE, {"preset": "ultrafast", "crf": "24", "threads": "1"}
        )

    def add(self, image: Array) -> None:
        if not self._stream.codec_context.is_open:
            self._stream.height, self._stream.width = image.shape[:2]
        self._container.mux(self._stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))

    def close(self, last: Array) -> None:
        for _ in range(RATE * _LAST_FOR):
            self.add(last)
        self._container.mux(self._stream.encode())
        self._container.close()


class _Gif:
    def __init__(self, file: io.BytesIO) -> None:
        self._file, self._frames, self._count, self._stride = file, list[Image.Image](), 0, 1

    @staticmethod
    def _quantized(image: Array) -> Image.Image:
        return Image.fromarray(image).quantize(64, Image.Quantize.FASTOCTREE)

    def add(self, image: Array) -> None:
        if self._count % self._stride == 0:
            self._frames.append(self._quantized(image))
        self._count += 1
        if len(self._frames) > _MOST_GIF_FRAMES:
            self._frames, self._stride = self._frames[::2], 2 * self._stride

    def close(self, last: Array) -> None:
        first, *rest = *self._frames, self._quantized(last)
        durations = [1000 // RATE] * len(rest) + [1000 * _LAST_FOR]
        first.save(self._file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


class Film:
    """The file is written when it is closed."""

    def __init__(self, path: Path) -> None:
        self._path, self._content, self._overhead = path, io.BytesIO(), Overhead()
        self._writer = (_Gif if path.suffix.lower() == ".gif" else _Mp4)(self._content)
        self._last: tuple[int, Array] | None = None

    def show(self, drawing: Drawing) -> None:
        """A step that is drawn again replaces itself."""
        if self._last and self._last[0] != drawing.situation.step:
            self._writer.add(self._last[1])
        self._last = (
            drawing.situation.step,
            np.hstack([drawing.camera, self._overhead(drawing), drawing.plan]),
        )

    def close(self) -> None:
        if self._last:
            self._writer.close(self._last[1])
            write_atomically(self._path, self._content.getvalue())
