"""A real Ray cluster of two nodes, on loopback."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import psutil

from support.commands import wait_for

# Without clusters "enabled", Ray keeps to 127.0.0.1; with them it swaps that for the machine's own address.
ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


class Cluster(NamedTuple):
    address: str
    nodes: list[psutil.Popen]

    def processes(self):
        return [process for node in self.nodes for process in (node, *node.children(recursive=True))]

    def busy_workers(self):
        busy = []
        for process in self.processes():
            with suppress(psutil.Error):
                busy += [process] * "".join(process.cmdline()).startswith("ray::_on_one_thread")
        return busy


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def two_nodes():
    port = _free_port()
    cluster = Cluster(f"127.0.0.1:{port}", [])
    common = [
        "start",
        "--block",
        "--node-ip-address=127.0.0.1",
        "--num-cpus=1",
        "--object-store-memory=100000000",
    ]
    with (
        mock.patch.dict(os.environ, ENVIRONMENT),
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
    ):
        head = [
            "--head",
            f"--port={port}",
            "--include-dashboard=false",
            "--disable-usage-stats",
            f"--temp-dir={folder}",
        ]
        try:
            for number, role in enumerate([head, [f"--address={cluster.address}"]]):
                log = Path(folder, f"node{number}.log")
                with log.open("w") as file:
                    command = [Path(sys.executable).with_name("ray"), *common, *role]
                    environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
                    cluster.nodes.append(
                        psutil.Popen(command, stdout=file, stderr=subprocess.STDOUT, env=environment)
                    )
                wait_for(lambda log=log: "Ray runtime started" in log.read_text())
            yield cluster
        finally:
            for process in cluster.processes():
                with suppress(psutil.Error):
                    process.kill()
