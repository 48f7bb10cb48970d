"""Whole searches as jobs, such as the cells of a table, which share one time limit."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, inf
from typing import TYPE_CHECKING, Any, TypeVar

from anova_verify.model.errors import OutOfTime
from anova_verify.runtime.pools import Pool, pool_for
from anova_verify.runtime.run import Run, current, running, using

if TYPE_CHECKING:
    from anova_verify.model.answer import Answer

Item = TypeVar("Item")
Result = TypeVar("Result")
Case = Callable[[], Any]
LeftOpen = Callable[[Any], bool]

# The part of the time that a cluster's workers get: the rest is for checking their answers here.
REMOTE_PART = 0.85
# The most seconds that a cluster gets, after its deadline, to deliver.
DELIVERY = 1.0


@dataclass(frozen=True)
class _Attempt:
    """One call of a case: its result or the `OutOfTime` that it raised, and its answers."""

    result: Any
    answers: list["Answer"]
    # Whether the clock left it open, so that more time may help.
    cut_short: bool

    @property
    def worth(self) -> tuple[bool, int]:
        return not self.cut_short, sum(bool(answer.rules) for answer in self.answers)


# Each case's number, with its final attempt.
_Attempts = Generator[tuple[int, _Attempt], None, None]


def each(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    left_open: Callable[[Result], bool] = lambda result: False,
) -> Iterator[Result]:
    """Run whole searches, such as table cells or claims, as jobs. Yields the results in order.

    Under a time limit each first gets a fair share, so that one hard case starves no other. Those
    that it leaves with an unknown answer, or `left_open`, share the rest. What a cluster returns is
    not believed: `function` runs here again, and checks the certificates in place of searching.
    """
    run = current()
    cases: dict[int, Case] = {i: partial(function, item) for i, item in enumerate(items)}
    attempts = (_on_cluster if run.scheduler else _here)(run, cases, left_open)
    done: dict[int, _Attempt] = {}
    turn = 0
    try:
        for count, (number, attempt) in enumerate(attempts, 1):
            done[number] = attempt
            while turn in done:
                attempt = done.pop(turn)
                turn += 1
                run.answers.extend(attempt.answers)
                run.progress.clear()
                if isinstance(attempt.result, OutOfTime):
                    raise attempt.result
                yield attempt.result
            run.progress.heading = f"{count} of {len(cases)} done"
    finally:
        attempts.close()
        run.progress.heading = ""


def _here(run: Run, cases: dict[int, Case], left_open: LeftOpen) -> _Attempts:
    """Local workers stop by themselves, so they are always waited for."""
    with closing(pool_for(run, several=len(cases) > 1)) as pool:
        yield from _share_time(pool, cases, left_open, run.deadline, give_up=inf)


def _on_cluster(run: Run, cases: dict[int, Case], left_open: LeftOpen) -> _Attempts:
    """The cases that the cluster does not deliver in time get what time is left, here."""
    local, undelivered = replace(run, scheduler=None), dict(cases)
    deadline = time.monotonic() + run.remaining * REMOTE_PART
    give_up = min(deadline + DELIVERY, (deadline + run.deadline) / 2)
    with closing(pool_for(run, several=True)) as pool:
        for number, attempt in _share_time(pool, cases, left_open, deadline, give_up):
            with using(local):
                checked = _attempt(undelivered.pop(number), left_open, attempt.answers, True)
            yield number, checked
    yield from _here(local, undelivered, left_open)


def _share_time(
    pool: Pool, cases: dict[int, Case], left_open: LeftOpen, deadline: float, give_up: float
) -> _Attempts:
    """The final attempt of each case, in any order. At `give_up`, only of those that have one.

    The cases of a round split the time that is left, and those cut short form the next round. The
    last of a round gets all that is left, so time is never left over while a case could use it.
    """
    this_round, next_round = deque(cases), deque[int]()
    held: dict[int, _Attempt] = {}
    while (this_round or next_round or pool.pending) and time.monotonic() < give_up:
        if not this_round:
            this_round, next_round = next_round, this_round
        if this_round and pool.has_room:
            now = time.monotonic()
            share = (deadline - now) / ceil(len(this_round) / pool.width)
            number = this_round.popleft()
            if now < deadline or number not in held:
                known = held[number].answers if number in held else []
                job = partial(_attempt, cases[number], left_open, known, False)
                pool.start(number, job, min(now + share, deadline))
            continue
        for number, future in pool.finished().items():
            attempt = future.result()
            # A later attempt has less only if its time ran out while it checked the earlier's.
            held[number] = max(attempt, held.get(number, attempt), key=lambda one: one.worth)
            if attempt.cut_short:
                next_round.append(number)
            else:
                yield number, held.pop(number)
        replace(pool.run, deadline=inf).tick()
    yield from held.items()


def _attempt(case: Case, left_open: LeftOpen, known: list["Answer"], check_only: bool) -> _Attempt:
    alone = replace(current(), answers=[], known=tuple(known), check_only=check_only)
    with using(alone), running() as run:
        try:
            result = case()
            is_open = left_open(result) or any(answer.reason for answer in run.answers)
        except OutOfTime as error:
            result, is_open = error, True
        return _Attempt(result, run.answers, cut_short=is_open and not run.remaining)
