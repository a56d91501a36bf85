"""Messages to a rosbag2 recording in MCAP, which holds their definitions too."""

import array
from pathlib import Path
from typing import Any

import disco_interfaces
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore


def _name_of(message: Any) -> str:
    return f"{type(message).__module__.partition('.')[0]}/msg/{type(message).__name__}"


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
        self._unstamped: list[tuple[str, Any]] = []

    def add(self, topic: str, message: Any, stamp: int | None) -> None:
        """One with no stamp takes that of the next."""
        if stamp is None:
            self._unstamped.append((topic, message))
            return
        while self._unstamped:
            self.add(*self._unstamped.pop(), stamp)
        name = _name_of(message)
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(f"/{topic}", name, typestore=self._types)
        self._writer.write(
            self._connections[topic], stamp, self._types.serialize_cdr(self._own(message), name)
        )

    def _own(self, value: Any) -> Any:
        """As rosbags holds it. rclpy's serialiser leaves stray memory in its padding, and after the end."""
        if isinstance(value, array.array):
            return np.frombuffer(value, value.typecode)
        if isinstance(value, list):
            return list(map(self._own, value))
        if not hasattr(value, "get_fields_and_field_types"):
            return value
        fields = {name: self._own(getattr(value, name)) for name in value.get_fields_and_field_types()}
        return self._types.types[_name_of(value)](**fields)

    def close(self) -> None:
        self._writer.close()
