"""Runs the graph's nodes as processes, without the `ros2` tool."""

import fcntl
import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Self

from disco.graph import NodeSpec
from disco_core.errors import BadInput, GraphError
from disco_core.processes import die_with_parent, how_it_ended

_GRACE = 4.0  # seconds for the nodes to stop by themselves, and to save what they have recorded


def _free_shared_memory(since: float) -> None:
    """A node that is killed leaves Fast DDS's 8 MB behind. A living owner holds the lock beside them."""
    for lock in Path("/dev/shm").glob(f"fast*_{'[0-9a-f]' * 16}_el"):
        with suppress(OSError), lock.open() as file:
            if since <= (made := lock.stat().st_mtime) <= time.time():
                time.sleep(max(made + 1 - time.time(), 0))  # a newer one may not be locked yet
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                lock.with_name(lock.name.removesuffix("_el")).unlink()
                lock.unlink()


class Supervisor:
    def __init__(self, specs: list[NodeSpec], namespace: str) -> None:
        self.specs, self.namespace = specs, namespace
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._logs: dict[str, IO[bytes]] = {}
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        self._began = time.time()
        for spec in self.specs:
            self.start(spec)
        return self

    def start(self, spec: NodeSpec) -> None:
        command = [sys.executable, *spec.python_arguments, "--ros-args", "--disable-external-lib-logs"]
        command += ["-r", f"__ns:={self.namespace}"]
        for name, value in spec.parameters.items():
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]  # JSON is YAML
        log = self._logs[spec.name] = self._cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self.processes[spec.name] = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0,  # Ctrl-C reaches only us, and we stop them
            preexec_fn=die_with_parent,
        )

    def __exit__(self, *_: object) -> None:
        with self._cleanup:
            for process in self.processes.values():
                process.terminate()
            deadline = time.monotonic() + _GRACE
            for process in self.processes.values():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(max(deadline - time.monotonic(), 0))
                process.kill()
                process.wait()
            _free_shared_memory(self._began)

    def check(self) -> None:
        """Raises if a node has ended."""
        for name, process in self.processes.items():
            if (status := process.poll()) is None:
                continue
            self._logs[name].seek(0)
            last_words = (self._logs[name].read().decode(errors="replace").strip().splitlines() or [""])[-1]
            if status == 2:
                raise BadInput(last_words)
            said = f": {last_words}" if status > 0 else ""
            raise GraphError(f"the {name} node {how_it_ended(status)}{said}")
