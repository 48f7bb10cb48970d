"""A client of an existing Dask cluster. Its workers need this package, and no shared disk."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any

from anova_verify.model.errors import InputError, WorkerLost

CONNECT_SECONDS = 10
# How long a request may keep us from the clock, and how often workers are counted.
REPLY_SECONDS, COUNT_SECONDS = 0.25, 1.0


class Cluster:
    """Turns each of Dask's ways to fail into one of our errors."""

    def __init__(self, address: str, remaining: float) -> None:
        try:
            from distributed import Client
            from distributed.comm.addressing import get_address_host_port
        except ImportError:
            raise InputError("a scheduler needs the extra `dask`: pip install '.[dask]'") from None
        try:
            # A client that fails on a malformed address hangs later, when it is collected.
            get_address_host_port(str(address))
            seconds = min(CONNECT_SECONDS, remaining + 1)
            self._client = Client(address, timeout=seconds, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._address = address
        self._threads: int | None = None
        self._counted = -math.inf

    def executor(self) -> Executor:
        executor: Executor = self._client.get_executor(pure=False)
        return executor

    def threads(self) -> int | None:
        """How many jobs it can run at once, as workers come and go. None until it has said."""
        self.require_connection()
        if time.monotonic() > self._counted + COUNT_SECONDS:
            with suppress(OSError):  # A slow scheduler is not a lost one.
                self._threads = sum(self._client.nthreads(callback_timeout=REPLY_SECONDS).values())
            self._counted = time.monotonic()
        return self._threads

    @property
    def connected(self) -> bool:
        return bool(self._client.status == "running")

    def require_connection(self) -> None:
        if not self.connected:
            raise WorkerLost(f"the Dask scheduler at {self._address} is gone")

    def require_delivered(self, future: Future[Any]) -> None:
        """Raise if this job ended by a failure of the cluster, and not by its own doing."""
        from distributed import KilledWorker

        if future.cancelled():
            self.require_connection()
            raise WorkerLost("the Dask cluster cancelled a job")
        if isinstance(future.exception(), KilledWorker):
            raise WorkerLost("each worker that took one job died; it may have run out of memory")

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=REPLY_SECONDS)


def task_cancelled() -> Callable[[], bool]:
    """On a worker: Dask cannot stop a running task, but marks it once no client wants it."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return lambda: bool(task.state == "cancelled")
