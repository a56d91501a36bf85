"""Fixtures that put the stand-in for Unity where the real ai2thor package will start it."""

import json
import os
import shlex
import socket
import sys
import threading
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from disco_control.fine.policy import SHIPPED_POLICY
from disco_core.weights import load_weights, save_weights
from disco_perception.models import SHIPPED_PERCEPTION
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.thor.requirements import ALFRED_VERSION, client_version

HAS_THOR = bool(find_spec("ai2thor"))
IS_ALFREDS = HAS_THOR and client_version() == ALFRED_VERSION
alfred_version = pytest.mark.skipif(not IS_ALFREDS, reason="needs ai2thor 2.1.0")
newer_version = pytest.mark.skipif(IS_ALFREDS, reason="needs ai2thor 5")


def write_program(path, line):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return path


def listening_display():
    """Something that accepts connections where an X server would. The stand-in draws without one."""
    server = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=lambda: [server.accept()[0].close() for _ in iter(int, 1)], daemon=True).start()
    return f"127.0.0.1:{server.getsockname()[1] - 6000}"


class StandIn:
    def __init__(self, binary, log):
        self.binary, self.log = binary, log
        self.flags = "--sim", "ai2thor", "--thor-binary", binary
        self.engine = Engine.of("ai2thor", str(binary))

    @property
    def entries(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()] if self.log.exists() else []

    @property
    def calls(self):
        return [entry["call"] for entry in self.entries if entry["call"]]

    @property
    def survivors(self):
        processes = [
            psutil.Process(pid) for pid in {it["pid"] for it in self.entries} if psutil.pid_exists(pid)
        ]
        return [
            it for it in psutil.wait_procs(processes, timeout=3)[1] if it.status() != psutil.STATUS_ZOMBIE
        ]


@pytest.fixture(scope="session")
def thor_folder(tmp_path_factory, tiny_alfred):
    """The home folder is a scratch one, and any download would go to a closed port."""
    folder, tests = tmp_path_factory.mktemp("my thor"), Path(__file__).parent.parent
    python = f"PYTHONPATH={shlex.quote(str(tests))} exec {shlex.quote(sys.executable)}"
    write_program(folder / "thor build", f'{python} -m support.unity "$@"')
    write_program(folder / "bin/xdpyinfo", "true")
    cache = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {
            "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": cache,
            "HOME": str(folder),
            "http_proxy": "http://127.0.0.1:9",
            "no_proxy": "127.0.0.1",
            "DISPLAY": listening_display(),
            "STAND_IN_ALFRED": str(tiny_alfred),
            "STAND_IN_LOG": str(folder / "calls.jsonl"),
        }.items():
            patch.setenv(name, value)
        yield folder


@pytest.fixture
def thor(thor_folder):
    (thor_folder / "calls.jsonl").unlink(missing_ok=True)
    return StandIn(thor_folder / "thor build", thor_folder / "calls.jsonl")


@pytest.fixture(scope="session")
def thor_weights(tmp_path_factory):
    """The stand-in draws the embedded simulator's frames, so the shipped networks suit it once relabelled."""
    folder, files = tmp_path_factory.mktemp("weights"), []
    for part, shipped in (("perception", SHIPPED_PERCEPTION), ("fine-policy", SHIPPED_POLICY)):
        tensors, card = load_weights(shipped, part)
        save_weights(folder / shipped.name, part, tensors, card | {"body": "ai2thor"})
        files.append(str(folder / shipped.name))
    return files
