"""The members of a family that fit any points and answers: none, one, or several."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from anova_verify.algebra.arrays import as_bits, as_vector
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.answer import Certificate
from anova_verify.model.errors import GaveUp, InputError, LimitError, NoFitError, Unfinished
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies
from anova_verify.runtime.run import applied, current, warn
from anova_verify.search.fit.cosets import by_identifying, by_null_weight, certify_closest
from anova_verify.search.fit.linear import by_elimination, by_layers, by_sample
from anova_verify.search.fit.matching import by_matching
from anova_verify.search.fit.observations import Concluded, Observations
from anova_verify.search.fit.sat import by_sat
from anova_verify.search.portfolio import Method, take_turns
from anova_verify.search.work import SECOND, Work

FIRST_TURN = SECOND / 8


@dataclass(frozen=True)
class Fit:
    """A member that fits, and the rows whose answers it shows to be `wrong`.

    `unique` is True if no other member fits, False with one in `other`, and None if a limit, named
    in `reason`, came first. The `certificate`, if one was asked for, bounds the least number of
    wrong answers that any member leaves.
    """

    polynomial: Polynomial
    unique: bool | None
    other: Polynomial | None
    wrong: tuple[int, ...]
    reason: str | None = None
    certificate: Certificate | None = None


def fit(
    family: Family,
    points: Any,
    answers: Any,
    errors: int = 0,
    *,
    known: Polynomial | None = None,
    time_limit: float | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Fit:
    """A member that gives these answers, but for at most `errors`, and whether it is the only one.

    Raises NoFitError if there is none, and Unfinished if the time ends before one is found. "None"
    and "the only one" rest on exact enumeration or on a checked proof. `known` is a member that
    fits, if the caller has one.

    With `errors` and a folder `out`, the member is a closest one, and a certificate of that, or of
    there being no fit, is written there. The family must then have no bound on its sparsity.

    >>> found = fit(Family(2, degree=1), ["00", "10", "11"], [1, 1, 0])
    >>> print(found.polynomial, found.unique)
    x1 + 1 True
    """
    question = Identifies(family, (), errors)
    rows = as_bits(points, family.d, "the points")
    observed = Observations(
        family, rows, as_vector(answers, len(rows), "the answers"), question.errors
    )
    if known is not None and not (isinstance(known, Polynomial) and observed.consider(known)):
        raise InputError("known must be a Polynomial of the family that fits the answers")
    with applied(time_limit=time_limit, out=out, jobs=jobs, scheduler=scheduler):
        return conclude(observed, search)


def conclude(observed: Observations, consider_all: Callable[[Observations], None]) -> Fit:
    """The result of a search that returns only once it has considered every member that fits."""
    reason = None
    try:
        consider_all(observed)
    except Concluded:
        pass
    except (Unfinished, LimitError) as limit:
        if not observed.fits:
            raise
        reason = str(limit)
    wanted = current().out and observed.errors and len(observed.points)
    certificate = _certificate(observed) if wanted else None
    if not observed.fits:
        saved = f". Certificate: {certificate.path}" if certificate and certificate.path else ""
        raise NoFitError(f"{observed.no_fit()}{saved}")
    best, *others = sorted(
        observed.fits, key=lambda f: (observed.misses(f).sum(), f.sparsity, f.degree)
    )
    wrong = tuple(np.flatnonzero(observed.misses(best)).tolist())
    if others:
        return Fit(best, False, others[0], wrong, None, certificate)
    return Fit(best, None if reason else True, None, wrong, reason, certificate)


def _certificate(observed: Observations) -> Certificate | None:
    """A closer member that turns up on the way joins the fits."""
    if observed.sparse:
        warn("no certificate is written for a fit with a bound on its sparsity")
        return None
    try:
        closest, certificate = certify_closest(observed)
    except LimitError as limit:
        warn(f"no certificate is written for the fit: {limit}")
        return None
    if closest is not None:
        observed.fits.append(closest)
    return certificate


def search(observed: Observations) -> None:
    """Consider every member that fits, by the first method that reaches them all."""
    observed.consider(Polynomial(observed.family.d))
    if not observed.family.max_terms or observed.outvoted > observed.errors:
        return
    by_sample(observed)
    if by_layers(observed) or by_elimination(observed):
        return
    work = Work()

    def attempt(meets_every_fit: Callable[[Observations, Work], bool]) -> None:
        if meets_every_fit(observed, work):
            raise Concluded

    methods = [
        Method(partial(attempt, by_matching)),
        Method(partial(attempt, by_null_weight)),
        Method(partial(attempt, by_identifying), ready=lambda: observed.fits),
        Method(partial(attempt, by_sat)),
    ]
    reason = take_turns(work, methods, FIRST_TURN)
    raise GaveUp(reason or "no method settles the question")
