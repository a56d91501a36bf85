"""A drawing's shapes from above, as an image."""

import cv2
import numpy as np

from disco_core.geometry import Array
from disco_viz import colors
from disco_viz.drawing import Drawing, Label, Line, Tiles
from disco_viz.lettering import Tags
from disco_viz.panels import HEIGHT

_BORDER = 0.4  # metres


class Overhead:
    """Its view only ever widens, so that a video does not jitter."""

    def __init__(self) -> None:
        self._low, self._high = np.full(2, np.inf), np.full(2, -np.inf)

    def __call__(self, drawing: Drawing) -> Array:
        layers = drawing.floor, drawing.things, drawing.heat, drawing.robot
        shapes = [shape for layer in layers for group in layer.values() for shape in group]
        here = np.array(drawing.situation.frame.base.pose[:2])
        places = np.vstack(
            [here - 1.5, here + 1.5] * bool(self._low[0] == np.inf)
            + [np.reshape(it[0], (-1, 3))[:, :2] for it in shapes]
        )
        self._low = np.minimum(self._low, places.min(axis=0) - _BORDER)
        self._high = np.maximum(self._high, places.max(axis=0) + _BORDER)
        scale, middle = HEIGHT / (self._high - self._low).max(), (self._low + self._high) / 2

        def pixels(points: Array) -> Array:
            return np.rint((points[..., :2] - middle) * (scale, -scale) + HEIGHT / 2).astype(np.int32)

        image = cv2.rectangle(
            np.empty((HEIGHT, HEIGHT, 3), np.uint8), (0, 0), (HEIGHT, HEIGHT), colors.BACKGROUND, -1
        )
        for shape in shapes:
            if isinstance(shape, Tiles):
                corners = (pixels(shape.centres + way * shape.side / 2).tolist() for way in (-1, 1))
                for low, high, color in zip(*corners, shape.colors.tolist(), strict=True):
                    cv2.rectangle(image, low, high, color, -1)
            elif isinstance(shape, Line):
                cv2.polylines(
                    image,
                    [pixels(shape.points)],
                    False,
                    shape.color,
                    max(round(shape.width * scale), 1),
                    cv2.LINE_AA,
                )
        tags = Tags(image)
        x, y = pixels(here).tolist()
        tags.keep_clear(x, y, round(0.25 * scale))
        for label in drawing.robot["target"] + drawing.things["labels"]:
            if isinstance(label, Line):  # the ring, whose label follows
                x, y = pixels(label.points.mean(axis=0)).tolist()
                tags.keep_clear(x, y, round(0.4 * scale * np.ptp(label.points, axis=0)[:2].min()))
            elif isinstance(label, Label):
                x, y = pixels(label.place).tolist()
                tags.add(label.text, x, y, label.color, 15 if label.color == colors.TARGET else 11)
        return image
