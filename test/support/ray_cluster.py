"""A real Ray cluster of two nodes, on loopback."""

import os
import secrets
from contextlib import contextmanager, suppress
from unittest import mock

import psutil

ENVIRONMENT = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # or Ray swaps 127.0.0.1 for the machine's own address
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(16),
}


def descendants():
    return psutil.Process().children(recursive=True)


def busy_workers():
    busy = []
    for process in descendants():
        with suppress(psutil.Error):
            busy += [process] * "".join(process.cmdline()).startswith("ray::_on_one_thread")
    return busy


@contextmanager
def two_nodes():
    """Gives its address."""
    with mock.patch.dict(os.environ, ENVIRONMENT):
        from ray.cluster_utils import Cluster  # it reads the environment as it is imported

        node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 10**8}
        cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
        try:
            cluster.add_node(**node)
            yield cluster.address
        finally:
            cluster.shutdown()
