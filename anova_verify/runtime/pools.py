"""Local threads and processes as pools of workers, each a `concurrent.futures.Executor`."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from anova_verify.runtime.run import Run, running, using

Job = Callable[[], Any]


@dataclass(frozen=True)
class Pool:
    """`wrap` makes a job run under the caller's limits, wherever the executor puts it."""

    executor: Executor
    width: int
    wrap: Callable[[Job], Job]


def portable(run: Run, job: Job, *, disk: bool) -> Job:
    """The job for another process, whose clock may differ from ours: it gets the time left."""
    return partial(_elsewhere, job, run.remaining, run.out if disk else None)


def _elsewhere(job: Job, seconds: float, out: Any) -> Any:
    with running(time_limit=seconds, out=out, jobs=1) as run, using(replace(run, progress=None)):
        return job()


def _within(run: Run, job: Job) -> Any:
    with using(run):
        return job()


@contextmanager
def threads(run: Run, pending: dict[Future[Any], Any]) -> Iterator[Pool]:
    """Threads, for work that frees the interpreter's lock. They stop at their next `tick`."""
    stop = threading.Event()
    inner = replace(
        run, cores=1, scheduler=None, cancelled=lambda: stop.is_set() or run.cancelled()
    )
    executor = ThreadPoolExecutor(run.jobs)
    try:
        yield Pool(executor, run.jobs, lambda job: partial(_within, inner, job))
    finally:
        stop.set()
        executor.shutdown(cancel_futures=True)


@contextmanager
def processes(run: Run, pending: dict[Future[Any], Any]) -> Iterator[Pool]:
    """Local processes. Idle ones are kept for the rest of the run; busy ones are killed."""
    from loky import ProcessPoolExecutor

    executor = run.pools.pop(run.jobs, None)
    if executor is None:
        executor = ProcessPoolExecutor(run.jobs, initializer=_serve, initargs=(os.getpid(),))
    try:
        yield Pool(executor, run.jobs, lambda job: portable(run, job, disk=True))
    finally:
        if pending or run.closing is None:
            executor.shutdown(kill_workers=True)
        else:
            run.pools[run.jobs] = executor
            run.closing.callback(executor.shutdown, kill_workers=True)


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it even if that is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
