"""The members of a family that fit any table of points and answers: none, one, or several."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from anova_verify.algebra.arrays import as_bits, as_vector
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.errors import InputError, LimitError, Unfinished
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies
from anova_verify.runtime.run import running, tick
from anova_verify.search.fit.cosets import by_identifying, by_null_weight
from anova_verify.search.fit.linear import by_elimination, by_sample
from anova_verify.search.fit.matching import by_matching
from anova_verify.search.fit.sat import by_sat
from anova_verify.search.fit.table import Enough, Table

# A step offers the table members, and tells whether it has offered every one that fits,
# or gives None to ask for a longer turn.
Step = Callable[[Table], bool | None]
FIRST_TURN = 2.0


@dataclass(frozen=True)
class Fit:
    """A member that fits, and the rows whose answers it shows to be `wrong`.

    `unique` is True if no other member fits, False with one in `other`, and None if a limit, named
    in `reason`, came first.
    """

    polynomial: Polynomial
    unique: bool | None
    other: Polynomial | None
    wrong: tuple[int, ...]
    reason: str | None = None


def fit(
    family: Family,
    points: Any,
    answers: Any,
    errors: int = 0,
    *,
    known: Polynomial | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Fit:
    """A member that gives these answers, but for at most `errors`, and whether it is the only one.

    Raises NoFitError if there is none, and Unfinished if the time ends before one is found. "None"
    and "the only one" rest on exact enumeration or on a checked proof. `known` is a member that
    fits, if the caller has one.

    >>> found = fit(Family(2, degree=1), ["00", "10", "11"], [1, 1, 0])
    >>> print(found.polynomial, found.unique)
    x1 + 1 True
    """
    question = Identifies(family, (), errors)
    rows = as_bits(points, family.d, "the points")
    table = Table(family, rows, as_vector(answers, len(rows), "the answers"), question.errors)
    if known is not None and not (isinstance(known, Polynomial) and table.offer(known)):
        raise InputError("known must be a Polynomial of the family that fits the answers")
    with running(time_limit=time_limit, jobs=jobs, scheduler=scheduler):
        return settle(table, search)


def settle(table: Table, offer_all: Callable[[Table], None]) -> Fit:
    """The result of a search that returns only once it has offered every member that fits."""
    reason = None
    try:
        offer_all(table)
    except Enough:
        pass
    except (Unfinished, LimitError) as limit:
        if not table.fits:
            raise
        reason = str(limit)
    if not table.fits:
        raise table.no_fit()
    best, *others = sorted(table.fits, key=lambda f: (table.misses(f).sum(), f.sparsity, f.degree))
    wrong = tuple(np.flatnonzero(table.misses(best)).tolist())
    return Fit(best, None if reason else not others, others[0] if others else None, wrong, reason)


def search(table: Table) -> None:
    """Offer every member that fits, by the first method that reaches them all."""
    table.offer(Polynomial(table.family.d))
    if not table.family.max_terms or table.outvoted > table.errors:
        return
    if by_sample(table) or by_elimination(table):
        return
    # Any of these may be quick where the others are hopeless, so they take ever longer turns.
    steps: list[Step] = [by_matching, by_sat, by_identifying, by_null_weight]
    if not table.sparse:
        steps.reverse()
    seconds = FIRST_TURN
    stop: Exception = Unfinished("no method settles the question")
    while ready := [step for step in steps if table.fits or step is not by_identifying]:
        for step in ready:
            with running(time_limit=seconds) as turn:
                complete: bool | None = False
                try:
                    if complete := step(table):
                        return
                except (Unfinished, LimitError) as limit:
                    stop = limit
                if complete is False and turn.remaining:
                    steps.remove(step)
            tick()
        seconds *= 4
    raise stop
