"""Rows and columns that stand in for an evaluation matrix that is too tall or too wide."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice
from random import Random

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.gf2 import null_space, row_reduce
from anova_verify.model.bits import Bits, Monomial, evaluation_matrix
from anova_verify.model.family import Family
from anova_verify.runtime.run import tick

# Past this many null vectors, a product with them costs more than an elimination.
MOST_NULL = 512


def spanning_rows(points: Bits, monomials: Sequence[Monomial]) -> Indices:
    """The places of some points whose rows span those of all, and are no more than the columns."""
    return next(spanning_layers(points, monomials), np.arange(0))


def spanning_layers(points: Bits, monomials: Sequence[Monomial]) -> Iterator[Indices]:
    """Disjoint sets of places. The rows of each span all rows that no earlier set holds."""
    # Neighbours in a file are often alike, so a shuffled block reaches full rank sooner.
    order = np.random.default_rng(0).permutation(len(points))
    most_rank = len(monomials)
    while len(order) > most_rank > 0:
        kept = _independent(points, monomials, order, most_rank)
        yield np.sort(kept)
        order, most_rank = order[~np.isin(order, kept)], len(kept)
    if most_rank and len(order):
        yield np.sort(order)


def _independent(points: Bits, monomials: Sequence[Monomial], order: Indices, most: int) -> Indices:
    """The places in `order` whose rows are no sums of earlier ones, up to `most` of them."""
    kept, step, null = order[:0], len(monomials) + 256, None
    for start in range(0, len(order), step):
        tick("choosing independent points")
        block = order[start : start + step]
        # A row is a sum of those kept exactly if it is orthogonal to their null space.
        if null is not None:
            products = evaluation_matrix(points[block], monomials).astype(np.float32) @ null
            block = block[(products.astype(np.int32) & 1).any(axis=1)]
        if len(block):
            tried = np.concatenate([kept, block])
            matrix = evaluation_matrix(points[tried], monomials)
            pivots = row_reduce(matrix.T, tick)[1]
            kept = tried[pivots]
            if len(kept) == most:
                break
            worth_it = len(monomials) - len(kept) <= MOST_NULL and len(order) - start > 3 * step
            null = null_space(matrix[pivots]).T.astype(np.float32) if worth_it else None
    return kept


def some_monomials(family: Family, count: int) -> list[Monomial]:
    """The first `count` allowed monomials, then some of the highest degree, which are mostly 0."""
    if family.monomials is not None:
        return [*family.monomials[:count], *family.monomials[count:][-256:]]
    variables, random = range(family.d), Random(0)
    lowest = chain.from_iterable(combinations(variables, k) for k in range(family.max_degree + 1))
    highest = (tuple(sorted(random.sample(variables, family.max_degree))) for _ in range(256))
    return list(dict.fromkeys(chain(islice(lowest, count), highest)))
