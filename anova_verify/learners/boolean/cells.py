"""Learn with adaptive queries: at sparsity 2^j, ball j and then at most d − j more.

Let T be a smallest set of zeros at which the function is 1. Sort the terms into cells by the part
of T that they hold: each cell then has an odd number of terms. If T has j variables, each cell has
one term, and one query for each other variable reads it. If T has fewer, ball j already decodes the
smallest cell. What is left once a cell is known is sparse enough for ball j. docs/proofs.md shows
that at most two candidates remain, and one query parts them.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from anova_verify.algebra.arrays import Words, cube, pack, subsets, unpack
from anova_verify.algebra.bounds import floor_log2
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.boolean import plans, sparse
from anova_verify.learners.oracle import values_at
from anova_verify.model.bits import Bits, Monomial
from anova_verify.model.errors import NoFitError
from anova_verify.model.family import Family


def learn(oracle: Callable[[Bits], Bits], family: Family) -> Polynomial:
    """The member behind the oracle, for a sparsity that is a power of two."""
    d, terms = family.d, family.max_terms
    points = sparse.points(d, terms - 1)
    answers = values_at(oracle, points, d)
    if not answers.any():
        return Polynomial(d)
    found = _candidates(oracle, d, floor_log2(terms), points, answers)
    if len(found) == 2:
        # A polynomial is 1 at the point whose ones are one of its shortest terms.
        point = np.isin(np.arange(d), (found[0] + found[1]).monomials[0]).astype(np.uint8)[None]
        answer = oracle(point)
        found = [f for f in found if f(point) == answer]
    if not (found and found[0].belongs_to(family)):
        raise plans.no_fit(family)
    return found[0]


def _candidates(
    oracle: Callable[[Bits], Bits], d: int, j: int, points: Words, answers: Bits
) -> list[Polynomial]:
    """The polynomials of at most 2^j terms that fit ball j, and the queries that this adds."""
    first = unpack(points[answers.argmax()], d)
    split, others = np.flatnonzero(first == 0), np.flatnonzero(first)
    order, asked, known = j - len(split), points, answers
    if order == 0:
        more = pack(first) ^ subsets(d, 1)[1][others]
        order, asked = 1, np.concatenate([points, more])
        known = np.concatenate([answers, values_at(oracle, more, d)])
    found: dict[Polynomial, None] = {}
    for held, values in _cells(first, order, asked, known):
        with suppress(NoFitError):
            cell = sparse.decode(len(others), 2**order - 1, values)
            part = Polynomial(d, [(*held, *others[list(term)]) for term in cell.monomials])
            f = part + sparse.decode(d, 2**j - 1, answers ^ values_at(part, points, d))
            if f.sparsity <= 2**j:
                found[f] = None
        if len(split) == j:
            break
    return list(found)


def _cells(
    first: Bits, order: int, points: Words, answers: Bits
) -> Iterator[tuple[Monomial, Bits]]:
    """For each part of the zeros of `first`, the terms that hold just that part of them: their
    values on ball `order` of the other variables."""
    split = np.flatnonzero(first == 0)
    near = np.bitwise_count(~points & pack(first)).sum(axis=1) <= order
    inside, answers = points[near] & pack(1 - first), answers[near]
    parts = cube(len(split)).astype(bool)
    masks = pack(np.array([np.isin(np.arange(len(first)), split[part]) for part in parts]))
    values = np.array([answers[(inside == mask).all(axis=1)] for mask in masks])
    for part in parts:
        below = (parts <= part).all(axis=1)
        yield tuple(split[part]), np.bitwise_xor.reduce(values[below])
