"""A folder of collected shards: one compressed NumPy file for each scene, and a description of them all."""

import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from disco_core.errors import BadInput
from disco_core.files import read_text, write_atomically
from disco_lab.collection.views import Shard

FORMAT = 1
DESCRIPTION = "collection.json"


class Collection:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.description = json.loads(
                read_text(folder / DESCRIPTION, "description of a collection", 100_000)
            )
            version = self.description["format"]
        except (ValueError, KeyError, TypeError) as error:
            raise BadInput(f"{folder / DESCRIPTION} is damaged; run `disco collect` again") from error
        if version != FORMAT:
            raise BadInput(f"{folder} holds data of format {version}, and this DISCO reads {FORMAT}")

    @staticmethod
    def start(folder: Path, description: dict[str, Any]) -> "Collection":
        """Or goes on with one that was begun with the same settings."""
        description = {"format": FORMAT, **description}
        if not (folder / DESCRIPTION).exists():
            if any(folder.glob("*.npz")):
                raise BadInput(f"{folder} has .npz files that are not DISCO's; use another --out")
            write_atomically(folder / DESCRIPTION, json.dumps(description, indent=1) + "\n")
        collection = Collection(folder)
        for name, value in description.items():
            if (earlier := collection.description.get(name)) != value:
                cure = "repeat its settings, or use another --out"
                raise BadInput(f"{folder} holds data with {name} {earlier!r}, not {value!r}; {cure}")
        return collection

    def file(self, scene: int) -> Path:
        return self.folder / f"{scene:07}.npz"

    @property
    def files(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]*.npz"))


def packed(shard: Shard) -> bytes:
    buffer = io.BytesIO()
    # As np.savez_compressed, whose fixed level would take longer than drawing the frames.
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, values in shard.items():
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, values)
    return buffer.getvalue()


def read_shard(file: Path, *names: str) -> Shard:
    """The named fields, or all."""
    try:
        with np.load(file) as archive:
            return {name: archive[name] for name in archive if name in names or not names}
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise BadInput(f"{file} is damaged ({error}); delete it, and run `disco collect` again") from error
