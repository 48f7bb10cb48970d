"""Sections 2.1.6 and 2.1.7: majority, and divisibility of the number of ones by 3."""

from fractions import Fraction
from functools import partial
from math import comb

import numpy as np

from anova_verify.algebra import bounds, named
from anova_verify.claims.claim import Result, Twin, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.declare import claim, corrected
from anova_verify.claims.thesis.spectra import Spectra, sizes

ODD_DIMENSIONS = {"d": UpTo(17, limit=21, start=3, step=2)}
DIMENSIONS = {"d": UpTo(12, limit=20)}


def _majority(d: int) -> Spectra:
    return Spectra(2 * sizes(d) > d, named.majority(d))


def _mod3(d: int) -> Spectra:
    return Spectra(sizes(d) % 3 == 0, named.mod3(d))


@claim(
    "majority-fourier",
    r"For odd $d > 1$, the Fourier expansion of majority has degree $d$ and sparsity $2^{d-1}$.",
    ODD_DIMENSIONS,
    title="The Fourier expansion of majority",
    source="Section 2.1.6",
    evidence="exact",
    twins=(Twin(r"Its sparsity is $2^{d-1} - 1$.", fewer=1),),
)
def majority_fourier(d: int, fewer: int = 0) -> Result:
    return _majority(d).match(fourier_degree=d, fourier_sparsity=2 ** (d - 1) - fewer)


@claim(
    "proposition-3",
    r"For odd $d > 1$, majority has degree at most $d - 1$ and sparsity at most $2^{d-1} - 1$. "
    r"The sparsity bound is met exactly when $d = 2^r + 1$. Then majority is the sum of all "
    r"monomials with $\frac{d+1}{2} \le |S| < d$, and its degree is $d - 1$.",
    ODD_DIMENSIONS,
    title="The expansion of majority",
    source="Proposition 3",
    evidence="exact",
    twins=(Twin(r"The sparsity bound is met for every odd $d$.", always_met=True),),
)
def proposition_3(d: int, always_met: bool = False) -> Result:
    found, size, most = _majority(d), sizes(d), 2 ** (d - 1) - 1
    agree(printed=most, formula=bounds.majority_sparsity(d))
    if always_met or (d - 1).bit_count() == 1:
        return found.match(sparsity=most, degree=d - 1, anf=(2 * size > d) & (size < d))
    shown = {"degree": found.degree, "sparsity": found.sparsity}
    return found.degree <= d - 1 and found.sparsity < most, shown


@claim(
    "majority-degree",
    r"The thesis says that majority has degree $d - 1$ for $d = 2^r + 1$ “among other cases”. "
    r"There are no other cases: for odd $d > 1$ the degree is $2^{\lfloor \log_2 d \rfloor}$.",
    ODD_DIMENSIONS,
    title="The degree of majority",
    source="Proposition 3",
    finding=r"The degree is $d - 1$ for $d = 2^r + 1$. The thesis's “other cases” do not exist.",
    evidence="exact",
    argued=True,
    proof=r"Let $d = 2s + 1$ and $2^r < d < 2^{r+1}$, so that $s < 2^r$. By (2.4) the monomials of "
    r"size $k$ occur exactly when $\binom{k-1}{s}$ is odd, which by Lucas' theorem means that "
    r"$k - 1$ has every binary digit of $s$. That is true of $k - 1 = 2^r - 1$. A larger $k - 1$ "
    r"below $d$ has the digit $2^r$ as well, so it would be at least $2^r + s > 2s = d - 1$. Hence "
    r"the degree is $2^r$.",
    twins=(Twin(r"The degree is $d - 1$ for every odd $d$.", always_met=True),),
)
def majority_degree(d: int, always_met: bool = False) -> Result:
    return _majority(d).match(degree=d - 1 if always_met else 2 ** bounds.floor_log2(d))


@claim(
    "mod3-fourier",
    r"The function $\mathrm{Mod}_3$, which is 1 where the number of ones is a multiple of 3, has "
    r"Fourier degree $d$ or $d - 1$ and Fourier sparsity $2^{d-1}$.",
    DIMENSIONS,
    title="The Fourier expansion of Mod₃",
    source="Section 2.1.7",
    finding=r"The Fourier sparsity is the printed $2^{d-1}$ only if $d = 1$ or 3 divides $d$. "
    r"Otherwise it is $2^d$.",
    evidence="exact",
    twins=(Twin(r"The Fourier degree is always $d$.", as_printed=False, below=0),),
)
def mod3_fourier(d: int, as_printed: bool = True, below: int = 1) -> Result:
    found = _mod3(d)
    if found.fourier_degree < d - below:
        return False, {"fourier_degree": found.fourier_degree}
    halved = as_printed or d == 1 or d % 3 == 0
    return found.match(fourier_sparsity=2 ** (d - 1) if halved else 2**d)


mod3_fourier_corrected = corrected(
    mod3_fourier,
    r"$\mathrm{Mod}_3$ has Fourier degree $d$ or $d - 1$. Its Fourier sparsity is $2^{d-1}$ if "
    r"$d = 1$ or 3 divides $d$, and $2^d$ otherwise.",
)(partial(mod3_fourier.test, as_printed=False))


def _every_third(k: int) -> int:
    """The thesis's A_k."""
    return sum(comb(k, i) for i in range(0, k + 1, 3))


@claim(
    "mod3-parity",
    r"The sum $A_k = \sum_i \binom{k}{3i}$ is even exactly when 3 divides $k$.",
    {"k": range(201)},
    title="The parity of every third binomial",
    source="Section 2.1.7",
    finding=r"$A_0 = 1$ is odd, though 3 divides 0. The printed rule holds for $k \ge 1$.",
    evidence="exact",
    twins=(Twin(r"It is even exactly when 6 divides $k$ and $k > 0$.", least=1, period=6),),
)
def mod3_parity(k: int, least: int = 0, period: int = 3) -> Result:
    even = k % period == 0 and k >= least
    return (_every_third(k) % 2 == 0) == even, {"sum": _every_third(k)}


mod3_parity_corrected = corrected(
    mod3_parity,
    r"The sum $A_k = \sum_i \binom{k}{3i}$ is even exactly when 3 divides $k$ and $k > 0$. So "
    r"$\mathrm{Mod}_3$ has a constant term.",
)(partial(mod3_parity.test, least=1))


@claim(
    "mod3-anf",
    r"The monomials of size $k$ occur in $\mathrm{Mod}_3$ exactly when "
    r"$A_k = (2^k + (-1)^k (\omega^k + \omega^{2k})) / 3$ is odd, where "
    r"$\omega = e^{2 \pi i / 3}$. The degree is $d$ or $d - 1$, and the sparsity is "
    r"$2^{d+1} / 3 + O(1)$, tested as an error below 2.",
    DIMENSIONS,
    title="The expansion of Mod₃",
    source="Section 2.1.7",
    evidence="exact",
    twins=(Twin(r"The error is below $5/3$.", error=Fraction(5, 3)),),
)
def mod3_anf(d: int, error: Fraction = Fraction(2)) -> Result:
    found = _mod3(d)
    sums = np.array([_every_third(k) for k in range(d + 1)])
    # ω^d + ω^(2d) is 2 if 3 divides d, and −1 otherwise.
    closed_form = Fraction(2**d + (-1) ** d * (2 if d % 3 == 0 else -1), 3)
    holds = (
        np.array_equal(found.anf, sums[sizes(d)] % 2)
        and _every_third(d) == closed_form
        and found.degree >= d - 1
        and abs(found.sparsity - Fraction(2 ** (d + 1), 3)) < error
    )
    return holds, {"degree": found.degree, "sparsity": found.sparsity}
