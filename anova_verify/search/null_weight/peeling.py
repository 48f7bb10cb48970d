"""Some null vector of a matrix that is too large to eliminate, by making it nearly triangular.

Most checks each settle one column from earlier ones. Only the few that are left over, the *gap*,
need dense elimination.
"""

import heapq
from dataclasses import dataclass, field
from functools import reduce
from operator import xor

import numpy as np

from anova_verify.algebra.arrays import Words, pack_masks, unpack
from anova_verify.algebra.gf2 import null_space
from anova_verify.checker.core.linear import masks
from anova_verify.model.bits import Bits
from anova_verify.model.sparse import Sparse
from anova_verify.runtime.run import tick

CANDIDATES = 64
MOST_GAP = 2**13
MOST_BITS = 2**31


@dataclass
class Triangle:
    """Given the `free` columns, each (column, check) of `settled` fixes that column in turn."""

    rows: list[tuple[int, ...]]
    length: int
    free: list[int] = field(default_factory=list)
    settled: list[tuple[int, int]] = field(default_factory=list)
    gap: list[int] = field(default_factory=list)

    def spread(self, columns: list[int], starts: Bits) -> list[int]:
        """Many vectors at once: bit i of a column's value is its entry in vector i.

        Row j of `starts` has the entries of `columns[j]`. The other free columns are zero.
        """
        values = [0] * self.length
        for column, value in zip(columns, masks(starts), strict=True):
            values[column] = value
        for column, check in self.settled:
            values[column] = self.parity(check, values)
        tick("solving sparse checks")
        return values

    def parity(self, check: int, values: list[int]) -> int:
        return reduce(xor, (values[column] for column in self.rows[check]), 0)


def some_vector(checks: Sparse, flips: Words) -> list[int]:
    """The support of a null vector whose `flips` add to nonzero. It is empty if none is found."""
    triangle = _peel(checks)
    width = len(triangle.gap) + CANDIDATES
    if width > MOST_GAP or width * checks.width > MOST_BITS:
        return []
    # The last free columns have the fewest columns after them, so their vectors are the lightest.
    last = triangle.free[-width:]
    if support := _lightest(triangle, last, np.eye(len(last), dtype=np.uint8), flips):
        return support
    anything = np.random.default_rng(0).integers(2, size=(len(triangle.free), width), dtype="u1")
    return _lightest(triangle, triangle.free, anything, flips)


def _lightest(triangle: Triangle, columns: list[int], starts: Bits, flips: Words) -> list[int]:
    """The lightest of some null vectors that are sums of the vectors with these starts."""
    if not columns:
        return []
    values, width = triangle.spread(columns, starts), starts.shape[1]
    failures = pack_masks((triangle.parity(check, values) for check in triangle.gap), width)
    choices = masks(null_space(unpack(failures, width), tick)[-CANDIDATES:])
    supports = []
    packed = pack_masks(values, width)
    for choice in pack_masks(choices, width):
        tick()
        support = np.flatnonzero(np.bitwise_count(np.bitwise_xor.reduce(packed & choice, 1)) & 1)
        if np.bitwise_xor.reduce(flips[support]):
            supports.append(support)
    return min(supports, key=len).tolist() if supports else []


def _peel(checks: Sparse) -> Triangle:
    """Take a check with the fewest open columns. It settles one, and the others become free."""
    triangle, checks_of = Triangle(checks.lists(), checks.width), checks.transposed.lists()
    triangle.free += [column for column, its in enumerate(checks_of) if not its]
    left, is_open = checks.weights.tolist(), [True] * checks.width
    waiting = sorted(zip(left, range(len(checks)), strict=True))
    while waiting:
        count, check = heapq.heappop(waiting)
        if count != left[check]:
            continue
        if check % 1024 == 0:
            tick("ordering sparse checks")
        left[check] = -1
        columns = [column for column in triangle.rows[check] if is_open[column]]
        if not columns:
            triangle.gap.append(check)
            continue
        triangle.free += columns[:-1]
        triangle.settled.append((columns[-1], check))
        for column in columns:
            is_open[column] = False
            for other in checks_of[column]:
                if left[other] > 0:
                    left[other] -= 1
                    heapq.heappush(waiting, (left[other], other))
    return triangle
