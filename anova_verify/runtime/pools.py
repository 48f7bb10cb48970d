"""The four places where a job can run: this thread, other threads, processes, or a cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any

from anova_verify.model.errors import WorkerLost
from anova_verify.runtime.cluster import Cluster, task_cancelled
from anova_verify.runtime.run import Resources, Run, using, warn

Job = Callable[[], Any]

POLL_SECONDS = 0.05


class Pool:
    """Runs numbered jobs, `width` at a time. This one runs each at once, in the calling thread."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.pending: dict[Future[Any], int] = {}

    @property
    def width(self) -> int:
        return 1

    @property
    def has_room(self) -> bool:
        return len(self.pending) < self.width

    def start(self, number: int, job: Job, deadline: float) -> None:
        self.pending[self._submit(job, deadline)] = number

    def finished(self) -> dict[int, Future[Any]]:
        """The jobs that end within a moment. Raises `WorkerLost` if one never will."""
        done = wait(self.pending, POLL_SECONDS, FIRST_COMPLETED).done
        for future in done:
            self._require_delivered(future)
        return {self.pending.pop(future): future for future in done}

    def close(self) -> None:
        """Stop the jobs that are pending."""

    def _submit(self, job: Job, deadline: float) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(_within(replace(self.run, deadline=deadline), job))
        return future

    def _require_delivered(self, future: Future[Any]) -> None:
        """Raise if the job ended by a failure of the pool, and not by its own doing."""


class Threads(Pool):
    """For work that frees the interpreter's lock. A job stops at its next `tick`."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._width, self._closed = run.jobs, False
        self._executor = ThreadPoolExecutor(self._width)

    @property
    def width(self) -> int:
        return self._width

    def close(self) -> None:
        self._closed = True
        self._executor.shutdown(cancel_futures=True)

    def _submit(self, job: Job, deadline: float) -> Future[Any]:
        inner = replace(self.run, deadline=deadline, cores=1, cancelled=self._cancelled)
        return self._executor.submit(copy_context().run, _within, inner, job)

    def _cancelled(self) -> bool:
        return self._closed or self.run.cancelled()


class Processes(Pool):
    """On closing, idle processes are kept for the rest of the run, and busy ones are killed."""

    def __init__(self, run: Run) -> None:
        from loky import ProcessPoolExecutor

        super().__init__(run)
        self._width = run.jobs
        idle = run.resources.idle.pop(self._width, None) if run.resources else None
        self._executor = idle or ProcessPoolExecutor(
            self._width, initializer=_serve, initargs=(os.getpid(),)
        )

    @property
    def width(self) -> int:
        return self._width

    def close(self) -> None:
        resources = self.run.resources
        if self.pending or resources is None:
            self._executor.shutdown(kill_workers=True)
        else:
            resources.idle[self._width] = self._executor
            resources.closing.callback(self._executor.shutdown, kill_workers=True)

    def _submit(self, job: Job, deadline: float) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future = self._executor.submit(_in_process, job, deadline, self.run.out)
        except BrokenExecutor as error:  # An idle worker has died.
            future.set_exception(error)
        return future

    def _require_delivered(self, future: Future[Any]) -> None:
        if isinstance(error := future.exception(), BrokenExecutor):
            raise WorkerLost("a worker died; it may have run out of memory") from error


class Remote(Pool):
    """A Dask cluster, which itself reruns the jobs of a worker that dies."""

    def __init__(self, run: Run, cluster: Cluster) -> None:
        super().__init__(run)
        self._cluster, self._executor = cluster, cluster.executor()
        self._warned = False

    @property
    def width(self) -> int:
        return self._cluster.threads() or 1

    def finished(self) -> dict[int, Future[Any]]:
        if self._cluster.threads() == 0 and not self._warned:
            warn("the Dask cluster has no worker; waiting for one")
            self._warned = True
        return super().finished()

    def close(self) -> None:
        if self._cluster.connected:
            self._executor.shutdown(wait=False)

    def _submit(self, job: Job, deadline: float) -> Future[Any]:
        self._cluster.require_connection()
        return self._executor.submit(_on_cluster, job, deadline - time.monotonic())

    def _require_delivered(self, future: Future[Any]) -> None:
        self._cluster.require_delivered(future)


def pool_for(run: Run, *, several: bool, threads: bool = False) -> Pool:
    """The run's cluster, or else its cores if there are `several` jobs."""
    if run.scheduler and run.resources:
        return Remote(run, run.resources.clusters[run.scheduler])
    if not several or run.jobs == 1:
        return Pool(run)
    if threads:
        return Threads(run)
    from multiprocessing import current_process

    # A daemon, such as a worker of the user's own pool, may start no processes.
    return Pool(run) if current_process().daemon else Processes(run)


def _within(run: Run, job: Job) -> Any:
    with using(run):
        return job()


def _in_process(job: Job, deadline: float, out: Path | None) -> Any:
    """The monotonic clock is the same for all processes, so starting this one used up time too."""
    return _within(Run(deadline, out, cores=1, resources=Resources()), job)


def _on_cluster(job: Job, seconds: float) -> Any:
    deadline = time.monotonic() + seconds
    return _within(Run(deadline, cores=1, cancelled=task_cancelled(), resources=Resources()), job)


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it even if that is killed."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
