"""Sections 2.1.1 to 2.1.3 and 2.1.5: AND, indicators, OR and XOR.

In a Fourier expansion 0 stands for −1, on inputs and outputs.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from anova_verify.algebra import named
from anova_verify.claims.claim import Claim, Result, Test, Twin
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.declare import claim, corrected
from anova_verify.claims.thesis.spectra import Spectra, ones, sizes
from anova_verify.model.bits import to_string
from anova_verify.runtime.run import tick


def _as_printed(name: str, statement: str, top: UpTo, **fields: str) -> Callable[[Test], Claim]:
    """Three sections give the Fourier sparsity as 2^d, though at d = 1 the constant cancels."""
    return claim(
        name,
        statement + r" Its Fourier sparsity is $2^d$.",
        {"d": top},
        finding=r"At $d = 1$ the Fourier sparsity is 1. It is the printed $2^d$ for $d \ge 2$.",
        evidence="exact",
        twins=(Twin(r"It has one term more over $\mathrm{GF}(2)$.", more=1),),
        **fields,
    )


def _from_two_variables(printed: Claim) -> Claim:
    return corrected(
        printed,
        printed.statement.removesuffix(".") + r" for $d \ge 2$, and 1 for $d = 1$.",
        twins=(*printed.twins, Twin("It has one Fourier term fewer.", fewer=1)),
    )(partial(printed.test, least_d=2))


@_as_printed(
    "and",
    r"AND is the single monomial $\prod_i x_i$, of degree $d$. Its Fourier expansion is "
    r"$2 \prod_i \frac{1 + x_i}{2} - 1$, of degree $d$.",
    UpTo(12, limit=20),
    title="The expansions of AND",
    source="Section 2.1.1",
)
def conjunction(d: int, least_d: int = 1, more: int = 0, fewer: int = 0) -> Result:
    size = sizes(d)
    return Spectra(size == d, named.conjunction(d)).match(
        anf=size == d,
        degree=d,
        sparsity=1 + more,
        fourier=2 - 2**d * (size == 0),
        fourier_degree=d,
        fourier_sparsity=(2**d if d >= least_d else 1) - fewer,
    )


conjunction_corrected = _from_two_variables(conjunction)


@_as_printed(
    "indicator",
    r"The indicator of any point $a$ is $\prod_i (1 + a_i + x_i)$, of degree $d$ and sparsity "
    r"$2^{d - |a|}$, where $|a|$ counts the ones. Its Fourier expansion is "
    r"$2 \prod_i \frac{1 + a_i x_i}{2} - 1$, of degree $d$.",
    UpTo(6, limit=11),
    title="The expansions of an indicator",
    source="Section 2.1.2",
)
def indicator(d: int, least_d: int = 1, more: int = 0, fewer: int = 0) -> Result:
    masks = np.arange(2**d)
    for a in range(2**d):
        tick()
        holds, shown = Spectra(masks == a, named.indicator(to_string(a, d))).match(
            anf=masks & a == a,
            degree=d,
            sparsity=2 ** (d - a.bit_count()) + more,
            fourier=2 * (-1) ** ones(masks & ~a) - 2**d * (masks == 0),
            fourier_degree=d,
            fourier_sparsity=(2**d if d >= least_d else 1) - fewer,
        )
        if not holds:
            return False, {"a": to_string(a, d), **shown}
    return True, {}


indicator_corrected = _from_two_variables(indicator)


@_as_printed(
    "or",
    r"OR is $1 + \prod_i (1 + x_i)$, of degree $d$ and sparsity $2^d - 1$. Its Fourier expansion "
    r"is $1 - 2 \prod_i \frac{1 - x_i}{2}$, of degree $d$.",
    UpTo(12, limit=20),
    title="The expansions of OR",
    source="Section 2.1.3",
)
def disjunction(d: int, least_d: int = 1, more: int = 0, fewer: int = 0) -> Result:
    size = sizes(d)
    return Spectra(size > 0, named.disjunction(d)).match(
        anf=size > 0,
        degree=d,
        sparsity=2**d - 1 + more,
        fourier=2**d * (size == 0) - 2 * (-1) ** size,
        fourier_degree=d,
        fourier_sparsity=(2**d if d >= least_d else 1) - fewer,
    )


disjunction_corrected = _from_two_variables(disjunction)


@claim(
    "xor",
    r"XOR is $\sum_i x_i$, of degree 1 and sparsity $d$. Its Fourier expansion is "
    r"$(-1)^{d+1} \prod_i x_i$, of degree $d$ and sparsity 1.",
    {"d": UpTo(12, limit=20)},
    title="The expansions of XOR",
    source="Section 2.1.5",
    evidence="exact",
    twins=(Twin(r"Its Fourier degree is $d - 1$.", less=1),),
)
def xor(d: int, less: int = 0) -> Result:
    size = sizes(d)
    return Spectra(size % 2 == 1, named.xor(d)).match(
        anf=size == 1,
        degree=1,
        sparsity=d,
        fourier=(-1) ** (d + 1) * 2**d * (size == d),
        fourier_degree=d - less,
        fourier_sparsity=1,
    )
