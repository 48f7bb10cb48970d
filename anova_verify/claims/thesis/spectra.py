"""Both expansions of a named function, worked out from its truth table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.polynomial import Polynomial
from anova_verify.algebra.transforms import fourier, mobius
from anova_verify.claims.claim import Result, agree
from anova_verify.claims.thesis.cross_checks import require

Integers = NDArray[np.int64]


def sizes(d: int) -> Integers:
    """For each mask, the number of ones of its point, which is also the size of its set."""
    return ones(np.arange(2**d))


def ones(masks: Integers) -> Integers:
    return np.bitwise_count(masks).astype(np.int64)


class Spectra:
    """The coefficients by mask: `anf` over GF(2), and `fourier` times 2^d."""

    def __init__(self, table: NDArray[np.bool], library: Polynomial) -> None:
        """From the truth table of a function that the library has by name too."""
        require(np.array_equal(library.truth_table(), table), "the library's function is another")
        self.anf, self.fourier = mobius(table), fourier(table)
        self.degree, self.sparsity = _degree_and_sparsity(self.anf)
        self.fourier_degree, self.fourier_sparsity = _degree_and_sparsity(self.fourier)
        # Both expansions at a point of each weight tell a broken transform from a misprint.
        masks = np.arange(len(table))
        for point in (2**weight - 1 for weight in range(library.d + 1)):
            zeros = ones(masks & ~point)
            agree(
                definition=int(table[point]),
                mobius_transform=self.anf[zeros == 0].sum() % 2,
                fourier_transform=(self.fourier @ (-1) ** zeros / len(table) + 1) / 2,
            )

    def match(self, **printed: Any) -> Result:
        """Compare the attributes with their printed values, and show the first that differs."""
        for name, value in printed.items():
            if not np.array_equal(getattr(self, name), value):
                return False, {name: getattr(self, name), "printed": value}
        return True, {name: value for name, value in printed.items() if np.ndim(value) == 0}


def _degree_and_sparsity(coefficients: NDArray[Any]) -> tuple[int, int]:
    terms = np.flatnonzero(coefficients)
    return int(ones(terms).max(initial=0)), len(terms)
