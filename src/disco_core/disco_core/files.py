"""Reading users' files, and writing ours so that a crash never leaves half of one."""

import os
from pathlib import Path

from disco_core.errors import BadInput

MAPS_FOLDER = "~/.local/share/disco/maps"


def read_text(path: Path, what: str, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
        if len(content) > max_bytes:
            raise BadInput(f"{what} {path} is over the limit of {max_bytes:,} bytes")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"cannot read {what} {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{what} {path}, line {line}: this is not UTF-8 text; save it as UTF-8") from error


def write_atomically(path: Path, content: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # a full disk names no file
    finally:
        partial.unlink(missing_ok=True)
