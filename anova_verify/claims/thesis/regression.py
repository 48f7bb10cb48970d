"""Chapter 3: the risk of the cell mean on a partition that ignores the data."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from anova_verify.claims.claim import Claim, Result, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.exact_risk import count_chances, exact_risk, mean_error

if TYPE_CHECKING:
    from anova_verify.algebra.real_bounds import Enclosure

# The first coordinates of the points at which exact risks are found: a corner, and the middle.
POINTS = (Fraction(0), Fraction(1, 2))
# Past this many samples an exact risk takes too long, and the sharper bound stands in for it.
EXACT_SAMPLES = 64


def _chain(k: int, n: int, corrected: bool) -> Result:
    from mpmath import iv

    from anova_verify.claims.thesis.intervals import at_most, below, interval

    chances = count_chances(k, n)
    zero, counts = Fraction(0), range(1, n + 1)
    noise = sum(chances[count] * mean_error((1,), count, zero, zero, 1) for count in counts)
    factor = iv.sqrt(2 * iv.pi)
    first = factor * sum(interval(chances[count]) / iv.sqrt(count) for count in counts)
    few = sum(chances[: n // (2 * k) + 1])
    root = iv.sqrt(interval(Fraction(2 * k, n) if corrected else Fraction(k, 2 * n)))
    second = factor * (interval(few) + root * interval(1 - few))
    third = factor * (iv.exp(-iv.mpf(n) / (2 * k**2)) + root)
    holds = at_most(noise, first) and at_most(first, second) and below(second, third)
    lines = {"first line": first, "second line": second, "third line": third}
    return holds, {name: round(float(line.mid), 4) for name, line in lines.items()}


def _chain_statement(root: str) -> str:
    return (
        r"Let one of $k$ cells hold $N$ samples, with mean noise $\bar Z$. Then "
        r"$$E[|\bar Z|; N > 0] \le z_0 \sqrt{2\pi} \sum_{l=1}^{n} \frac{P(N = l)}{\sqrt{l}}$$"
        r"$$\le z_0 \sqrt{2\pi} \left( P(N \le n/2k) + ROOT \, P(N > n/2k) \right)$$"
        r"$$< z_0 \sqrt{2\pi} \left( e^{-n/2k^2} + ROOT \right).$$"
    ).replace("ROOT", root)


EQUATION_3_4 = Claim(
    "equation-3.4",
    _chain_statement(r"\sqrt{k/2n}"),
    partial(_chain, corrected=False),
    {"k": range(1, 7), "n": range(1, 25)},
    source="Equation (3.4)",
    evidence="exact",
    proof=r"If $l > n/2k$, then $1/\sqrt{l}$ is below $\sqrt{2k/n}$, twice the printed root.",
)

EQUATION_3_4_CORRECTED = replace(
    EQUATION_3_4,
    id="equation-3.4-corrected",
    statement=_chain_statement(r"\sqrt{2k/n}"),
    test=partial(_chain, corrected=True),
    proof=r"The test takes noise $\pm z_0$. For each $N$ no other noise has a larger mean size.",
)


def _bounds(d: int, q: int, n: int, lipschitz: int, noise: int) -> "tuple[Enclosure, Enclosure]":
    """The sharper bound and (3.1), for the cubic cells of the unit cube."""
    from mpmath import iv

    from anova_verify.algebra.real_bounds import partition_risk_bound, sharp_risk_bound

    root = iv.sqrt(d)
    setup = {"cell_diameter": root / q, "diameter": root, "lipschitz": lipschitz, "noise": noise}
    return sharp_risk_bound(n, q**d, **setup), partition_risk_bound(n, q**d, **setup)


@cache
def _cross_check_learner(d: int, q: int, n: int) -> None:
    """`LatticeRegressor` must be the estimator whose risk we compute: compare it with fractions."""
    from anova_verify.learners.real.lattice import LatticeRegressor

    random = np.random.default_rng([d, q, n])
    samples, values = random.integers(0, 65, (n, d)), random.integers(-64, 65, n)
    points = np.vstack([samples, random.integers(0, 65, (4, d))])
    cells = np.minimum(points * q // 64, q - 1)
    means = []
    for cell in cells:
        inside = (cells[:n] == cell).all(axis=1)
        taken = values[inside] if inside.any() else values
        means.append(float(Fraction(int(taken.sum()), len(taken))))
    predicted = LatticeRegressor(q).fit(samples / 64, values).predict(points / 64)
    agree(learner=predicted.tolist(), definition=means)


def _risk(d: int, q: int, n: int, lipschitz: int, noise: int) -> Fraction:
    _cross_check_learner(d, q, n)
    risk = max(exact_risk(d, q, n, x, lipschitz, noise) for x in POINTS)
    agree(within_sharper_bound=risk <= _bounds(d, q, n, lipschitz, noise)[0], proved=True)
    return risk


def _lemma_7(d: int, q: int, n: int, M: int, z0: int) -> Result:
    from anova_verify.claims.thesis.intervals import below

    risk, (sharper, printed) = _risk(d, q, n, M, z0), _bounds(d, q, n, M, z0)
    holds = below(risk, printed)
    if holds:
        agree(sharper_bound_is_smaller=below(sharper, printed), proved=True)
    return holds, {"risk": float(risk), "sharper bound": float(sharper), "bound": float(printed)}


LEMMA_7 = Claim(
    "lemma-7",
    r"Cut a region $R$ into $k$ cells of equal volume and diameter at most $s$. Take $n$ uniform "
    r"samples of an $M$-Lipschitz $f$, with independent noise of mean $0$ and size at most $z_0$, "
    r"where $M + z_0 > 0$. At every $x$ the cell mean has $$E|f(x) - \hat f(x)| < "
    r"\left( M \operatorname{diam} R + z_0 \sqrt{2\pi/n} \right) e^{-n/k} + Ms + "
    r"z_0 \sqrt{2\pi} \left( e^{-n/2k^2} + \sqrt{k/2n} \right).$$",
    _lemma_7,
    {
        "d": UpTo(2, limit=6),
        "q": range(1, 4),
        "n": (1, 2, 3, 6, 12, 24),
        "M": (0, 1),
        "z0": lambda M: range(1 - M, 2),
    },
    source="Lemma 7",
    evidence="exact",
    proof=r"The printed proof uses (3.4), but the lemma survives. With $N$ samples in the cell the "
    r"mean noise is at most $z_0/\sqrt{N}$ in expectation, and $E[1/N; N > 0] \le 2k/(n+1)$. With "
    r"$p = (1 - 1/k)^n$ the risk is therefore at most $$(M \operatorname{diam} R + z_0/\sqrt{n}) p "
    r"+ Ms(1 - p) + z_0 \sqrt{2k/(n+1)}.$$ The test finds this below the printed bound, and above "
    r"the exact risk for $f(x) = M x_0$ with noise $\pm z_0$ on the $q^d$ cubes of $[0,1]^d$.",
)


def _proposition_8(d: int, q: int, epsilon: Fraction) -> Result:
    from anova_verify.algebra.real_bounds import lattice_risk_bound
    from anova_verify.claims.thesis.intervals import below

    squared = q ** int(2 * (2 + epsilon) * d)
    n = math.isqrt(squared - 1) + 1
    printed = lattice_risk_bound(d, q, epsilon=float(epsilon), lipschitz=1, noise=1)
    sharper, general = _bounds(d, q, n, 1, 1)
    if n**2 == squared:
        agree(is_lemma_7=general.lower <= printed and printed.lower <= general, substituted=True)
    risk = _risk(d, q, n, 1, 1) if n <= EXACT_SAMPLES else sharper
    return below(risk, printed), {"n": n, "risk at most": float(risk), "bound": float(printed)}


PROPOSITION_8 = Claim(
    "proposition-8",
    r"On the $q^d$ cubes of $[0,1]^d$, with $n = \lceil q^{(2+\epsilon)d} \rceil$ samples, "
    r"$$E|f(x) - \hat f(x)| < \left( M\sqrt{d} + z_0 \sqrt{2\pi} q^{-(2+\epsilon)d/2} \right) "
    r"e^{-q^{(1+\epsilon)d}} + \frac{M\sqrt{d}}{q} + z_0 \sqrt{2\pi} \left( e^{-q^{\epsilon d}/2} "
    r"+ \frac{q^{-(1+\epsilon)d/2}}{\sqrt{2}} \right),$$ which tends to $0$ as $q$ grows.",
    _proposition_8,
    {"d": UpTo(4, limit=10), "q": range(1, 17), "epsilon": (Fraction(1, 2), Fraction(1))},
    source="Proposition 8",
    evidence="exact",
    proof=r"The test takes $M = z_0 = 1$. It uses the exact risk up to 64 samples, and beyond that "
    r"the sharper bound given for Lemma 7. Each term of the bound tends to $0$. The sharper bound "
    r"shows that consistency needs only $q \to \infty$ and $n/q^d \to \infty$.",
)


def regression_curve() -> list[dict[str, float]]:
    """The sampled error of `LatticeRegressor` beside its bounds, by number of samples.

    The function is f(x) = x on [0, 1] with noise ±1, and the error is taken at the edge x = 0.
    With n = q³ the default resolution is that of Proposition 8 at ε = 1.
    """
    from anova_verify.learners.real.lattice import LatticeRegressor

    random, trials = np.random.default_rng(0), 100
    curve = []
    for q in (2, 3, 5, 8, 13, 21, 34):
        n, errors = q**3, []
        for _ in range(trials):
            points = random.random((n, 1))
            values = points[:, 0] + random.choice((-1, 1), n)
            errors.append(abs(LatticeRegressor().fit(points, values).predict([[0]])[0]))
        sharper, printed = _bounds(1, q, n, 1, 1)
        bounds = {"sharper bound": float(sharper), "bound (3.5)": float(printed)}
        curve.append({"n": n, "sampled error": float(np.mean(errors)), **bounds})
    return curve
