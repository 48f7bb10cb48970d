"""Section 2.2: exact learning of the functions of degree at most k. A(d, k) is `ball_size`."""

from fractions import Fraction
from math import comb

import numpy as np

import anova_verify as av
from anova_verify.algebra import bounds
from anova_verify.algebra.arrays import ball
from anova_verify.claims.claim import Result, Twin, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.brute_force import least_depth, meets_all, truth_tables
from anova_verify.claims.thesis.cross_checks import compare_with_search, learner_queries
from anova_verify.claims.thesis.declare import claim, corrected
from anova_verify.model.bits import ball_size

# Counting the members proves both theorems' lower bound, so neither may rest on it.
CIRCULAR = ("theorem-2", "theorem-3")
NO_ORIGIN = Twin("The points with 1 to $k$ ones are enough.", least_ones=1)


def _is_optimum(optimum: int, printed: int, family: av.Family, adaptive: bool) -> Result:
    if optimum != printed:
        return False, {"optimum": optimum, "printed": printed}
    compare_with_search(optimum, family, adaptive=adaptive)
    formula = bounds.low_degree_queries(family.d, family.max_degree)
    agree(brute_force=optimum, learner=learner_queries(family, adaptive), formula=formula)
    return True, {"optimum": optimum}


@claim(
    "theorem-2",
    r"To identify every function of degree at most $k$, a one-shot learner needs "
    r"$A(d,k) = \sum_{i \le k} \binom{d}{i}$ queries. The points with at most $k$ ones are enough.",
    {"d": UpTo(4, limit=4), "k": lambda d: range(d + 1)},
    title="One-shot queries at low degree",
    source="Theorem 2",
    lean="Thesis.theorem_2",
    evidence="exhaustive",
    proof="The checker relies on this theorem, so here every set of queries is tried, and the "
    "result is compared with the certified optimum.",
    avoids=CIRCULAR,
    twins=(Twin("It needs one query more.", more=1), NO_ORIGIN),
)
def theorem_2(d: int, k: int, more: int = 0, least_ones: int = 0) -> Result:
    family = av.Family(d, degree=k)
    # The differences of two members are the nonzero members.
    identifies = meets_all(d, [table for table in truth_tables(family) if table])
    if not identifies[sum(1 << x for x in range(2**d) if least_ones <= x.bit_count() <= k)]:
        return False, {"identifies": False}
    optimum = int(np.bitwise_count(np.flatnonzero(identifies)).min())
    return _is_optimum(optimum, ball_size(d, k) + more, family, adaptive=False)


@claim(
    "theorem-2-points",
    r"The points with at most $k$ ones identify every function of degree at most $k$.",
    {"d": UpTo(6, limit=8), "k": lambda d: range(d + 1)},
    title="The plan for low degree",
    source="Theorem 2",
    lean="Thesis.theorem_2",
    avoids=CIRCULAR,
    twins=(NO_ORIGIN,),
)
def theorem_2_points(d: int, k: int, least_ones: int = 0) -> Result:
    points = 1 - ball(d, k)
    points = points[points.sum(axis=1) >= least_ones]
    answer = av.identifies(av.Family(d, degree=k), points, method="sat")
    return answer.status == "proved", {"queries": len(points)}


def _printed_upper(d: int, k: int) -> Fraction:
    return Fraction(comb(d, k) * (d - k + 1), d - 2 * k + 1)


def _defined(d: int) -> list[int]:
    return [k for k in range(d + 1) if 2 * k != d + 1]


@claim(
    "proposition-4",
    r"$\binom{d}{k} \le \sum_{i \le k} \binom{d}{i} \le \binom{d}{k} \frac{d-k+1}{d-2k+1}$. "
    r"The cases with $2k = d + 1$ divide by zero and are left out.",
    {"d": UpTo(64, limit=500), "k": _defined},
    title="Bounds on a sum of binomials",
    source="Proposition 4",
    finding=r"The upper bound on $A(d,k)$ is printed with no condition. It holds exactly when "
    r"$2k \le d$.",
    evidence="exact",
    twins=(Twin("The upper bound can be lowered by 1.", less=1),),
)
def proposition_4(d: int, k: int, less: int = 0) -> Result:
    total, upper = ball_size(d, k), _printed_upper(d, k) - less
    return comb(d, k) <= total <= upper, {"sum": total, "upper_bound": upper}


@corrected(
    proposition_4,
    r"$\binom{d}{k} \le \sum_{i \le k} \binom{d}{i} \le \binom{d}{k} \frac{d-k+1}{d-2k+1}$ holds "
    r"exactly when $2k \le d$.",
    proof=r"The thesis sums a geometric series of ratio $k / (d-k+1)$, which converges only for "
    r"$2k \le d$. For $2k > d + 1$ the upper bound is negative.",
    twins=(Twin(r"It holds exactly when $2k < d$.", margin=1),),
)
def proposition_4_corrected(d: int, k: int, margin: int = 0) -> Result:
    total, upper = ball_size(d, k), _printed_upper(d, k)
    if 2 * k <= d:
        agree(printed=(comb(d, k), upper), formula=bounds.ball_size_bounds(d, k))
    holds = comb(d, k) <= total <= upper
    return holds == (2 * k + margin <= d), {"sum": total, "upper_bound": upper}


@claim(
    "theorem-3",
    r"Adaptivity gains nothing at degree at most $k$: the best adaptive learner needs $A(d,k)$ "
    r"queries in the worst case.",
    {"d": UpTo(4, limit=5), "k": lambda d: [k for k in range(d + 1) if ball_size(d, k) <= 8]},
    title="Adaptivity gains nothing at low degree",
    source="Theorem 3",
    lean="Thesis.theorem_3",
    evidence="exhaustive",
    proof="The checker relies on this theorem, so here every strategy is tried, and the result is "
    "compared with the certified optimum.",
    avoids=CIRCULAR,
    twins=(Twin("Adaptivity saves one query.", more=-1),),
)
def theorem_3(d: int, k: int, more: int = 0) -> Result:
    family = av.Family(d, degree=k)
    optimum = least_depth(d, truth_tables(family))
    return _is_optimum(optimum, ball_size(d, k) + more, family, adaptive=True)
