"""The limits and resources of the work in hand. They are ambient, and they nest."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Any, TypedDict

from anova_verify.model.answer import Answer
from anova_verify.model.errors import InputError, Unfinished, brief, integer
from anova_verify.runtime.progress import Progress

MAX_JOBS = 1024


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


@dataclass(frozen=True)
class Run:
    deadline: float = math.inf
    out: Path | None = None
    cores: int | None = None
    scheduler: str | None = None
    # Every answer made inside this run, nested runs included.
    answers: list[Answer] = field(default_factory=list)
    # Answers from elsewhere, whose certificates a search checks and then starts from.
    given: tuple[Answer, ...] = ()
    # Whether a search that finds its question in `given` stops at that.
    settle: bool = False
    # Where the current search keeps its finished pieces.
    pieces: Path | None = None
    cancelled: Callable[[], bool] = bool
    progress: Progress | None = None
    # Worker pools, shared by nested runs and closed by the outermost.
    pools: dict[object, Any] = field(default_factory=dict)
    closing: ExitStack | None = None

    @property
    def remaining(self) -> float:
        return max(self.deadline - time.monotonic(), 0.0)

    @property
    def jobs(self) -> int:
        if self.cores is not None:
            return self.cores
        from loky import cpu_count

        return int(cpu_count())


_run: ContextVar[Run] = ContextVar("run")


def current() -> Run:
    return _run.get(None) or Run()


@contextmanager
def using(run: Run) -> Iterator[Run]:
    token = _run.set(run)
    try:
        yield run
    finally:
        _run.reset(token)


@contextmanager
def running(
    *,
    time_limit: float | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Run]:
    """Apply these options to every search inside. An outer time limit still holds."""
    outer = current()
    run = replace(outer, answers=[], scheduler=scheduler or outer.scheduler)
    if time_limit is not None:
        if isinstance(time_limit, bool) or not isinstance(time_limit, Real) or not time_limit >= 0:
            raise InputError(f"the time limit must be 0 seconds or more, not {brief(time_limit)}")
        run = replace(run, deadline=min(run.deadline, time.monotonic() + float(time_limit)))
    if jobs is not None:
        run = replace(run, cores=integer("jobs", jobs, 1, MAX_JOBS))
    if out is not None:
        if not isinstance(out, str | os.PathLike):
            raise InputError(f"out must be the path of a folder, not {brief(out)}")
        run = replace(run, out=Path(out))
        try:
            Path(out).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {out}: {error.strerror}") from None
    with ExitStack() as stack:
        if outer.closing is None:
            run = replace(run, closing=stack, pools={}, progress=stack.enter_context(Progress()))
        if scheduler:
            from anova_verify.runtime.cluster import connect

            connect(run)
        stack.callback(outer.answers.extend, run.answers)
        yield stack.enter_context(using(run))


def tick(note: str = "") -> None:
    """Show progress, and raise `Unfinished` if the work must stop. Call it every 0.3 s or so."""
    run = current()
    if time.monotonic() >= run.deadline:
        raise Unfinished("the time limit was reached")
    if run.cancelled():
        raise Unfinished("the job was cancelled")
    if run.progress:
        run.progress.show(note)
