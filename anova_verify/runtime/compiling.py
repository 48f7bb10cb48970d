"""Keep to the time limit while numba compiles a kernel, which takes seconds on a first run.

The compiler cannot be stopped, and its work is worth keeping. So it runs in a thread, which goes on
to fill numba's cache if the limit comes first. Python waits for that thread before it exits.
"""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

from anova_verify.checker.replay.compiled import run_compiler
from anova_verify.runtime.pools import POLL_SECONDS
from anova_verify.runtime.run import current, tick

_unfinished: set[Future[Any]] = set()

if hasattr(os, "register_at_fork"):  # A child would inherit the compiler's lock, held for ever.
    os.register_at_fork(before=lambda: wait(_unfinished.copy()))


@contextmanager
def compiling_in_time() -> Iterator[None]:
    """Inside, the first call of a kernel may raise `OutOfTime`, as `tick` does."""
    token = run_compiler.set(_in_time)
    try:
        yield
    finally:
        run_compiler.reset(token)


def _in_time(compiler: Callable[[], Any]) -> Any:
    if current().deadline == math.inf:
        return compiler()
    executor = ThreadPoolExecutor(1)
    _unfinished.add(future := executor.submit(compiler))
    future.add_done_callback(_unfinished.discard)
    executor.shutdown(wait=False)
    while not wait([future], POLL_SECONDS).done:
        tick("compiling")
    return future.result()
