"""Section 2.2: exact learning of the functions of degree at most k. A(d, k) is `ball_size`."""

from fractions import Fraction
from math import comb

import anova_verify as av
from anova_verify.algebra import bounds
from anova_verify.algebra.arrays import ball
from anova_verify.claims.claim import Claim, Result, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.measures import learner_queries
from anova_verify.model.bits import ball_size


def _theorem_2(d: int, k: int) -> Result:
    family = av.Family(d, degree=k)
    low_points = av.identifies(family, 1 - ball(d, k), method="sat").status
    optimum = av.min_queries(family, method="ilp").lower
    if optimum != ball_size(d, k) or low_points != "proved":
        return False, {"optimum": optimum, "printed": ball_size(d, k), "identifies": low_points}
    agree(solver=optimum, learner=learner_queries(family), formula=bounds.low_degree_queries(d, k))
    return True, {"optimum": optimum}


THEOREM_2 = Claim(
    "theorem-2",
    r"To identify every function of degree at most $k$, a one-shot learner needs "
    r"$A(d,k) = \sum_{i \le k} \binom{d}{i}$ queries. The points with at most $k$ ones are enough.",
    _theorem_2,
    {"d": UpTo(6, limit=8), "k": lambda d: range(d + 1)},
    source="Theorem 2",
    avoids=("monomial-points",),
)


def _printed_upper(d: int, k: int) -> Fraction:
    return Fraction(comb(d, k) * (d - k + 1), d - 2 * k + 1)


def _proposition_4(d: int, k: int) -> Result:
    total, upper = ball_size(d, k), _printed_upper(d, k)
    return comb(d, k) <= total <= upper, {"sum": total, "upper_bound": upper}


def _defined(d: int) -> list[int]:
    return [k for k in range(d + 1) if 2 * k != d + 1]


PROPOSITION_4 = Claim(
    "proposition-4",
    r"$\binom{d}{k} \le \sum_{i \le k} \binom{d}{i} \le \binom{d}{k} \frac{d-k+1}{d-2k+1}$. "
    r"The cases with $2k = d + 1$ divide by zero and are left out.",
    _proposition_4,
    {"d": UpTo(64, limit=500), "k": _defined},
    source="Proposition 4",
    evidence="exact",
)


def _proposition_4_corrected(d: int, k: int) -> Result:
    holds, shown = _proposition_4(d, k)
    if 2 * k <= d:
        agree(printed=(comb(d, k), _printed_upper(d, k)), formula=bounds.ball_size_bounds(d, k))
    return holds == (2 * k <= d), shown


PROPOSITION_4_CORRECTED = Claim(
    "proposition-4-corrected",
    r"$\binom{d}{k} \le \sum_{i \le k} \binom{d}{i} \le \binom{d}{k} \frac{d-k+1}{d-2k+1}$ holds "
    r"exactly when $2k \le d$.",
    _proposition_4_corrected,
    {"d": UpTo(64, limit=500), "k": _defined},
    source="Proposition 4",
    evidence="exact",
    proof=r"The thesis sums a geometric series of ratio $k / (d-k+1)$, which converges only for "
    r"$2k \le d$. For $2k > d + 1$ the upper bound is negative.",
)


def _theorem_3(d: int, k: int) -> Result:
    family = av.Family(d, degree=k)
    optimum = av.min_queries(family, adaptive=True, method="search").lower
    if optimum != ball_size(d, k):
        return False, {"optimum": optimum, "printed": ball_size(d, k)}
    learner = learner_queries(family, adaptive=True)
    agree(solver=optimum, learner=learner, formula=bounds.low_degree_queries(d, k))
    return True, {"optimum": optimum}


THEOREM_3 = Claim(
    "theorem-3",
    r"Adaptivity gains nothing at degree at most $k$: the best adaptive learner needs $A(d,k)$ "
    r"queries in the worst case.",
    _theorem_3,
    # The decision tree is replayed on each of the 2^A(d,k) members.
    {"d": UpTo(4, limit=10), "k": lambda d: [k for k in range(d + 1) if ball_size(d, k) <= 16]},
    source="Theorem 3",
    avoids=("monomial-points",),
)
