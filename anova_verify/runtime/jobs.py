"""Independent jobs under the run's limits, whose results never depend on which ends first."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from anova_verify.runtime.pools import pool_for
from anova_verify.runtime.run import current, tick, using
from anova_verify.runtime.store import Checkpoints

if TYPE_CHECKING:
    from anova_verify.checker.core.session import Session

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_jobs(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    threads: bool = False,
    key: object = None,
) -> Generator[Result, None, None]:
    """Like `map`, on the run's cores or cluster: results and errors come in the items' order.

    An item is drawn only when a worker is free, and leaving the loop stops the other jobs.
    `threads` suits work that frees the interpreter's lock. With a `key` that names the whole task,
    results (which must be JSON) are kept in the run's checkpoints, and a later run reads them.
    """
    run = current()
    checkpoints = Checkpoints(None if key is None else run.checkpoints, key)
    numbered = enumerate(items)
    ahead = list(islice(numbered, 2))
    waiting = chain(ahead, numbered)
    started: dict[int, Item] = {}
    ended: dict[int, Future[Result]] = {}
    turn = 0
    with closing(pool_for(run, several=len(ahead) > 1, threads=threads)) as pool:
        while True:
            if turn in ended:
                yield ended.pop(turn).result()
                turn += 1
            elif pool.has_room and (drawn := next(waiting, None)):
                run.tick()
                number, item = drawn
                if saved := checkpoints.load(item):
                    ended[number] = saved
                else:
                    started[number] = item
                    pool.start(number, partial(function, item), run.deadline)
            elif not pool.pending:
                return
            elif finished := pool.finished():
                for number, future in finished.items():
                    checkpoints.save(started.pop(number), future)
                ended |= finished
            else:
                run.tick()


def local_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: bool
) -> list[Result]:
    """All results, from this machine alone. The checker trusts them, and it trusts no cluster."""
    with using(replace(current(), scheduler=None)):
        return list(map_jobs(function, items, threads=threads))


def local_session() -> "Session":
    """A check that obeys the run's limits, shows its progress and uses its cores."""
    from anova_verify.checker.core.session import Session

    return Session(tick, local_map)
