"""`disco map` and `disco where`."""

from pathlib import Path
from typing import Annotated

import typer

from disco.cli.common import AsJson, note, progress, show, table
from disco_core.errors import BadInput

_FOUND = "  [default: found in the recording]"
_LEAST_FLOOR = 0.25  # square metres


def _check_outputs(bag: Path, out: Path, nav2: Path | None) -> None:
    """Now, and not after the work."""
    if nav2 and nav2.suffix not in (".yaml", ".yml"):
        raise BadInput("--nav2 takes the name of a .yaml file; its .pgm goes beside it")
    files = [it.resolve() for it in ([out, nav2, nav2.with_suffix(".pgm")] if nav2 else [out])]
    recorded = {
        it.resolve() for it in (bag, bag / "metadata.yaml", *bag.glob("*.mcap*"), *bag.glob("*.db3*"))
    }
    if len(set(files)) < len(files) or recorded & set(files) or any(it.is_dir() for it in files):
        raise BadInput("--out and --nav2 must name files of their own, apart from the recording's")
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)


def make_map(
    bag: Annotated[Path, typer.Argument(help="A rosbag2 folder, or its MCAP or SQLite file.")],
    out: Annotated[Path, typer.Option(help="The map file to write.")],
    nav2: Annotated[Path | None, typer.Option(help="Also write this YAML, and a PGM, for Nav2.")] = None,
    color: Annotated[str, typer.Option(help=f"The colour topic.{_FOUND}")] = "",
    depth: Annotated[str, typer.Option(help=f"The depth topic.{_FOUND}")] = "",
    frame: Annotated[
        str, typer.Option(help="The TF frame to map in.  [default: map, odom, or the root]")
    ] = "",
    floor: Annotated[
        float | None, typer.Option(help="Its height in that frame.  [default: base_footprint's, or 0]")
    ] = None,
    depth_scale: Annotated[
        float, typer.Option(min=0, help="Metres for a unit of depth; 0 for REP 118's.")
    ] = 0,
    slack: Annotated[
        float | None, typer.Option(min=0, max=2, help="Seconds between colour and depth.  [default: 0.15]")
    ] = None,
    radius: Annotated[float, typer.Option(min=0.05, max=2, help="The robot's, in metres.")] = 0.25,
    height: Annotated[float, typer.Option(min=0.1, max=1.8, help="The robot's, in metres.")] = 1.5,
    detector: Annotated[
        str,
        typer.Option(help="A transformers detection or segmentation model, or its folder.  [default: DETR]"),
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Build a semantic map from a recording of colour, depth and TF.

    Example: disco map rosbag2_kitchen --out kitchen.map --nav2 kitchen.yaml
    """
    from disco_core.grid import FREE
    from disco_lab.recorded_map import Replayed, map_recording
    from disco_mapping.obstacles import FINE, Obstacles
    from disco_mapping.storage import export_for_nav2, save_map
    from disco_perception.detector import Detector
    from disco_robot_bridge.recording import Choices, open_recording

    _check_outputs(bag, out, nav2)
    obstacles = Obstacles(radius, height)
    with (
        open_recording(
            bag, Choices(color, depth, frame, Choices.slack if slack is None else slack, floor)
        ) as recording,
        progress("mapping") as report,
    ):
        model = Replayed(recording) if recording.perception and not detector else Detector(detector)
        made = map_recording(recording.shots(report), recording.stream, model, obstacles, depth_scale)
    save_map(out, made.mapper, recording.map_frame)
    if nav2:
        export_for_nav2(nav2, obstacles)
    free = round(float((obstacles.occupancy(*obstacles.extent.padded(0)) == FREE).sum()) * FINE**2, 2)
    for reason, count in recording.stream.dropped.items():
        note(f"Left out {count} of the frames: {reason}.")
    if free < _LEAST_FLOOR:
        note(f"No floor was seen. If it is not at z = 0 in {recording.map_frame!r}, give --floor.")
    summary = {
        "color": recording.color,
        "depth": recording.depth,
        "frame": recording.map_frame,
        "depth_frames": made.depth_frames,
        "detector_frames": made.detector_frames,
        "dropped": recording.stream.dropped,
        "free_m2": free,
        "labels": (labels := made.mapper.labels_present()),
    }
    things = ", ".join(labels) or "nothing that the detector knows"
    show(summary, as_json, lambda: f"Wrote {out}: {free} m² of free floor, and {things}.")


def where(
    file: Annotated[Path, typer.Argument(help="A map from `disco map`.")],
    words: Annotated[str, typer.Argument(help="A thing, or what it is for.")],
    as_json: AsJson = False,
) -> int:
    """Say where a thing is in a saved map. The status is 1 if nothing matches.

    Example: disco where kitchen.map "something to sit on"
    """
    from disco_mapping.storage import load_map

    mapper, frame = load_map(file)
    places, reason = mapper.places(words)
    rows = [
        ("label", f"x in {frame}", "y", "probability"),
        *((*it[:3], f"{it.probability:.2f}") for it in places),
    ]
    answer = {"places": [place._asdict() for place in places], "frame": frame, "reason": reason}
    show(answer, as_json, lambda: table(rows) if places else f"Sorry: {reason}.")
    return int(not places)
