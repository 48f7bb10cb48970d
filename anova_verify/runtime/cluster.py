"""An existing Dask cluster as a pool. Its workers need this package, and no shared disk."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from anova_verify.model.errors import InputError
from anova_verify.runtime.pools import Job, Pool, portable
from anova_verify.runtime.run import Run, current, using

CONNECT_SECONDS = 10


def connect(run: Run) -> Any:
    """The run's client, which is made on first use and closed with the run."""
    if run.scheduler not in run.pools:
        try:
            from distributed import Client
            from distributed.comm.addressing import get_address_host_port
        except ImportError:
            raise InputError("a scheduler needs the extra `dask`: pip install '.[dask]'") from None
        try:
            # A client that fails on a malformed address hangs later, when it is collected.
            get_address_host_port(str(run.scheduler))
            seconds = min(CONNECT_SECONDS, run.remaining + 1)
            client = Client(run.scheduler, timeout=seconds, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {run.scheduler}: {error}") from None
        run.pools[run.scheduler] = client
        if run.closing is not None:
            run.closing.callback(client.close)
    return run.pools[run.scheduler]


@contextmanager
def cluster(run: Run, pending: dict[Future[Any], Any]) -> Iterator[Pool]:
    client = connect(run)
    executor = client.get_executor(pure=False)
    width = max(sum(client.nthreads().values()), 1)
    try:
        yield Pool(executor, width, lambda job: portable(run, partial(_on_worker, job), disk=False))
    finally:
        executor.shutdown(wait=False)


def _on_worker(job: Job) -> Any:
    """Dask cannot stop a running task, but marks it cancelled once no client wants it."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with using(replace(current(), cancelled=lambda: bool(task.state == "cancelled"))):
        return job()
