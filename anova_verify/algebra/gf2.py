"""Linear algebra over GF(2). Matrices come and go as arrays of bits, and are reduced packed."""

from collections.abc import Callable

import numpy as np

from anova_verify.algebra.arrays import Indices, pack, unpack
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import within


def row_reduce(matrix: Bits, tick: Callable[[], object] = bool) -> tuple[Bits, Indices]:
    """The nonzero rows of the reduced row echelon form, and the pivot column of each.

    `tick` is called at each pivot, and may raise to stop the work.

    >>> rows, pivots = row_reduce(np.array([[0, 1, 1], [1, 1, 0], [1, 0, 1]], np.uint8))
    >>> rows.tolist(), pivots.tolist()
    ([[1, 0, 1], [0, 1, 1]], [0, 1])
    """
    rows = pack(matrix)
    pivots: list[int] = []
    for word in range(rows.shape[1]):
        # The rows below the pivots are zero before the next pivot column.
        while live := int(np.bitwise_or.reduce(rows[len(pivots) :, word])):
            tick()
            bit, top = live & -live, len(pivots)
            holders = np.flatnonzero(rows[:, word] & np.uint64(bit))
            source = holders[np.searchsorted(holders, top)]
            pivot = rows[source, word:].copy()
            rows[holders, word:] ^= pivot
            rows[source] = rows[top]
            rows[top, word:] = pivot
            pivots.append(64 * word + bit.bit_length() - 1)
    return unpack(rows[: len(pivots)], matrix.shape[1]), np.array(pivots, np.intp)


def rank(matrix: Bits) -> int:
    return len(row_reduce(matrix)[1])


def null_space(matrix: Bits, tick: Callable[[], object] = bool) -> Bits:
    """A basis of the vectors x with matrix @ x = 0: a row for each column without a pivot."""
    rows, pivots = row_reduce(matrix, tick)
    width = matrix.shape[1]
    free = np.delete(np.arange(width), pivots)
    within("entries in a basis of the null space", len(free) * width, MAX_CELLS)
    basis = np.zeros((len(free), width), np.uint8)
    basis[np.arange(len(free)), free] = 1
    basis[:, pivots] = rows[:, free].T
    return basis


def solve(matrix: Bits, target: Bits) -> Bits | None:
    """The x with matrix @ x = target that is zero outside the pivot columns, or None."""
    rows, pivots = row_reduce(np.column_stack([matrix, target]))
    width = matrix.shape[1]
    if width in pivots:
        return None
    solution = np.zeros(width, np.uint8)
    solution[pivots] = rows[:, width]
    return solution
