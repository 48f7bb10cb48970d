"""A binary code in systematic form."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.checker.core.linear import Indices, echelon, masks, packed_rows
from anova_verify.checker.core.session import Monitor
from anova_verify.checker.replay.sums import limbs_of
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import within
from anova_verify.model.sparse import Sparse

BLOCK = 2**16  # The limbs to work on at once.


@dataclass(frozen=True)
class Code:
    """The vectors that are any x on the columns `information`, and x @ parity on `rest`.

    Such a vector is a word if x @ flips is not zero, or without `flips` if x is not zero.
    """

    information: Indices
    rest: Indices
    parity: Bits
    flips: Bits | None = None

    def support(self, rows: ArrayLike) -> list[int]:
        """The columns of the vector whose x is 1 at the given places."""
        chosen = np.asarray(rows, np.intp)
        odd = np.bitwise_xor.reduce(self.parity[chosen]) == 1
        return sorted(self.information[chosen].tolist() + self.rest[odd].tolist())

    def observing(self, observables: Sparse, tick: Monitor) -> "Code":
        """The same code, whose words are the vectors that flip one of these observables."""
        within("observables times columns", len(observables) * observables.width, MAX_CELLS)
        rows, parity = observables.bits(), limbs_of(self.parity).view(np.uint64)
        flips = rows.take(self.information, axis=1)
        on_rest = limbs_of(rows.take(self.rest, axis=1)).view(np.uint64)
        step = 1 + BLOCK // (1 + parity.size)
        for start in range(0, len(rows), step):
            tick("finding the observables")
            shared = on_rest[:, start : start + step, None] & parity[:, None, :]
            flips[start : start + step] ^= np.bitwise_count(np.bitwise_xor.reduce(shared)) & 1
        return replace(self, flips=flips.T)

    def checks(self) -> Sparse:
        """Rows whose null space is the code: one for each column of `rest`."""
        k, r = self.parity.shape
        places, rows = self.parity.nonzero()
        columns = np.append(self.information[places], self.rest)
        return Sparse.from_ones(r, k + r, np.append(rows, np.arange(r)), columns)

    def divisor(self, tick: Monitor) -> int:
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


def systematic(matrix: Bits, generator: bool, first: ArrayLike, tick: Monitor) -> Code:
    """The row space or the null space, with pivots taken from the columns `first` if possible."""
    length = matrix.shape[1]
    preference = np.zeros(length, np.intp)
    columns = np.asarray(first, np.intp)
    preference[columns] = np.arange(len(columns), 0, -1)
    order = np.argsort(preference, kind="stable")
    basis = echelon(masks(matrix.take(order, axis=1)), tick)
    rows = np.unpackbits(packed_rows(basis.values(), length), 1, length, "little")
    pivots = np.array(list(basis), np.intp)
    free = np.flatnonzero(np.bincount(pivots, minlength=length) == 0)
    if generator:
        return Code(order[pivots], order[free], rows.take(free, axis=1))
    return Code(order[free], order[pivots], rows.T[free])
