"""What AI2-THOR needs to start. Each check says what it found, or raises BadInput with the cure."""

import ctypes.util
import os
import re
import socket
from importlib import metadata
from pathlib import Path

from disco_core.errors import BadInput

ALFRED_VERSION, NEWER_VERSION = "2.1.0", "5.0.0"
_X_PORT = 6000


def _installed(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return ""


def client_version() -> str:
    if (version := _installed("ai2thor")) not in (ALFRED_VERSION, NEWER_VERSION):
        raise BadInput(
            f"ai2thor is {f'version {version}' if version else 'not installed'}; in the DISCO folder, run "
            f'pip install -e ".[thor2]" for ALFRED\'s {ALFRED_VERSION}, or ".[thor5]" for {NEWER_VERSION}'
        )
    return version


def require_alfred_version() -> None:
    if client_version() != ALFRED_VERSION:
        raise BadInput(
            f"ALFRED's episodes cannot be run or scored on ai2thor {NEWER_VERSION}: its objects "
            f'differ, so their scenes do not restore; use {ALFRED_VERSION}, from pip install -e ".[thor2]"'
        )


def is_headless() -> bool:
    """Whether it will draw through Vulkan, with no X server."""
    has_none = not os.environ.get("DISPLAY") and client_version() == NEWER_VERSION
    return has_none and bool(ctypes.util.find_library("vulkan"))


def check_display() -> str:
    if is_headless():
        return "none, so it draws through Vulkan"
    display, cure = (
        os.environ.get("DISPLAY", ""),
        "start an X server with GLX and name it, as in --x-display 0",
    )
    if client_version() == NEWER_VERSION:
        cure += ", or install libvulkan1 and unset DISPLAY to run headless"
    if not (parts := re.fullmatch(r"(.*):(\d{1,5})(\.\d+)?", display)):
        raise BadInput(
            f"AI2-THOR needs a display, and DISPLAY is {repr(display) if display else 'unset'}; {cure}"
        )
    host, number, _ = parts.groups()
    is_local = host in ("", "unix")
    try:
        with socket.socket(socket.AF_UNIX if is_local else socket.AF_INET) as probe:
            probe.settimeout(5)
            probe.connect(f"/tmp/.X11-unix/X{number}" if is_local else (host, _X_PORT + int(number)))
    except (OSError, OverflowError) as error:
        raise BadInput(f"no X server answers at display {display}; {cure}") from error
    return display


def check_binary(binary: str) -> str:
    if not (Path(binary).is_file() and os.access(binary, os.X_OK)):
        raise BadInput(
            f"{binary} is not an executable file; --thor-binary takes the program in an AI2-THOR build"
        )
    return binary
