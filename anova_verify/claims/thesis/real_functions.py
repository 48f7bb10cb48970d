"""Section 2.4: learning real functions of low order on a lattice."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from math import comb, factorial, prod

import numpy as np
from numpy.typing import NDArray

import anova_verify as av
from anova_verify.algebra import real_bounds
from anova_verify.claims.claim import Result, Twin, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.cross_checks import require
from anova_verify.claims.thesis.declare import claim, corrected
from anova_verify.model.bits import monomial_mask

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]
SMALLER = r"The error is at most $0.99 M \sqrt{d} / 2s$."


def _grid_points(d: int, steps: int) -> Integers:
    return np.indices((steps + 1,) * d).reshape(d, -1).T


def _learned(f: Callable[[Integers], Integers], d: int, k: int, s: int, at: Reals) -> Reals:
    """Predictions for an integer function of the lattice positions, on which floats are exact."""
    asked: list[Integers] = []

    def oracle(points: Reals) -> Integers:
        asked.append(np.rint(points * s).astype(np.int64))
        return f(asked[-1])

    model = av.learn_real(oracle, d, k, s, probes=0)
    formula = real_bounds.lattice_queries(d, k, s)
    agree(asked=sum(map(len, asked)), learner=model.queries, formula=formula)
    return model(at)


def _weights(top: int, k: int) -> list[int]:
    """(−1)^i C(top + i, i) as a falling product, which the thesis uses for any upper index."""
    return [(-1) ** i * prod(range(top + 1, top + 1 + i)) // factorial(i) for i in range(k + 1)]


@claim(
    "lemma-5",
    r"Let $f$ be a sum of functions of $k$ variables each, and let $x_T$ be $x$ with the "
    r"coordinates outside $T$ set to $0$. Then "
    r"$$f(x) = \sum_{i=0}^{k} (-1)^i \binom{d-k-1+i}{i} \sum_{|T| = k-i} f(x_T).$$",
    {"d": UpTo(8, limit=13), "k": lambda d: range(d + 1)},
    title="Rebuilding a function of low order",
    source="Lemma 5",
    evidence="exact",
    proof=r"The test expands the right side over unknown functions and compares the coefficient of "
    r"every symbol, so each case covers all $f$. At $k = d$ it needs $\binom{-1}{0} = 1$.",
    twins=(Twin(r"The same with $\binom{d-k+i}{i}$.", more=1),),
)
def lemma_5(d: int, k: int, more: int = 0) -> bool:
    agree(printed=_weights(d - k - 1, k)[::-1], formula=real_bounds.reconstruction_weights(d, k))
    printed = _weights(d - k - 1 + more, k)
    kept = [mask for mask in range(2**d) if mask.bit_count() <= k]
    for term in map(monomial_mask, combinations(range(d), k)):
        # With only `mask` kept, the unknown f_term shows as the symbol f_term(x on term & mask).
        coefficients: Counter[int] = Counter()
        for mask in kept:
            coefficients[term & mask] += printed[k - mask.bit_count()]
        if {symbol: c for symbol, c in coefficients.items() if c} != {term: 1}:
            return False
    return True


@claim(
    "lemma-6",
    r"If $f$ is $M$-Lipschitz on $[0,1]^d$, its value at the nearest point of the $s$-scaled "
    r"cubic lattice is off by at most $M \sqrt{d} / 2s$.",
    {"d": UpTo(3, limit=5), "s": range(1, 5)},
    title="The error of the nearest lattice point",
    source="Lemma 6",
    evidence="exact",
    argued=True,
    proof=r"The error is at most $M$ times the distance to the lattice, and rounding moves each "
    r"coordinate by at most $1/2s$. The table has the largest squared distance from a point of the "
    r"$4s$-scaled lattice to the point that our learner uses for it.",
    twins=(Twin(SMALLER, share=Fraction(99, 100)),),
)
def lemma_6(d: int, s: int, share: Fraction = Fraction(1)) -> Result:
    farthest, printed = _farthest_squared(d, s), Fraction(d, (2 * s) ** 2)
    bound = real_bounds.nearest_point_bound(d, s)
    require(Fraction(bound.lower) ** 2 <= printed <= Fraction(bound) ** 2, "our formula is another")
    return farthest <= share**2 * printed, {"squared distance": farthest}


def _farthest_squared(d: int, s: int) -> Fraction:
    """The largest squared distance from a point in steps of 1/4s to the nearest lattice point."""
    quarters, digits = _grid_points(d, 4 * s), (s + 1) ** np.arange(d)
    nearest = abs(np.arange(4 * s + 1)[:, None] - 4 * np.arange(s + 1)).min(axis=1)[quarters]
    # This function's value spells out the lattice point, so a prediction names the point it used.
    spelled = _learned(lambda at: at @ digits, d, 1, s, quarters / (4 * s)).astype(np.int64)
    used = spelled[:, None] // digits % (s + 1)
    require(np.array_equal(abs(quarters - 4 * used), nearest), "our learner uses a farther point")
    return Fraction(int((nearest**2).sum(axis=1).max()), (4 * s) ** 2)


def _indicator(variables: tuple[int, ...], levels: tuple[int, ...], at: Integers) -> Integers:
    return np.asarray((at[:, list(variables)] == levels).all(axis=1), np.int64)


def _require_indicators_learned(d: int, k: int, s: int) -> None:
    lattice = _grid_points(d, s)
    for variables in combinations(range(d), k):
        for levels in product(range(s + 1), repeat=k):
            indicator = partial(_indicator, variables, levels)
            learned = _learned(indicator, d, k, s, lattice / s)
            agree(learner=learned.tolist(), function=indicator(lattice).tolist())


@claim(
    "proposition-6",
    r"An $M$-Lipschitz function of order $k$ on $[0,1]^d$ can be learned to within "
    r"$M \sqrt{d} / 2s$ from $A(d,k,s) = \sum_{i \le k} \binom{d}{i} s^i$ queries.",
    {"d": UpTo(4, limit=6), "k": lambda d: range(d + 1), "s": range(1, 3)},
    title="Learning a real function of low order",
    source="Proposition 6",
    evidence="exact",
    argued=True,
    proof="The learner is linear in the answers. The test runs it, counting its queries, on "
    "indicators that span the lattice functions of order $k$, and each comes back exactly. "
    "Lemma 6 then gives the bound, which the sum of the variables attains.",
    twins=(Twin(SMALLER, share=Fraction(99, 100)),),
)
def proposition_6(d: int, k: int, s: int, share: Fraction = Fraction(1)) -> Result:
    _require_indicators_learned(d, k, s)
    if k == 0:
        return True, {}
    # The sum of the variables has M = √d, so in steps of 1/s the bound is d/2.
    halves = _grid_points(d, 2 * s)
    predicted = _learned(lambda at: at.sum(axis=1), d, k, s, halves / (2 * s))
    error = Fraction(abs(2 * predicted - halves.sum(axis=1)).max()) / d
    return error <= share, {"error over bound": error}


def _three_sides(d: int, k: int, s: int) -> tuple[int, int, Fraction]:
    """Proposition 7's lower bound, A(d, k, s) and its upper bound."""
    count = sum(comb(d, i) * s**i for i in range(k + 1))
    lower = s**k * comb(d, k)
    upper = Fraction(s ** (k + 1) * comb(d, k) * (d - k + 1), s * (d - k + 1) - k)
    agree(printed=count, formula=real_bounds.lattice_queries(d, k, s))
    if s * (d - k + 1) > k:
        agree(printed=(lower, upper), formula=real_bounds.lattice_query_bounds(d, k, s))
    return lower, count, upper


def _defined(d: int, k: int, least: int) -> list[int]:
    """The resolutions up to 8 at which the upper bound does not divide by zero."""
    return [s for s in range(least, 9) if s * (d - k + 1) != k]


@claim(
    "proposition-7",
    r"$$s^k \binom{d}{k} \le A(d,k,s) \le s^{k+1} \binom{d}{k} \frac{d-k+1}{s(d-k+1)-k}.$$",
    {"d": UpTo(20, limit=200), "k": lambda d: range(d + 1), "s": lambda d, k: _defined(d, k, 2)},
    title="Bounds on the lattice's queries",
    source="Proposition 7",
    finding=r"The upper bound on a lattice's queries is printed with no condition. It holds "
    r"exactly when $s(d-k+1) > k$.",
    evidence="exact",
    proof="The proof sums a geometric series of ratio $k / s(d-k+1)$, which may be 1 or more. "
    "The test starts at $s = 2$, since $s = 1$ is Proposition 4, which fails at $d = k = 2$.",
    twins=(Twin("The upper bound can be lowered by 1.", less=1),),
)
def proposition_7(d: int, k: int, s: int, less: int = 0) -> Result:
    lower, count, upper = _three_sides(d, k, s)
    return lower <= count <= upper - less, {"lower": lower, "count": count, "upper": upper - less}


@corrected(
    proposition_7,
    r"The bounds of Proposition 7 hold exactly when $s(d-k+1) > k$.",
    grid={**proposition_7.grid, "s": lambda d, k: _defined(d, k, 1)},
    proof="",
    twins=(Twin(r"They hold exactly when $s(d-k+1) > k + 1$.", margin=1),),
)
def proposition_7_corrected(d: int, k: int, s: int, margin: int = 0) -> Result:
    lower, count, upper = _three_sides(d, k, s)
    return (lower <= count <= upper) == (s * (d - k + 1) > k + margin), {}
