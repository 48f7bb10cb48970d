"""Chapter 1: three problems that no learner can solve, or only from exponentially many samples."""

from fractions import Fraction
from functools import cache
from math import comb

import numpy as np
from mpmath import iv
from numpy.typing import NDArray

from anova_verify.claims.claim import Result, Twin
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.declare import claim
from anova_verify.claims.thesis.intervals import at_most

HALF = Fraction(1, 2)


def _success(seen: NDArray[np.int64], secret: NDArray[np.int64]) -> tuple[Fraction, Fraction]:
    """The success rates of the worst and the best rule that guesses `secret` from `seen`.

    The two arrays list equally likely outcomes. A rule picks one guess for each value seen.
    """
    counts = np.zeros((seen.max() + 1, secret.max() + 1), np.int64)
    np.add.at(counts, (seen, secret), 1)
    worst, best = int(counts.min(axis=1).sum()), int(counts.max(axis=1).sum())
    return Fraction(worst, seen.size), Fraction(best, seen.size)


@claim(
    "example-1",
    r"One-time pad. A uniform $d$-bit message is added to a uniform key. Every rule that guesses "
    r"the message from the sum is right with probability $2^{-d}$.",
    {"d": UpTo(8, limit=11)},
    title="A one-time pad cannot be guessed",
    source="Example 1",
    evidence="exhaustive",
    twins=(Twin("The same with a key that is never 0.", least_key=1),),
)
def example_1(d: int, least_key: int = 0) -> Result:
    message, key = np.mgrid[: 2**d, least_key : 2**d]
    worst, best = _success(message ^ key, message)
    return worst == best == Fraction(1, 2**d), {"worst rule": worst, "best rule": best}


@claim(
    "example-2",
    r"Black swan. For a uniformly random Boolean function, every rule that guesses $f(0)$ from "
    r"samples at other points is right with probability $1/2$.",
    {"d": range(1, 5)},
    title="An unseen point cannot be predicted",
    source="Example 2",
    evidence="exhaustive",
    proof="The test shows the rule every nonzero point, over all functions. A rule that draws or "
    "chooses fewer samples is a mixture of such rules, so it lies between the worst and the best.",
    twins=(Twin("The same for a random nonzero function.", least_table=1),),
)
def example_2(d: int, least_table: int = 0) -> Result:
    tables = np.arange(least_table, 2**2**d)
    worst, best = _success(tables >> 1, tables & 1)
    return worst == best == HALF, {"worst rule": worst, "best rule": best}


@cache
def _errors(d: int) -> list[list[Fraction]]:
    """By size, for each set of samples, the best rule's error at the adversary's point."""
    tables = np.arange(2**2**d)
    errors: list[list[Fraction]] = [[] for _ in range(2**d + 1)]
    for sampled in range(2**2**d):
        worst = max(1 - _success(tables & sampled, tables >> x & 1)[1] for x in range(2**d))
        errors[sampled.bit_count()].append(worst)
    return errors


@claim(
    "example-3",
    r"Coupon collector. An adversary who sees the $n$ samples of a uniformly random Boolean "
    r"function picks the point to predict. For $n < 2^d$ the error is $1/2$. From $n = 2^d$ on, "
    r"chosen samples give error $0$. Uniform samples give at most $e^{-c}/2$ once "
    r"$n > (d \ln 2 + c) 2^d$.",
    {"d": range(1, 4), "n": range(65)},
    title="An arbitrary function takes exponentially many samples",
    source="Example 3",
    evidence="exhaustive",
    twins=(
        Twin(r"$2^d - 1$ chosen samples give error $0$.", early=1),
        Twin(r"Uniform samples give at most $e^{-c}/4$.", divisor=4),
    ),
)
def example_3(d: int, n: int, early: int = 0, divisor: int = 2) -> Result:
    size, errors = 2**d, _errors(d)
    chosen = min(min(group) for group in errors[: n + 1])
    # n draws give one particular set of m points as often as there are maps onto it.
    onto = [
        sum((-1) ** j * comb(m, j) * (m - j) ** n for j in range(m + 1)) for m in range(size + 1)
    ]
    drawn = sum(Fraction(onto[m], size**n) * sum(group) for m, group in enumerate(errors))
    # The bound is least as c rises to n/2^d − d ln 2.
    collected = at_most(drawn, size * iv.exp(-iv.mpf(n) / size) / divisor)
    holds = collected and (chosen == drawn == HALF if n < size - early else chosen == 0)
    return holds, {"error if chosen": chosen, "error if drawn": float(drawn)}
