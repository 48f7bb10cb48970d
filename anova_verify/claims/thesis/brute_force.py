"""Numbers of queries by trying everything. These share no reasoning with the checker."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import xor

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import cube
from anova_verify.model.bits import evaluation_matrix, to_mask, to_strings
from anova_verify.model.family import Family
from anova_verify.runtime.run import tick


def truth_tables(family: Family) -> list[int]:
    """Bit x of each member's table is its value at the point with mask x."""
    matrix = evaluation_matrix(cube(family.d), family.allowed_monomials)
    columns = map(to_mask, to_strings(matrix.T))
    tables = dict(zip(family.allowed_monomials, columns, strict=True))
    return [reduce(xor, map(tables.__getitem__, terms), 0) for terms in family.members()]


def least_depth(d: int, tables: Sequence[int]) -> int:
    """The fewest adaptive queries that tell the truth tables apart, by trying every strategy."""
    # A set of tables is a mask with a bit for each.
    ones = [sum((table >> x & 1) << i for i, table in enumerate(tables)) for x in range(2**d)]

    @cache
    def depth(remaining: int) -> int:
        tick()
        splits = {remaining & at_point for at_point in ones} - {0, remaining}
        return min((1 + max(depth(side), depth(remaining ^ side)) for side in splits), default=0)

    return depth((1 << len(tables)) - 1)


def meets_all(d: int, tables: Sequence[int]) -> NDArray[np.bool]:
    """For every set of points, by its mask: is each of the tables 1 somewhere in the set?"""
    meets = np.ones(2**2**d, bool)
    meets[[len(meets) - 1 - table for table in tables]] = False
    # A set that misses a table still misses it with one point fewer.
    for x in range(2**d):
        without, with_point = meets.reshape(-1, 2, 2**x).swapaxes(0, 1)
        without &= with_point
    return meets
