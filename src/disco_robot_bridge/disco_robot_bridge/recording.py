"""A rosbag2 recording as a stream of shots."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from disco_core.errors import BadInput
from disco_core.records import stamp_of
from disco_robot_bridge.config import SLACK, TRANSPORT
from disco_robot_bridge.images import encoding_of, is_depth
from disco_robot_bridge.stream import RgbdStream, Shot
from disco_robot_bridge.transforms import SECOND, Transforms, frame_of

_IMAGES, _INFO, _TF = (
    ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"),
    "sensor_msgs/msg/CameraInfo",
    "tf2_msgs/msg/TFMessage",
)
_CAPABILITIES, _DETECTIONS_KEPT = "disco_interfaces/msg/PerceptionCapabilities", 40
_TF_SURVEY = 30 * SECOND  # from the start, in which the tree's frames must have appeared


@dataclass(frozen=True)
class Choices:
    """What is empty is found in the recording."""

    color: str = ""
    depth: str = ""
    map_frame: str = ""
    slack: float = SLACK
    floor: float | None = None


def _one_of(
    topics: Sequence[str], preferences: Sequence[Callable[[str], Any]], what: str, option: str
) -> str:
    """A topic's compressed copy is no rival."""
    topics = [it for it in topics if not (TRANSPORT.search(it) and TRANSPORT.sub("", it) in topics)]
    for is_preferred in preferences:
        topics = list(filter(is_preferred, topics)) or topics
    if not topics:
        raise BadInput(f"the recording has no {what} images")
    if topics[1:]:
        raise BadInput(f"the recording has several {what} topics; give {option} one of {', '.join(topics)}")
    return topics[0]


class Recording:
    def __init__(self, path: Path, reader: AnyReader, choices: Choices) -> None:
        self._path, self._reader = path, reader
        images, infos = self._firsts(*_IMAGES), self._firsts(_INFO)
        for option, topic in (("--color", choices.color), ("--depth", choices.depth)):
            if topic and topic not in images:
                raise BadInput(f"{topic} has no images; give {option} one of {', '.join(images) or 'none'}")
        depths = [topic for topic, image in images.items() if is_depth(image)]
        colors = [topic for topic in images if topic not in depths]
        self.color = choices.color or _one_of(
            colors, [lambda it: encoding_of(images[it]) != "mono8"], "colour", "--color"
        )
        camera = frame_of(images[self.color])
        preferences = [lambda it: "depth" in it.lower(), lambda it: frame_of(images[it]) == camera]
        self.depth = choices.depth or _one_of(depths, preferences, "depth", "--depth")
        tree = self._tree()
        lineage = tree.lineage(camera)
        if len(lineage) == 1:
            raise BadInput(f"the recording's TF does not place {camera!r}; record /tf and /tf_static too")
        self.map_frame = choices.map_frame or next(
            (it for it in ("map", "odom") if it in lineage), lineage[-1]
        )
        if not choices.map_frame and self.map_frame.startswith(("base_", "camera")):
            raise BadInput(
                f"TF places {camera!r} only in {self.map_frame!r}; record odometry's /tf, or give --frame"
            )
        self.stream = RgbdStream(tree, self.map_frame, choices.slack, choices.floor)
        # DISCO's own recordings hold what perception made of each frame.
        self._detections_topic = self.depth.removesuffix("depth") + "detections"
        capabilities = self._firsts(_CAPABILITIES)
        self.perception = capabilities.get(self.depth.removesuffix("depth") + "capabilities")
        self.detections: dict[int, Any] = {}  # the latest, by stamp
        self.stream.color_info = self._info_for(self.color, images[self.color], infos)
        self.stream.depth_info = self._info_for(self.depth, images[self.depth], infos)

    def shots(self, on_progress: Callable[[float], None]) -> Iterator[Shot]:
        reader, stream = self._reader, self.stream
        wanted = [
            it
            for it in reader.connections
            if it.topic in (self.color, self.depth, self._detections_topic) or it.msgtype == _TF
        ]
        for topic, time, message in self._messages(wanted):
            if topic == self.color:
                stream.add_color(message)
            elif topic == self.depth:
                stream.add_depth(message)
                on_progress((time - reader.start_time) / max(reader.duration, 1))
            elif topic == self._detections_topic:
                self.detections = dict(
                    [*self.detections.items(), (stamp_of(message), message)][-_DETECTIONS_KEPT:]
                )
            else:
                stream.transforms.add(message.transforms, topic.endswith("tf_static"))
            yield from stream.shots()
        yield from stream.shots(is_over=True)

    def _messages(self, connections: Sequence[Any]) -> Iterator[tuple[str, int, Any]]:
        with _as_damage(self._path):
            for connection, time, data in self._reader.messages(connections) if connections else ():
                yield connection.topic, time, self._reader.deserialize(data, connection.msgtype)

    def _firsts(self, *types: str) -> dict[str, Any]:
        """The first message of each such topic."""
        connections = (it for it in self._reader.connections if it.msgtype in types)
        firsts = (next(self._messages([connection]), None) for connection in connections)
        return {topic: message for topic, _, message in filter(None, firsts)}

    def _tree(self) -> Transforms:
        """With all that is static, and the beginning of what is not."""
        tree, links = Transforms(), [it for it in self._reader.connections if it.msgtype == _TF]
        static = [it for it in links if it.topic.endswith("tf_static")]
        moving = self._messages([it for it in links if it not in static])
        for *_, message in takewhile(lambda it: it[1] < self._reader.start_time + _TF_SURVEY, moving):
            tree.add(message.transforms, is_static=False)
        for *_, message in self._messages(static):
            tree.add(message.transforms, is_static=True)
        tree.forget_motion()
        return tree

    @staticmethod
    def _info_for(topic: str, image: Any, infos: dict[str, Any]) -> Any:
        """Of those in its frame, the one whose name is most like its own."""
        alike = [name for name, info in infos.items() if frame_of(info) == frame_of(image)]
        return (
            infos[max(alike, key=lambda name: SequenceMatcher(None, name, topic).ratio())] if alike else None
        )


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each storage format, and each decompressor, raises its own
        raise BadInput(
            f"{path} is damaged or is no rosbag2 recording ({error}); try `ros2 bag reindex`"
        ) from error


@contextmanager
def open_recording(path: Path, choices: Choices) -> Iterator[Recording]:
    """`path` is a recording's folder, or its one MCAP or SQLite file."""
    if not path.exists():
        raise BadInput(f"there is no recording at {path}")
    with _as_damage(path):
        reader = AnyReader([path], default_typestore=get_typestore(Stores.LATEST))
        reader.open()
    with closing(reader):
        yield Recording(path, reader, choices)
