"""Sums of the checks that may keep the least weight, on a far smaller matrix. None is trusted.

They suit a circuit's faults. Its detectors fall into groups, one for each basis, and only faults
that are the sum of two others join the groups. Within a group, a surface code's distance is that
from the observable to the far boundary.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from anova_verify.checker.core.linear import Indices
from anova_verify.model.sparse import Sparse
from anova_verify.runtime.run import tick

# A column with more ones is taken to be the sum of two others.
MOST_ONES = 8


def relaxations(checks: Sparse, observables: Sparse) -> Iterator[Sparse]:
    """Each has a row for each sum of checks. The smallest comes first."""
    stacked = checks.above(observables).transposed
    simple = _simple_columns(stacked, len(checks))
    flipping = simple[observables.transposed.weights[simple] > 0]
    layers = _layers(checks.transposed.take(simple), checks.transposed.take(flipping).items)
    reached = np.flatnonzero(layers >= 0)
    if layers.max(initial=0) + 1 < len(reached):
        yield Sparse.from_ones(int(layers.max()) + 1, len(checks), layers[reached], reached)
    if 0 < len(reached) < np.count_nonzero(checks.weights):
        yield Sparse.from_ones(len(reached), len(checks), np.arange(len(reached)), reached)


def _simple_columns(columns: Sparse, checks: int) -> Indices:
    """Those that do not split into two other columns. The first `checks` rows are the checks."""
    lists = columns.lists()
    known, simple = set(lists), []
    for number, ones in enumerate(lists):
        tick("looking for a relaxation")
        if sum(row < checks for row in ones) <= MOST_ONES and len(ones) <= 2 * MOST_ONES:
            parts = (
                part for size in range(len(ones) // 2) for part in combinations(ones, size + 1)
            )
            rests = (
                tuple(row for row in ones if row not in part) for part in parts if part in known
            )
            if known.isdisjoint(rests):
                simple.append(number)
    return np.array(simple, np.intp)


def _layers(columns: Sparse, first: Indices) -> Indices:
    """For each check, the fewest columns that lead to it from one of the `first`, or -1."""
    layers, layer, depth = np.full(columns.width, -1), np.unique(first), 0
    while len(layer):
        tick("looking for a relaxation")
        layers[layer], depth = depth, depth + 1
        near = np.unique(columns.take(np.unique(columns.transposed.take(layer).items)).items)
        layer = near[layers[near] < 0]
    return layers
