"""Independent jobs, run in turn, on local cores or on a cluster, under the run's limits."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from multiprocessing import current_process
from typing import Any, TypeVar

from anova_verify.checker.core.session import Session
from anova_verify.model.answer import Answer
from anova_verify.model.errors import Unfinished
from anova_verify.runtime import pools, store
from anova_verify.runtime.cluster import cluster
from anova_verify.runtime.run import Run, current, running, tick, using

Item = TypeVar("Item")
Result = TypeVar("Result")
# A job's result, and the answers made on the way to it.
_Attempt = tuple[Result, list[Answer]]

# Seconds past the deadline in which what was found in time may still be checked and handed over.
GRACE = 2.0
# The share of the time that a cluster's workers get: the rest is for checking their answers here.
REMOTE_SHARE = 0.85


def pieces(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    threads: bool = False,
    key: object = None,
) -> Iterator[tuple[Item, Result]]:
    """Yield each item with its result, as they finish. Leaving the loop stops the other jobs.

    `threads` suits work that frees the interpreter's lock. With a `key` that names the whole task,
    results (which must be JSON) are kept under `out`, and a later run skips those items.
    """
    run = current()
    folder = None if key is None else run.pieces
    saved: list[tuple[Item, Result]] = []

    def fresh() -> Iterator[tuple[Item, pools.Job]]:
        for item in items:
            found = store.load_piece(store.piece_path(folder, key, item)) if folder else []
            saved.extend((item, result) for result in found)
            if not found:
                yield item, partial(function, item)

    for item, result in _execute(run, fresh(), threads):
        if folder:
            store.save_piece(store.piece_path(folder, key, item), result)
        while saved:
            yield saved.pop(0)
        yield item, result
    yield from saved


def local_map(function: Callable[[Any], Any], items: Iterable[Any], threads: bool) -> list[Any]:
    """The checker's mapper: results in order, and from this machine alone, since it is trusted."""
    jobs = ((i, partial(function, item)) for i, item in enumerate(items))
    results = dict(_execute(replace(current(), scheduler=None), jobs, threads))
    return [results[i] for i in range(len(results))]


def local_session() -> Session:
    """A check that obeys the run's limits, shows its progress and uses its cores."""
    return Session(tick, local_map)


def each(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    left_open: Callable[[Result], bool] = lambda result: False,
) -> Iterator[Result]:
    """Run whole searches, such as table cells or claims, as jobs. Yields the results in order.

    Under a time limit each first gets a fair share, so that one hard case starves no other, and
    those with an unknown answer, or `left_open`, share the rest. What a cluster returns is not
    believed: `function` runs here again and checks the worker's certificates in place of searching.
    """
    run, todo = current(), list(items)
    done: dict[int, _Attempt[Result]] = {}
    shown = 0
    for count, (i, attempt) in enumerate(_final_attempts(run, function, todo, left_open), 1):
        done[i] = attempt
        while shown in done:
            result, answers = done.pop(shown)
            run.answers.extend(answers)
            shown += 1
            if run.progress:
                run.progress.clear()
            yield result
        if run.progress:
            run.progress.heading = f"{count} of {len(todo)} done"


def _final_attempts(
    run: Run,
    function: Callable[[Item], Result],
    todo: list[Item],
    left_open: Callable[[Result], bool],
) -> Iterator[tuple[int, _Attempt[Result]]]:
    width = run.jobs if run.scheduler is None else len(todo)
    deadline = time.monotonic() + run.remaining * (REMOTE_SHARE if run.scheduler else 1)

    def jobs(given: dict[int, list[Answer]]) -> Iterator[tuple[int, pools.Job]]:
        for started, (i, answers) in enumerate(given.items()):
            # Once overdue, a job is told by how much, so that all share one period of grace.
            left = deadline - time.monotonic()
            share = left * min(width / (len(given) - started), 1) if left > 0 else left
            if left > 0 or i not in opened:
                yield i, partial(_attempt, function, todo[i], share, answers, False)

    def attempts(given: dict[int, list[Answer]]) -> Iterator[tuple[int, _Attempt[Result]]]:
        for i, attempt in _execute(replace(run, deadline=math.inf), jobs(given)):
            if run.scheduler:
                with using(replace(run, scheduler=None)):
                    attempt = _attempt(function, todo[i], math.inf, attempt[1], True)
            yield i, attempt

    opened: dict[int, _Attempt[Result]] = {}
    shared = math.isfinite(deadline) and len(todo) > width
    for i, (result, answers) in attempts({i: [] for i in range(len(todo))}):
        if shared and (left_open(result) or any(answer.reason for answer in answers)):
            opened[i] = result, answers
        else:
            yield i, (result, answers)
    for i, attempt in attempts({i: opened[i][1] for i in sorted(opened)}):
        # A second attempt has less only if its time ran out while it checked the first's.
        yield i, max(attempt, opened.pop(i), key=lambda one: sum(bool(a.rules) for a in one[1]))
    yield from opened.items()


def _attempt(
    function: Callable[[Item], Result],
    item: Item,
    seconds: float,
    given: list[Answer],
    settle: bool,
) -> _Attempt[Result]:
    deadline = min(current().deadline, time.monotonic() + seconds)
    alone = replace(current(), deadline=deadline, answers=[], given=tuple(given), settle=settle)
    with using(alone), running() as run:
        return function(item), run.answers


def _execute(
    run: Run, jobs: Iterator[tuple[Item, pools.Job]], threads: bool = False
) -> Iterator[tuple[Item, Any]]:
    """Yield each job's label and result. A job is drawn only when a worker is free for it."""
    ahead = list(islice(jobs, 2))
    jobs = chain(ahead, jobs)
    # A daemon, such as a worker of the user's own pool, may start no processes.
    alone = len(ahead) < 2 or run.jobs == 1 or (not threads and current_process().daemon)
    if alone and run.scheduler is None:
        for label, job in jobs:
            with using(run):
                tick()
            yield label, job()
        return
    place = cluster if run.scheduler else pools.threads if threads else pools.processes
    pending: dict[Future[Any], Item] = {}
    with place(run, pending) as pool:
        while True:
            for label, job in islice(jobs, pool.width - len(pending)):
                pending[pool.executor.submit(pool.wrap(job))] = label
            if not pending:
                return
            for future in wait(pending, 0.1, FIRST_COMPLETED).done:
                try:
                    result = future.result()
                except BrokenExecutor as error:
                    raise Unfinished("a worker died; it may have run out of memory") from error
                yield pending.pop(future), result
            if pending:
                with using(run):
                    tick()
