"""Both expansions of a named function, worked out from its truth table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.polynomial import Polynomial
from anova_verify.algebra.transforms import fourier, mobius
from anova_verify.claims.claim import Result, agree

Integers = NDArray[np.int64]


def sizes(d: int) -> Integers:
    """For each mask, the number of ones of its point, which is also the size of its set."""
    return ones(np.arange(2**d))


def ones(masks: Integers) -> Integers:
    return np.bitwise_count(masks).astype(np.int64)


@dataclass(frozen=True)
class Spectra:
    """The coefficients by mask: over GF(2), and 2^d times those of the Fourier expansion."""

    anf: NDArray[np.uint8]
    fourier: NDArray[np.int32]

    def __getitem__(self, name: str) -> Any:
        """`anf` or `fourier`; or `degree` or `sparsity`, also with the prefix `fourier_`."""
        if name in ("anf", "fourier"):
            return getattr(self, name)
        terms = np.flatnonzero(self.fourier if name.startswith("fourier_") else self.anf)
        return len(terms) if name.endswith("sparsity") else int(ones(terms).max(initial=0))

    def match(self, off: Mapping[str, int], **printed: Any) -> Result:
        """Compare with the printed values, and show the first that differs. A twin adds `off`."""
        printed |= {name: printed[name] + change for name, change in off.items()}
        for name, value in printed.items():
            if not np.array_equal(self[name], value):
                return False, {name: self[name], "printed": value}
        return True, {name: value for name, value in printed.items() if np.ndim(value) == 0}


def spectra(table: NDArray[np.bool], library: Polynomial) -> Spectra:
    """The expansions of a truth table that the library has as a named function too."""
    agree(library_matches_definition=np.array_equal(library.truth_table(), table), expected=True)
    found = Spectra(mobius(table), fourier(table))
    # Summing both expansions at a point of each weight tells a broken transform from a misprint.
    masks = np.arange(len(table))
    for point in (2**weight - 1 for weight in range(library.d + 1)):
        zeros = ones(masks & ~point)
        agree(
            definition=int(table[point]),
            mobius_transform=found.anf[zeros == 0].sum() % 2,
            fourier_transform=(found.fourier @ (-1) ** zeros / len(table) + 1) / 2,
        )
    return found
