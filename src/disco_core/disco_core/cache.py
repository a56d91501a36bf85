"""The user's cache folder."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from disco_core.errors import BadInput
from disco_core.files import write_atomically
from disco_core.weights import digest


def kept[T](
    name: str, make: Callable[[], bytes], read: Callable[[Path], T], made_of: Sequence[Path | bytes]
) -> T:
    """What is slow to make stays in the user's cache, for as long as what it is `made_of` is the same."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "disco"
    file = cache / f"{digest(*made_of)}-{name}"
    if not file.exists():
        write_atomically(file, make())
    try:
        return read(file)
    except Exception as error:  # the readers have no narrower kind in common
        raise BadInput(f"{file} is damaged; delete it, and it will be made again") from error
