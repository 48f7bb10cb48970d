"""Fit by Gaussian elimination, taking each point's most frequent answer as right."""

from collections.abc import Sequence

import numpy as np

from anova_verify.algebra.arrays import Indices, cube
from anova_verify.algebra.gf2 import row_reduce
from anova_verify.model.bits import MAX_CELLS, Monomial, evaluation_matrix
from anova_verify.runtime.run import tick
from anova_verify.search.evaluation import some_monomials
from anova_verify.search.fit.observations import Observations

MOST_FREE = 10


def by_sample(observed: Observations) -> None:
    """With far more monomials than points, a few of them may fit already.

    Each point's own monomial, the product of its ones, helps: together those fit any answers.
    """
    family, count = observed.family, len(observed.keys) + 1024
    if family.monomial_count > 4 * count and 2 * count**2 <= MAX_CELLS:
        own = (tuple(np.flatnonzero(point).tolist()) for point in observed.points[observed.first])
        monomials = {*some_monomials(family, count), *filter(family.allows, own)}
        _solve(observed, observed.first, sorted(monomials, key=lambda term: (len(term), term)))


def by_elimination(observed: Observations) -> bool:
    if not observed.listable:
        return False
    return (
        _solve(observed, observed.rows, observed.family.allowed_monomials) and not observed.errors
    )


def _solve(observed: Observations, rows: Indices, monomials: Sequence[Monomial]) -> bool:
    """Consider solutions for these rows, and tell whether none that fits the table was left out."""
    target, width = observed.majority[observed.point_of_row[rows]], len(monomials)
    matrix = evaluation_matrix(observed.points[rows], monomials)
    reduced, pivots = row_reduce(np.column_stack([matrix, target]), tick)
    if width in pivots:
        return True
    # The rows span the others, so all solutions have the same values on the whole table.
    one = observed.polynomial(pivots[reduced[:, width] == 1], monomials)
    if observed.misses(one).sum() > observed.errors:
        return True
    free = np.delete(np.arange(width), pivots)
    lightest = free[np.argsort(reduced[:, free].sum(axis=0), kind="stable")[:MOST_FREE]]
    choices = cube(len(lightest))
    # Sums wrap at 256, which keeps their parity.
    solutions = np.hstack([choices @ reduced[:, lightest].T & 1 ^ reduced[:, width], choices])
    columns, weights = np.concatenate([pivots, lightest]), solutions.sum(axis=1)
    for i in np.argsort(weights, kind="stable")[:2]:
        observed.consider(observed.polynomial(columns[solutions[i] == 1], monomials))
    return len(free) <= MOST_FREE
