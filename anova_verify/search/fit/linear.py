"""Fit by Gaussian elimination, on rows whose answers are taken to be right."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from anova_verify.algebra.arrays import Indices, cube
from anova_verify.algebra.gf2 import row_reduce
from anova_verify.model.bits import MAX_CELLS, Bits, Monomial, evaluation_matrix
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
    monomials = observed.family.allowed_monomials if observed.spannable else ()
    return bool(monomials) and _solve(observed, observed.rows, monomials) and not observed.errors


def by_layers(observed: Observations) -> bool:
    """Of E + 1 disjoint sets of rows that each span the table, one has no wrong answer."""
    count = observed.family.monomial_count
    if not (
        observed.errors and len(observed.points) > count and count * (2 * count + 256) <= MAX_CELLS
    ):
        return False
    monomials = observed.family.allowed_monomials
    spanning, rank, misses = 0, None, None
    for rows in islice(observed.layers(), observed.errors + 1):
        matrix = evaluation_matrix(observed.points[rows], monomials)
        reduced, pivots = row_reduce(np.column_stack([matrix, observed.answers[rows]]), tick)
        own_rank = np.count_nonzero(pivots < count)
        rank = own_rank if rank is None else rank
        if own_rank < rank:
            return False
        # At full rank, a layer that agrees with the fit in hand has no other solution.
        if rank < count or misses is None or misses[rows].any():
            if not _consider_solutions(observed, reduced, pivots, monomials):
                return False
            misses = observed.misses(observed.fits[0]) if observed.fits else None
        spanning += 1
    return spanning > observed.errors


def _solve(observed: Observations, rows: Indices, monomials: Sequence[Monomial]) -> bool:
    """Consider solutions for these rows, and tell whether none that fits the table was left out."""
    target = observed.majority[observed.point_of_row[rows]]
    matrix = evaluation_matrix(observed.points[rows], monomials)
    reduced, pivots = row_reduce(np.column_stack([matrix, target]), tick)
    return _consider_solutions(observed, reduced, pivots, monomials)


def _consider_solutions(
    observed: Observations, reduced: Bits, pivots: Indices, monomials: Sequence[Monomial]
) -> bool:
    """As `_solve`, from the reduced matrix with the answers as its last column."""
    width = len(monomials)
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
