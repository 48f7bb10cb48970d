"""The limits and resources of the work in hand. They are ambient, and they nest."""

import logging
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from anova_verify.model.errors import Cancelled, InputError, OutOfTime, brief, integer
from anova_verify.runtime.cluster import Cluster
from anova_verify.runtime.progress import Progress

if TYPE_CHECKING:
    from anova_verify.model.answer import Answer

MAX_JOBS = 1024
# Seconds past the deadline in which what was found in time may still be checked.
GRACE = 0.25


class Options(TypedDict, total=False):
    """What every search takes.

    time_limit: seconds for encoding, search and checking together.
    out: a folder where certificates are kept, and from which a search resumes.
    jobs: how many cores to use; all of them by default.
    scheduler: the address of a Dask cluster that takes the jobs.
    """

    time_limit: float | None
    out: str | os.PathLike[str] | None
    jobs: int | None
    scheduler: str | None


@dataclass
class Resources:
    """What is slow to start. Nested runs share it, and the outermost closes it."""

    closing: ExitStack = field(default_factory=ExitStack)
    clusters: dict[str, Cluster] = field(default_factory=dict)
    # Executors whose processes have nothing to do, by their number of processes.
    idle: dict[int, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    """The options in force. `deadline` is a reading of `time.monotonic`."""

    deadline: float = math.inf
    out: Path | None = None
    cores: int | None = None
    scheduler: str | None = None
    # Every answer made inside this run, nested runs included.
    answers: list["Answer"] = field(default_factory=list)
    # Answers of a worker or an earlier attempt. A search checks their certificates to start from.
    known: tuple["Answer", ...] = ()
    # Whether a search that finds its question in `known` stops once it has checked that.
    check_only: bool = False
    # The folder where `map_jobs` keeps finished jobs.
    checkpoints: Path | None = None
    cancelled: Callable[[], bool] = lambda: False
    progress: Progress = field(default=Progress(silent=True))
    resources: Resources | None = None

    @property
    def remaining(self) -> float:
        return max(self.deadline - time.monotonic(), 0.0)

    @property
    def jobs(self) -> int:
        if self.cores is not None:
            return self.cores
        from loky import cpu_count

        return int(cpu_count())

    def with_grace(self) -> Self:
        return replace(self, deadline=self.deadline + GRACE)

    def tick(self, note: str = "") -> None:
        if time.monotonic() >= self.deadline:
            raise OutOfTime("the time limit was reached")
        if self.cancelled():
            raise Cancelled("the job was cancelled")
        self.progress.show(note)


@dataclass(eq=False)
class _Block:
    """An open `running` of the main thread, and the threads that were there before it."""

    run: Run
    older_threads: list[threading.Thread]


_run: ContextVar[Run | None] = ContextVar("run", default=None)
# A new thread has no context, and Python does not say who started it. So it follows these.
_main_blocks: list[_Block] = []


def current() -> Run:
    """The run of this context, or else that of the main thread's innermost `running`."""
    return _run.get() or _innermost(_main_blocks)


def _innermost(blocks: list[_Block]) -> Run:
    last = [] if threading.current_thread() is threading.main_thread() else blocks[-1:]
    return last[0].run if last else Run()


def tick(note: str = "") -> None:
    """Show progress, and raise `OutOfTime` or `Cancelled` to stop. Call it every 0.1 s or so."""
    current().tick(note)


def warn(message: str) -> None:
    """Log a warning, clear of the progress line."""
    current().progress.clear()
    logging.getLogger("anova_verify").warning(message)


@contextmanager
def using(run: Run) -> Iterator[Run]:
    token = _run.set(run)
    try:
        yield run
    finally:
        _run.reset(token)


@contextmanager
def running(**options: Unpack[Options]) -> Iterator[Run]:
    """Apply `time_limit`, `out`, `jobs` and `scheduler` to every search inside.

    An outer time limit still holds. A block of the main thread also holds in other threads, such
    as a pool's. Only a thread that is older than the block, and opens its own, starts afresh.
    """
    thread = threading.current_thread()
    around = [block for block in _main_blocks.copy() if thread not in block.older_threads]
    with ExitStack() as stack:
        stack.enter_context(using(_run.get() or _innermost(around)))
        run = stack.enter_context(applied(**options))
        if thread is threading.main_thread():
            block = _Block(run, threading.enumerate())
            _main_blocks.append(block)
            stack.callback(_main_blocks.remove, block)
        yield run


@contextmanager
def applied(
    *,
    time_limit: float | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Run]:
    """Apply the options of one call, within the current run. No other thread sees them."""
    outer = current()
    with ExitStack() as stack:
        run = replace(
            outer,
            deadline=min(outer.deadline, time.monotonic() + seconds(time_limit)),
            cores=outer.cores if jobs is None else integer("jobs", jobs, 1, MAX_JOBS),
            out=outer.out if out is None else stack.enter_context(_folder(out)),
            scheduler=scheduler or outer.scheduler,
            answers=[],
        )
        resources = outer.resources or Resources(stack)
        if outer.resources is None:
            run = replace(run, resources=resources, progress=Progress())
            stack.callback(run.progress.close)
        if scheduler and scheduler not in resources.clusters:
            resources.clusters[scheduler] = Cluster(scheduler, run.remaining)
            resources.closing.callback(resources.clusters[scheduler].close)
        stack.callback(outer.answers.extend, run.answers)
        with using(run):
            yield run


def seconds(time_limit: object) -> float:
    """A user's time limit, where None is no limit."""
    if time_limit is None:
        return math.inf
    if isinstance(time_limit, Real) and not isinstance(time_limit, bool) and float(time_limit) >= 0:
        return float(time_limit)
    raise InputError(f"the time limit must be 0 seconds or more, not {brief(time_limit)}")


@contextmanager
def _folder(out: object) -> Iterator[Path]:
    """Made at once, so that a bad path costs no search. An error leaves no new empty folder."""
    if not isinstance(out, str | os.PathLike):
        raise InputError(f"out must be the path of a folder, not {brief(out)}")
    folder = Path(out)
    new = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {out}: {error.strerror}") from None
        yield folder
    except BaseException:
        for path in new:
            with suppress(OSError):
                path.rmdir()
        raise
