"""Messages to a rosbag2 recording in MCAP, which holds their definitions too."""

from pathlib import Path
from typing import Any

import disco_interfaces
from rclpy.serialization import serialize_message
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore


class Recorder:
    def __init__(self, folder: Path) -> None:
        """The folder must be new or empty."""
        if folder.is_dir():
            folder.rmdir()  # rosbags makes its own
        self._types = get_typestore(Stores.ROS2_JAZZY)
        ours: dict[str, Any] = {}
        # A pip install has no ament index.
        shares = (it / "share/disco_interfaces/msg" for it in Path(disco_interfaces.__file__).parents)
        for file in next(filter(Path.is_dir, shares)).glob("*.msg"):
            ours |= get_types_from_msg(file.read_text(), f"disco_interfaces/msg/{file.stem}")
        self._types.register(ours)
        self._writer = Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP)
        self._writer.open()
        self._connections: dict[str, Any] = {}

    @property
    def has_begun(self) -> bool:
        return bool(self._connections)

    def add(self, topic: str, message: Any, stamp: int) -> None:
        if topic not in self._connections:
            kind = f"{type(message).__module__.partition('.')[0]}/msg/{type(message).__name__}"
            self._connections[topic] = self._writer.add_connection(f"/{topic}", kind, typestore=self._types)
        self._writer.write(self._connections[topic], stamp, serialize_message(message))

    def close(self) -> None:
        self._writer.close()
