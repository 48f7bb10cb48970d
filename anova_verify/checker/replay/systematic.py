"""A binary code in systematic form."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.checker.core.linear import Indices, Tick, echelon, masks
from anova_verify.model.bits import Bits


@dataclass(frozen=True)
class Code:
    """The vectors that are any x on the columns `information`, and x @ parity on `rest`."""

    information: Indices
    rest: Indices
    parity: Bits

    def support(self, rows: ArrayLike) -> list[int]:
        """The columns of the vector whose x is 1 at the given places."""
        chosen = np.asarray(rows, np.intp)
        odd = np.bitwise_xor.reduce(self.parity[chosen]) == 1
        return sorted(self.information[chosen].tolist() + self.rest[odd].tolist())

    def holds(self, support: set[int]) -> bool:
        """Whether the vector on these columns is in the code."""
        columns = sorted(support)
        return self.support(np.flatnonzero(np.isin(self.information, columns))) == columns

    def divisor(self, tick: Tick) -> int:
        """A number that divides every weight, since |a + b| = |a| + |b| - 2 |a & b|."""
        weights = 1 + self.parity.sum(axis=1)
        if (weights % 2).any():
            return 1
        if (weights % 4).any() or len(self.information) > len(self.rest):
            return 2
        rows = masks(self.parity)
        for i, row in enumerate(rows):
            tick("finding the divisor")
            if any((row & other).bit_count() % 2 for other in rows[:i]):
                return 2
        return 4


def systematic(matrix: Bits, generator: bool, first: ArrayLike, tick: Tick) -> Code:
    """The row space or the null space, with pivots taken from the columns `first` if possible."""
    length = matrix.shape[1]
    preference = np.zeros(length, np.intp)
    columns = np.asarray(first, np.intp)
    preference[columns] = np.arange(len(columns), 0, -1)
    order = np.argsort(preference, kind="stable")
    basis = echelon(masks(matrix.take(order, axis=1)), tick)
    size = -(-length // 8)
    packed = np.frombuffer(b"".join(row.to_bytes(size, "little") for row in basis.values()), "u1")
    rows = np.unpackbits(packed.reshape(len(basis), size), 1, length, "little")
    pivots = np.array(list(basis), np.intp)
    free = np.delete(np.arange(length), pivots)
    if generator:
        return Code(order[pivots], order[free], rows.take(free, axis=1))
    return Code(order[free], order[pivots], rows.T[free])
