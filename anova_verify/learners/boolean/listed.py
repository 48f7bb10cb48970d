"""A list of monomials: for each, ask the point whose ones are its variables.

There the monomial is 1, and any other that is 1 has a lower degree. So the coefficients follow
degree by degree, from as many queries as there are coefficients.
"""

from collections.abc import Sequence

import numpy as np

from anova_verify.algebra.arrays import Words, pack_masks
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.oracle import values_at
from anova_verify.model.bits import Bits, Monomial, monomial_mask


def points(d: int, monomials: Sequence[Monomial]) -> Words:
    return pack_masks(map(monomial_mask, monomials), d)


def decode(d: int, monomials: Sequence[Monomial], answers: Bits) -> Polynomial:
    """The one sum of these monomials with these answers at `points`."""
    masks = points(d, monomials)
    degrees = [len(variables) for variables in monomials]
    found = Polynomial(d)
    for degree in sorted(set(degrees)):
        level = np.equal(degrees, degree)
        coefficients = answers[level] ^ values_at(found, masks[level], d)
        found += Polynomial.from_masks(d, masks[level].compress(coefficients, axis=0))
    return found
