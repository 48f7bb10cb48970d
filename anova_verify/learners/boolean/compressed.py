"""Low degree and few terms together: learn a polynomial in far fewer variables.

A member has at most degree × sparsity variables. Replace each xi by a linear form in r new
variables, taken from a BCH code, so that any sum of that many forms names its variables. The result
has the same degree, so Theorem 2 learns it with A(r, degree) queries, where r is at most
degree × sparsity × ⌈log₂(d + 1)⌉.
"""

import numpy as np

from anova_verify.algebra import gf2
from anova_verify.algebra.arrays import Words, degrees, pack, places_of_ones, row_keys
from anova_verify.algebra.bch import Bch
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.algebra.subset_sums import over_subsets
from anova_verify.learners.boolean import low_degree
from anova_verify.learners.oracle import values_at
from anova_verify.model.bits import Bits
from anova_verify.model.errors import NoFitError


def points(code: Bch, degree: int) -> Words:
    return _sums(pack(code.columns.T), degree)


def decode(code: Bch, degree: int, answers: Bits) -> Polynomial:
    """The one polynomial in at most `code.weight` variables with these answers at `points`."""
    d, asked = code.length, points(code, degree)
    found, misses = Polynomial(d), answers
    # A lower degree's points come first. Each round takes away the terms of the highest degree.
    for top in range(degree, 0, -1):
        rest = low_degree.decode(code.redundancy, degree, misses)
        if rest.degree == top:
            terms = _top_terms(code, rest)
            found, misses = found + terms, misses ^ values_at(terms, asked, d)
    if misses.any() and not misses.all():
        raise NoFitError(f"no polynomial in at most {code.weight} variables gives these answers")
    return found + Polynomial(d, [()] if misses.any() else [])


def _top_terms(code: Bch, image: Polynomial) -> Polynomial:
    """The terms of the highest degree of the polynomial that became `image`."""
    r, top = code.redundancy, image.degree
    variables = sorted({int(i) for form in _forms(image) for i in code.locate(form)})
    if len(variables) > code.weight:
        return Polynomial(code.length)
    # Row j of `duals` is a point where the form of the j-th variable is 1 and the others are 0.
    identity = np.eye(len(variables), dtype=np.uint8)
    rows, pivots = gf2.row_reduce(np.hstack([code.columns[variables], identity]))
    duals = np.zeros((len(variables), r), np.uint8)
    duals[:, pivots] = rows[:, r:].T
    local = low_degree.decode(len(variables), top, values_at(image, _sums(pack(duals), top), r))
    terms = [[variables[j] for j in term] for term in local.monomials if len(term) == top]
    return Polynomial(code.length, terms)


def _forms(image: Polynomial) -> Bits:
    """A basis of the linear forms that remain when the highest terms lose all but one variable.

    Each is a sum of the forms of variables in the original's highest terms, and each of those
    variables is in some sum.
    """
    r, top = image.d, image.degree
    terms = image.masks[degrees(image.masks) == top]
    kept = places_of_ones(terms)
    dropped = terms.repeat(top, axis=0) ^ pack(np.eye(r, dtype=np.uint8))[kept]
    distinct, which = np.unique(row_keys(dropped), return_inverse=True)
    forms = np.zeros((len(distinct), r), np.uint8)
    forms[which, kept] = 1
    return gf2.row_reduce(forms)[0]


def _sums(rows: Words, k: int) -> Words:
    """The sums of at most k of these rows, in the order of `low_degree.points`."""
    return np.concatenate(over_subsets(rows, k))
