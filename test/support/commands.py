"""The installed `disco` command, run as a user runs it."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

DISCO = sys.executable, str(Path(sys.executable).with_name("disco"))


def start(*arguments):
    return subprocess.Popen(
        [*DISCO, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def disco(*arguments, **options):
    return subprocess.run(
        [*DISCO, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )


def answer(*arguments):
    done = disco(*arguments, "--json")
    assert done.returncode == 0, done.stderr + done.stdout
    return json.loads(done.stdout)


def refusal(*arguments, **options):
    """The one line that bad input gets."""
    done = disco(*arguments, **options)
    lines = done.stderr.splitlines()
    assert (done.returncode, len(lines)) == (2, 1), done.stderr
    return lines[0]


def wait_for(holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := holds()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def nodes_of(run):
    """Of a `disco run`, by name, once the robot is moving."""
    while "[1/" not in (line := run.stderr.readline()):
        assert line, "the run ended early"
    children = psutil.Process(run.pid).children()
    return {it.cmdline()[4].removesuffix(".node").rpartition("_")[2]: it for it in children}


def addresses_of(command):
    """Those of all its sockets, and of its descendants'."""
    family = [parent := psutil.Process(command.pid), *parent.children(recursive=True)]
    return {it.laddr.ip for process in family for it in process.net_connections("inet")}
