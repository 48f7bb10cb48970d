"""One run of a learner against one target, with every query recorded."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from anova_verify.algebra.arrays import Words, as_bits, pack, word_count
from anova_verify.algebra.integers import Integers, as_integers
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.boolean.spot_checks import promising
from anova_verify.model.errors import InputError, brief
from anova_verify.model.family import Family

Learner = Callable[[Callable[[Any], Integers], Family], Any]


class _OverBound(BaseException):
    """Stops a learner at its bound, even one that catches every Exception."""


@dataclass(frozen=True, eq=False)
class Trial:
    """`queries` counts the call that passed the bound too; `points` are those answered."""

    target: Polynomial
    points: Words
    calls: int
    queries: int
    returned: Polynomial | None
    error: str | None

    def asks_like(self, other: "Trial") -> bool:
        """Whether both asked the same points, in any order."""
        return np.array_equal(self.points, other.points) or np.array_equal(
            self.points[np.lexsort(self.points.T)], other.points[np.lexsort(other.points.T)]
        )


def run_trial(learner: Learner, family: Family, target: Polynomial, bound: int) -> Trial:
    batches = [np.empty((0, word_count(family.d)), np.uint64)]
    queries = 0

    def oracle(points: Any) -> Integers:
        nonlocal queries
        bits = as_bits(points, family.d, "the learner's queries")
        queries += len(bits)
        if queries > bound:
            raise _OverBound
        if len(bits):
            batches.append(pack(bits))
        return as_integers(target(bits))

    vars(oracle)["instant"] = True
    returned, error = None, None
    try:
        with promising(family):
            returned = _polynomial(learner(oracle, family), family.d)
    except _OverBound:
        pass
    except (Exception, SystemExit):
        error = traceback.format_exc()
    return Trial(target, np.concatenate(batches), len(batches) - 1, queries, returned, error)


def _polynomial(result: Any, d: int) -> Polynomial:
    if isinstance(result, Polynomial):
        return result if result.d == d else Polynomial(d, result.monomials)
    try:
        return Polynomial(d, result)
    except InputError as error:
        raise InputError(
            f"a learner must return a Polynomial or its monomials, not {brief(result)}: {error}"
        ) from None
