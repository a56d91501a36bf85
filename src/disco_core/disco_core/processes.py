"""What we ask of Linux for a process, such as that it never outlives its parent.

`python -m disco_core.processes LOG PROGRAM ARGUMENT...` becomes such a process, with its output in LOG.
"""

import ctypes
import os
import signal
import sys

_PR_SET_PDEATHSIG = 1
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def die_with_parent(number: int = signal.SIGTERM) -> None:
    """Call it in the child. Linux then ends the child even if the parent is killed outright."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, number)


def how_it_ended(status: int) -> str:
    return f"was killed by {signal.Signals(-status).name}" if status < 0 else f"exited with status {status}"


def own_ports() -> dict[str, str]:
    """For loopback.xml. A process that takes over the shared-memory port of a killed one may stay deaf."""
    offset = 77 + 2 * (os.getpid() % 73)  # past the ports for discovery, and within a domain's 250
    return {"DISCO_PORT_OFFSET": str(offset)}


def give_way() -> None:
    """The calling thread, and those that it starts, get the processor when the robot's nodes have had it."""
    os.nice(10)


def wait_for_turns() -> None:
    """Once woken, it and its later threads let the sender finish, and then take all its messages at once."""
    if os.sched_getscheduler(0) == os.SCHED_OTHER:  # a user's real-time policy stays
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def reuse_freed_memory() -> None:
    """Or glibc gives each frame's buffers back to Linux, and faulting them in again costs milliseconds."""
    for option, megabytes in ((_M_TRIM_THRESHOLD, 64), (_M_MMAP_THRESHOLD, 8)):
        ctypes.CDLL(None).mallopt(option, megabytes * 2**20)


if __name__ == "__main__":
    die_with_parent(signal.SIGKILL)
    log = os.open(sys.argv[1], os.O_WRONLY | os.O_APPEND)
    for stream in (1, 2):
        os.dup2(log, stream)
    os.execv(sys.argv[2], sys.argv[2:])
