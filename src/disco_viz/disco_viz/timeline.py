"""Each step's drawing, sent to a Rerun viewer."""

from typing import Any

import cv2
import numpy as np
import rerun as rr
import rerun.blueprint as layout

from disco_core.geometry import Array
from disco_viz import colors
from disco_viz.drawing import Drawing, Label, Line, Shape, Tiles

_FLUSH = 10.0  # seconds


def _layout() -> Any:
    def picture(name: str) -> Any:
        return layout.Spatial2DView(origin=name, name=name, background=colors.BACKGROUND)

    eye = layout.EyeControls3D(position=(0, -4.2, 7.0), look_target=(0, 0, 0), eye_up=(0, 0, 1))
    world = layout.Spatial3DView(
        origin="map", name="map", background=colors.BACKGROUND, line_grid=False, eye_controls=eye
    )
    return layout.Blueprint(
        layout.Horizontal(world, layout.Vertical(picture("camera"), picture("plan")), column_shares=[2, 1]),
        layout.BlueprintPanel(state="hidden"),
        layout.SelectionPanel(state="hidden"),
        layout.TimePanel(state="collapsed", timeline="step", fps=4),
    )


def _archetypes(shapes: list[Shape]) -> dict[str, Any]:
    """Of every kind, so that an empty one replaces what was there before."""
    tiles = next((it for it in shapes if isinstance(it, Tiles)), None)
    if tiles:
        size = tiles.side, tiles.side, 0.01
        return {
            "": rr.Boxes3D(
                centers=tiles.centres,
                sizes=[size] * len(tiles.centres),
                colors=tiles.colors,
                fill_mode="solid",
            )
        }
    lines, labels = (
        [it for it in shapes if isinstance(it, Line)],
        [it for it in shapes if isinstance(it, Label)],
    )
    return {
        "/lines": rr.LineStrips3D(
            [it.points for it in lines],
            colors=[it.color for it in lines],
            radii=[it.width / 2 for it in lines],
        ),
        "/text": rr.Points3D(
            [it.place for it in labels],
            labels=[it.text for it in labels],
            colors=[it.color for it in labels],
            radii=0.01,
            show_labels=True,
        ),
    }


def _compressed(image: Array) -> Any:
    jpeg = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 92])[1]
    return rr.EncodedImage(contents=jpeg.tobytes(), media_type="image/jpeg")


class Timeline:
    def __init__(self, url: str) -> None:
        self._stream = rr.RecordingStream("DISCO")
        self._stream.connect_grpc(url, default_blueprint=_layout())
        self._stream.log("map", rr.ViewCoordinates.RIGHT_HAND_Z_UP, static=True)

    def show(self, drawing: Drawing) -> None:
        stream, (points, shades) = self._stream, drawing.cloud
        stream.set_time("step", sequence=drawing.situation.step)
        for name, shapes in (drawing.floor | drawing.things | drawing.heat | drawing.robot).items():
            for kind, archetype in _archetypes(shapes).items():
                stream.log(f"map/{name}{kind}", archetype)
        stream.log("map/points", rr.Points3D(points.astype(np.float32), colors=shades, radii=0.008))
        stream.log("camera", _compressed(drawing.camera))
        stream.log("plan", _compressed(drawing.plan))

    def close(self) -> None:
        self._stream.flush(timeout_sec=_FLUSH)
