"""Chapter 3: the risk of the cell mean on a partition that ignores the data."""

import math
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np
from mpmath import iv

import anova_verify as av
from anova_verify.algebra import real_bounds
from anova_verify.algebra.real_bounds import Enclosure
from anova_verify.claims.claim import Result, Twin, agree
from anova_verify.claims.grid import Grid, UpTo
from anova_verify.claims.thesis.cross_checks import require
from anova_verify.claims.thesis.declare import claim, corrected
from anova_verify.claims.thesis.intervals import at_most, below, interval
from anova_verify.claims.thesis.worst_risk import count_ways, noise_in_cell, worst_risk

# A risk sums over the number of samples in a cell, in rational arithmetic.
MAX_SAMPLES = 1024
ONE = Fraction(1)
# The grid's (M, z₀): each of them alone, and both.
SCALES: Grid = {"M": (0, 1), "z0": lambda M: range(1 - M, 2)}


def _chain_statement(root: str) -> str:
    return (
        r"Let one of $k$ cells hold $N$ samples, with mean noise $\bar Z$. Then "
        r"$$E[|\bar Z|; N > 0] \le z_0 \sqrt{2\pi} \sum_{l=1}^{n} \frac{P(N = l)}{\sqrt{l}}$$"
        r"$$\le z_0 \sqrt{2\pi} \left( P(N \le n/2k) + ROOT \, P(N > n/2k) \right)$$"
        r"$$< z_0 \sqrt{2\pi} \left( e^{-n/2k^2} + ROOT \right).$$"
    ).replace("ROOT", root)


@claim(
    "equation-3.4",
    _chain_statement(r"\sqrt{k/2n}"),
    {"k": range(1, 7), "n": range(1, 25)},
    title="The noise in a cell",
    source="Equation (3.4)",
    finding=r"The chain needs $\sqrt{2k/n}$ in place of the printed $\sqrt{k/2n}$. Lemma 7 and "
    r"Proposition 8, whose proofs use it, still stand.",
    evidence="exact",
    proof=r"If $l > n/2k$, then $1/\sqrt{l}$ is below $\sqrt{2k/n}$, twice the printed root.",
    twins=(Twin(r"The same with $\sqrt{0.9k/n}$.", under_root=Fraction(9, 10)),),
)
def equation_3_4(k: int, n: int, under_root: Fraction = Fraction(1, 2)) -> Result:
    chances = [Fraction(ways, k**n) for ways in count_ways(k, n)]
    factor = iv.sqrt(2 * iv.pi)
    first = factor * sum(interval(chances[count]) / iv.sqrt(count) for count in range(1, n + 1))
    few = sum(chances[: n // (2 * k) + 1])
    root = iv.sqrt(interval(under_root * k / n))
    second = factor * (interval(few) + root * interval(1 - few))
    third = factor * (iv.exp(-iv.mpf(n) / (2 * k**2)) + root)
    holds = at_most(noise_in_cell(k, n), first) and at_most(first, second) and below(second, third)
    lines = {"first line": first, "second line": second, "third line": third}
    return holds, {name: round(float(line.mid), 4) for name, line in lines.items()}


equation_3_4_corrected = corrected(
    equation_3_4,
    _chain_statement(r"\sqrt{2k/n}"),
    argued=True,
    proof=r"The first step is (3.3). The second splits the sum at $l = n/2k$, and the third is "
    r"Hoeffding's inequality for $N$. The table takes noise $\pm z_0$, which is the worst.",
)(partial(equation_3_4.test, under_root=Fraction(2)))


def _bounds(d: int, q: int, n: int, lipschitz: int, noise: int) -> tuple[Enclosure, Enclosure]:
    """The library's sharper bound and its (3.1), for the cubic cells of the unit cube."""
    root = iv.sqrt(d)
    setup = {"cell_diameter": root / q, "diameter": root, "lipschitz": lipschitz, "noise": noise}
    sharper = real_bounds.sharp_risk_bound(n, q**d, **setup)
    return sharper, real_bounds.partition_risk_bound(n, q**d, **setup)


def _printed(
    d: int, q: int, n: Any, M: int, z0: int, of_bias: Fraction = ONE, of_noise: Fraction = ONE
) -> Any:
    """(3.1) for those cells. A twin takes only a share of Ms, or of the last root."""
    k, far, spread = iv.mpf(q**d), M * iv.sqrt(d), z0 * iv.sqrt(2 * iv.pi)
    empty = (far + spread / iv.sqrt(n)) * iv.exp(-n / k)
    filled = iv.exp(-n / (2 * k**2)) + interval(of_noise) * iv.sqrt(k / (2 * n))
    return empty + interval(of_bias) * far / q + spread * filled


@cache
def _cross_check_learner(d: int, q: int, n: int) -> None:
    """`LatticeRegressor` must be the estimator whose risk we compute: compare it with fractions."""
    random = np.random.default_rng([d, q, n])
    samples, values = random.integers(0, 65, (n, d)), random.integers(-64, 65, n)
    points = np.vstack([samples, random.integers(0, 65, (4, d))])
    cells = np.minimum(points * q // 64, q - 1)
    means = []
    for cell in cells:
        inside = (cells[:n] == cell).all(axis=1)
        taken = values[inside] if inside.any() else values
        means.append(float(Fraction(int(taken.sum()), len(taken))))
    predicted = av.LatticeRegressor(q, domain=(0, 1)).fit(samples / 64, values).predict(points / 64)
    agree(learner=predicted.tolist(), definition=means)


def _risk_is_below(bound: Any, d: int, q: int, n: int, M: int, z0: int) -> Result:
    _cross_check_learner(d, q, n)
    risk, sharper = worst_risk(d, q, n, M, z0), _bounds(d, q, n, M, z0)[0]
    require(risk.a <= sharper, "the risk exceeds our sharper bound")
    ends = {"risk from": risk.a, "risk to": risk.b, "sharper bound": sharper, "bound": bound.mid}
    return below(risk, bound), {name: round(float(end), 4) for name, end in ends.items()}


def _require_same(formula: Enclosure, printed: Any) -> None:
    require(formula.lower <= printed.b and printed.a <= formula, "our formula is another")


@claim(
    "lemma-7",
    r"Cut a region $R$ into $k$ cells of equal volume and diameter at most $s$. Take $n$ uniform "
    r"samples of an $M$-Lipschitz $f$, with independent noise of mean $0$ and size at most $z_0$, "
    r"where $M + z_0 > 0$. At every $x$ the cell mean has $$E|f(x) - \hat f(x)| < "
    r"\left( M \operatorname{diam} R + z_0 \sqrt{2\pi/n} \right) e^{-n/k} + Ms + "
    r"z_0 \sqrt{2\pi} \left( e^{-n/2k^2} + \sqrt{k/2n} \right).$$",
    {"d": UpTo(2, limit=6), "q": range(1, 4), "n": (1, 2, 3, 6, 12, 24), **SCALES},
    title="The risk of the cell mean",
    source="Lemma 7",
    evidence="exact",
    proof=r"The printed proof uses (3.4), but the lemma survives. With $N$ samples in the cell the "
    r"mean noise is at most $z_0/\sqrt{N}$ in expectation, and $E[1/N; N > 0] \le 2k/(n+1)$. With "
    r"$p = (1 - 1/k)^n$ the risk is therefore at most $$(M \operatorname{diam} R + z_0/\sqrt{n}) p "
    r"+ Ms(1 - p) + z_0 \sqrt{2k/(n+1)},$$ which is below the printed bound term by term. The "
    r"table encloses the worst risk over every $f$, noise and $x$, on the $q^d$ cubes of "
    r"$[0,1]^d$. Without noise $f(x) = M |x|$ attains it at $x = 0$.",
    argued=True,
    twins=(
        Twin(r"The same with $0.51 Ms$ for $Ms$.", of_bias=Fraction(51, 100)),
        Twin(r"The same with $0.4 \sqrt{k/2n}$.", of_noise=Fraction(2, 5)),
    ),
)
def lemma_7(d: int, q: int, n: int, M: int, z0: int, **shares: Fraction) -> Result:
    (sharper, formula), printed = _bounds(d, q, n, M, z0), _printed(d, q, n, M, z0)
    _require_same(formula, printed)
    require(below(sharper, printed), "our sharper bound is not below the printed one")
    return _risk_is_below(_printed(d, q, n, M, z0, **shares), d, q, n, M, z0)


def _samples(d: int, q: int, epsilon: Fraction) -> int:
    """The ceiling of q^((2 + ε)d), for ε a multiple of 1/2."""
    return math.isqrt(q ** int(2 * (2 + epsilon) * d) - 1) + 1


def _resolutions(d: int, epsilon: Fraction) -> list[int]:
    return [q for q in range(1, 17) if _samples(d, q, epsilon) <= MAX_SAMPLES]


@claim(
    "proposition-8",
    r"On the $q^d$ cubes of $[0,1]^d$, with $n = \lceil q^{(2+\epsilon)d} \rceil$ samples, "
    r"$$E|f(x) - \hat f(x)| < \left( M\sqrt{d} + z_0 \sqrt{2\pi} q^{-(2+\epsilon)d/2} \right) "
    r"e^{-q^{(1+\epsilon)d}} + \frac{M\sqrt{d}}{q} + z_0 \sqrt{2\pi} \left( e^{-q^{\epsilon d}/2} "
    r"+ \frac{q^{-(1+\epsilon)d/2}}{\sqrt{2}} \right),$$ which tends to $0$ as $q$ grows.",
    {"d": UpTo(4, limit=4), "epsilon": (Fraction(1, 2), ONE), "q": _resolutions, **SCALES},
    title="The lattice regressor is consistent",
    source="Proposition 8",
    evidence="exact",
    argued=True,
    proof=r"Put $k = q^d$ into Lemma 7, whose bound falls as $n$ grows. Each term then tends to "
    r"$0$. The sharper bound shows that consistency needs only $q \to \infty$ and "
    r"$n/q^d \to \infty$. The table encloses the worst risk in every case, as for Lemma 7.",
    twins=(Twin(r"The same with $0.51 M \sqrt{d} / q$.", of_bias=Fraction(51, 100)),),
)
def proposition_8(d: int, epsilon: Fraction, q: int, M: int, z0: int, **shares: Fraction) -> Result:
    # (3.5) is (3.1) at a number of samples that need not be whole.
    n, unrounded = _samples(d, q, epsilon), iv.mpf(q) ** interval((2 + epsilon) * d)
    formula = real_bounds.lattice_risk_bound(d, q, epsilon=float(epsilon), lipschitz=M, noise=z0)
    _require_same(formula, _printed(d, q, unrounded, M, z0))
    holds, shown = _risk_is_below(_printed(d, q, unrounded, M, z0, **shares), d, q, n, M, z0)
    return holds, {"n": n, **shown}
