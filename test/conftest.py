import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from disco.isolation import loopback_environment
from support.tiny_alfred import write_tiny_alfred

os.environ.update(
    loopback_environment(), ROS_DOMAIN_ID=str(1 + os.getpid() % 100), ROS_PYTHON_CHECK_FIELDS="1"
)
os.environ["OMP_NUM_THREADS"] = "1"  # tests run side by side, and torch's idle threads spin
threadpool_limits(1)  # as do those of NumPy, which is loaded already
collect_ignore = [] if find_spec("ai2thor") else ["thor"]
pytest_plugins = ["support.thor"]
settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def alfred():
    if not os.environ.get("ALFRED"):
        pytest.skip("needs ALFRED's data: make test ALFRED=DIR")
    return Path(os.environ["ALFRED"]).expanduser()


@pytest.fixture(scope="session")
def tiny_alfred(tmp_path_factory):
    return write_tiny_alfred(tmp_path_factory.mktemp("tiny alfred"))


@pytest.fixture(scope="session")
def parser():
    from disco_task.parser import Parser

    return Parser.load()


@pytest.fixture(scope="session")
def interpreter(parser):
    from disco_task.interpreter import Interpreter

    return Interpreter(parser)
