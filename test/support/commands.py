"""The installed `disco` command, run as a user runs it."""

import json
import subprocess
import sys
import time
from pathlib import Path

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


def refusal(*arguments):
    """The one line that bad input gets."""
    done = disco(*arguments)
    assert done.returncode == 2, done.stderr
    (line,) = done.stderr.splitlines()
    return line


def wait_for(holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := holds()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value
