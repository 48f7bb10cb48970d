"""Rows and columns that stand in for an evaluation matrix that is too tall or too wide."""

from collections.abc import Sequence
from itertools import chain, combinations, islice
from random import Random

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.gf2 import row_reduce
from anova_verify.model.bits import Bits, Monomial, evaluation_matrix
from anova_verify.model.family import Family
from anova_verify.runtime.run import tick


def spanning_rows(points: Bits, monomials: Sequence[Monomial]) -> Indices:
    """The places of some points whose rows span those of all, and are no more than the columns."""
    if len(points) <= len(monomials):
        return np.arange(len(points))
    # Neighbours in a file are often alike, so a shuffled block reaches full rank sooner.
    order = np.random.default_rng(0).permutation(len(points))
    kept, step = order[:0], len(monomials) + 256
    for start in range(0, len(order), step):
        tick("choosing independent points")
        tried = np.concatenate([kept, order[start : start + step]])
        kept = tried[row_reduce(evaluation_matrix(points[tried], monomials).T, tick)[1]]
        if len(kept) == len(monomials):
            break
    return np.sort(kept)


def some_monomials(family: Family, count: int) -> list[Monomial]:
    """The first `count` allowed monomials, then some of the highest degree, which are mostly 0."""
    if family.monomials is not None:
        return [*family.monomials[:count], *family.monomials[count:][-256:]]
    variables, random = range(family.d), Random(0)
    lowest = chain.from_iterable(combinations(variables, k) for k in range(family.max_degree + 1))
    highest = (tuple(sorted(random.sample(variables, family.max_degree))) for _ in range(256))
    return list(dict.fromkeys(chain(islice(lowest, count), highest)))
