"""Sections 2.1.1 to 2.1.3 and 2.1.5: AND, indicators, OR and XOR.

In a Fourier expansion 0 stands for −1, on inputs and outputs.
"""

from collections.abc import Callable, Mapping

import numpy as np

from anova_verify.algebra import named
from anova_verify.claims.claim import Claim, Result, Twin
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.measures import corrected
from anova_verify.claims.thesis.spectra import ones, sizes, spectra
from anova_verify.model.bits import to_string
from anova_verify.runtime.run import tick


def _printed_and_corrected(
    name: str, title: str, statement: str, test: Callable[..., Result], top: UpTo, source: str
) -> tuple[Claim, Claim]:
    """Three sections give the Fourier sparsity as 2^d, though at d = 1 the constant cancels."""
    printed = Claim(
        name,
        statement + r" Its Fourier sparsity is $2^d$.",
        lambda d, **off: test(d, 2**d, off),
        {"d": top},
        title=title,
        source=source,
        finding=r"The Fourier sparsity is $2^d$ only for $d \ge 2$.",
        evidence="exact",
        twins=(Twin(r"It has one term more over $\mathrm{GF}(2)$.", sparsity=1),),
    )
    return printed, corrected(
        printed,
        statement + r" Its Fourier sparsity is $2^d$ for $d \ge 2$, and 1 for $d = 1$.",
        lambda d, **off: test(d, 2**d if d > 1 else 1, off),
        twins=(*printed.twins, Twin("It has one Fourier term fewer.", fourier_sparsity=-1)),
    )


def _and(d: int, fourier_sparsity: int, off: Mapping[str, int]) -> Result:
    size = sizes(d)
    return spectra(size == d, named.conjunction(d)).match(
        off,
        anf=size == d,
        degree=d,
        sparsity=1,
        fourier=2 - 2**d * (size == 0),
        fourier_degree=d,
        fourier_sparsity=fourier_sparsity,
    )


AND, AND_CORRECTED = _printed_and_corrected(
    "and",
    "The expansions of AND",
    r"AND is the single monomial $\prod_i x_i$, of degree $d$. Its Fourier expansion is "
    r"$2 \prod_i \frac{1 + x_i}{2} - 1$, of degree $d$.",
    _and,
    UpTo(12, limit=20),
    "Section 2.1.1",
)


def _indicator(d: int, fourier_sparsity: int, off: Mapping[str, int]) -> Result:
    masks = np.arange(2**d)
    for a in range(2**d):
        tick()
        holds, shown = spectra(masks == a, named.indicator(to_string(a, d))).match(
            off,
            anf=masks & a == a,
            degree=d,
            sparsity=2 ** (d - a.bit_count()),
            fourier=2 * (-1) ** ones(masks & ~a) - 2**d * (masks == 0),
            fourier_degree=d,
            fourier_sparsity=fourier_sparsity,
        )
        if not holds:
            return False, {"a": to_string(a, d), **shown}
    return True, {}


INDICATOR, INDICATOR_CORRECTED = _printed_and_corrected(
    "indicator",
    "The expansions of an indicator",
    r"The indicator of any point $a$ is $\prod_i (1 + a_i + x_i)$, of degree $d$ and sparsity "
    r"$2^{d - |a|}$, where $|a|$ counts the ones. Its Fourier expansion is "
    r"$2 \prod_i \frac{1 + a_i x_i}{2} - 1$, of degree $d$.",
    _indicator,
    UpTo(6, limit=11),
    "Section 2.1.2",
)


def _or(d: int, fourier_sparsity: int, off: Mapping[str, int]) -> Result:
    size = sizes(d)
    return spectra(size > 0, named.disjunction(d)).match(
        off,
        anf=size > 0,
        degree=d,
        sparsity=2**d - 1,
        fourier=2**d * (size == 0) - 2 * (-1) ** size,
        fourier_degree=d,
        fourier_sparsity=fourier_sparsity,
    )


OR, OR_CORRECTED = _printed_and_corrected(
    "or",
    "The expansions of OR",
    r"OR is $1 + \prod_i (1 + x_i)$, of degree $d$ and sparsity $2^d - 1$. Its Fourier expansion "
    r"is $1 - 2 \prod_i \frac{1 - x_i}{2}$, of degree $d$.",
    _or,
    UpTo(12, limit=20),
    "Section 2.1.3",
)


def _xor(d: int, **off: int) -> Result:
    size = sizes(d)
    return spectra(size % 2 == 1, named.xor(d)).match(
        off,
        anf=size == 1,
        degree=1,
        sparsity=d,
        fourier=(-1) ** (d + 1) * 2**d * (size == d),
        fourier_degree=d,
        fourier_sparsity=1,
    )


XOR = Claim(
    "xor",
    r"XOR is $\sum_i x_i$, of degree 1 and sparsity $d$. Its Fourier expansion is "
    r"$(-1)^{d+1} \prod_i x_i$, of degree $d$ and sparsity 1.",
    _xor,
    {"d": UpTo(12, limit=20)},
    title="The expansions of XOR",
    source="Section 2.1.5",
    evidence="exact",
    twins=(Twin(r"Its Fourier degree is $d - 1$.", fourier_degree=-1),),
)
