"""Runs independent jobs in local processes or on a Ray cluster, and outlasts the death of a worker."""

import multiprocessing
import os
import signal
import socket
import traceback
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from disco_core.errors import BadInput, CannotStart, GraphError
from disco_core.processes import die_with_parent, reuse_freed_memory
from disco_core.slots import Slot

ATTEMPTS = 3  # a job that takes its worker down this often is a crash


class Crash(NamedTuple):
    traceback: str


_KILLED = Crash(f"its worker process died {ATTEMPTS} times")


def or_crash[Job](function: Callable[[Job], Any], job: Job) -> Any:
    try:
        return function(job)
    except CannotStart:
        raise
    except Exception:
        return Crash(traceback.format_exc())


def _on_one_thread[Job](function: Callable[[Job], Any], job: Job) -> Any:
    try:
        with threadpool_limits(1):  # sums must not depend on how many cores a worker happens to have
            return or_crash(function, job)
    except CannotStart as error:
        return error


def _start_worker(slot: Slot) -> None:
    os.environ.update(slot)
    die_with_parent()
    reuse_freed_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@dataclass(frozen=True)
class Workers:
    count: int | None = None  # of local processes; None for one on each core
    ray_address: str = ""
    slots: Sequence[Slot] = ({},)  # the local processes take them in turn

    def map[Job](self, function: Callable[[Job], Any], jobs: Sequence[Job]) -> Iterator[tuple[Job, Any]]:
        """Each job with its result or its Crash, as they finish."""
        if not jobs:
            return
        with closing((self._on_ray if self.ray_address else self._locally)(function, jobs)) as results:
            for job, result in results:
                if isinstance(result, CannotStart):
                    raise result
                yield job, result

    def map_or_raise[Job](
        self, function: Callable[[Job], Any], jobs: Sequence[Job], name: Callable[[Job], str] = str
    ) -> Iterator[tuple[Job, Any]]:
        """The same, but a crash ends it."""
        for job, result in self.map(function, jobs):
            if isinstance(result, Crash):
                raise GraphError(f"{name(job)} crashed: {result.traceback.splitlines()[-1]}")
            yield job, result

    def _locally[Job](
        self, function: Callable[[Job], Any], jobs: Sequence[Job]
    ) -> Generator[tuple[Job, Any]]:
        # A pool for each worker, since one death breaks a whole pool and would hide which job caused it.
        def new_pool(slot: Slot) -> ProcessPoolExecutor:
            pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_worker, (slot,))
            slot_of[pool] = slot
            return pool

        slot_of: dict[ProcessPoolExecutor, Slot] = {}
        count = min(self.count or len(os.sched_getaffinity(0)), len(jobs))
        idle = [new_pool(self.slots[number % len(self.slots)]) for number in range(count)]
        waiting, deaths = deque(range(len(jobs))), Counter[int]()
        running: dict[Future[Any], tuple[int, ProcessPoolExecutor]] = {}
        try:
            while waiting or running:
                while waiting and idle:
                    index, pool = waiting.popleft(), idle.pop()
                    try:
                        running[pool.submit(_on_one_thread, function, jobs[index])] = index, pool
                    except BrokenProcessPool:  # it died between two jobs
                        waiting.appendleft(index)
                        idle.append(new_pool(slot_of[pool]))
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    index, pool = running.pop(future)
                    died = isinstance(future.exception(), BrokenProcessPool)
                    idle.append(new_pool(slot_of[pool]) if died else pool)
                    deaths[index] += died
                    if died and deaths[index] < ATTEMPTS:
                        waiting.appendleft(index)
                    else:
                        yield jobs[index], _KILLED if died else future.result()
        finally:
            for pool in (*idle, *(pool for _, pool in running.values())):
                for process in list(pool._processes.values()):  # no public way before Python 3.14
                    process.terminate()
                pool.shutdown(cancel_futures=True)

    def _on_ray[Job](self, function: Callable[[Job], Any], jobs: Sequence[Job]) -> Generator[tuple[Job, Any]]:
        try:
            import ray
        except ImportError as error:
            raise BadInput('--ray needs Ray; in the DISCO folder, run: pip install ".[ray]"') from error
        host, _, port = self.ray_address.removeprefix("ray://").rpartition(":")
        try:
            if self.ray_address != "auto":  # Ray itself would retry a wrong address for many minutes
                socket.create_connection((host, int(port)), timeout=5).close()
            ray.init(self.ray_address, log_to_driver=False, logging_level="ERROR")
        except (OSError, ValueError, OverflowError) as error:
            raise BadInput(
                f"no Ray cluster answers at {self.ray_address!r}; give its head's HOST:PORT"
            ) from error
        try:
            remote = ray.remote(num_cpus=1, max_retries=ATTEMPTS - 1)(_on_one_thread)
            running = {remote.remote(function, job): job for job in jobs}
            while running:
                (done,), _ = ray.wait(list(running))
                try:
                    result = ray.get(done)
                except (ray.exceptions.WorkerCrashedError, ray.exceptions.NodeDiedError):
                    result = _KILLED
                yield running.pop(done), result
        finally:
            ray.shutdown()
