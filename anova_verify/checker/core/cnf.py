"""Formulas in conjunctive normal form, built a block of clauses at a time."""

import math

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.checker.core.fields import Numbers
from anova_verify.model.errors import within

TRUE, FALSE = 1, -1
MAX_ENTRIES = 2**26


class Formula:
    """Variable 1 is always true. Literals are DIMACS integers, in arrays of any shape."""

    def __init__(self) -> None:
        self.variable_count = 1
        self._blocks = [np.array([TRUE, 0], np.int32)]
        self._entries = 0

    def reserve(self, entries: int) -> None:
        """Refuse now if that many more entries would pass the limit."""
        within("entries in the formula", self._entries + entries, MAX_ENTRIES)

    def _grow(self, entries: int) -> None:
        self.reserve(entries)
        self._entries += entries

    def variables(self, *shape: int) -> Numbers:
        self._grow(count := math.prod(shape))
        first = self.variable_count + 1
        self.variable_count += count
        return np.arange(first, first + count, dtype=np.int32).reshape(shape)

    def add(self, *columns: ArrayLike) -> None:
        """The clause (a or b or …) at each position of the broadcast arrays a, b, …"""
        arrays = np.broadcast_arrays(*columns, 0)
        self._grow(arrays[0].size * len(arrays))
        self._blocks.append(np.stack(arrays, axis=-1, dtype=np.int32).ravel())

    def clause(self, literals: ArrayLike) -> None:
        """One clause. With no literals it is false."""
        array = np.asarray(literals, np.int32).ravel()
        self._grow(array.size + 2)
        self._blocks.append(np.append(array, np.array([0] if array.size else [FALSE, 0], np.int32)))

    def xor(self, a: ArrayLike, b: ArrayLike) -> Numbers:
        """New variables that equal a xor b."""
        x, y = np.broadcast_arrays(a, b)
        z = self.variables(*x.shape)
        for sign_x, sign_y in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            self.add(sign_x * x, sign_y * y, -sign_x * sign_y * z)
        return z

    def parity(self, literals: ArrayLike) -> int:
        """A literal that is true exactly when an odd number of these are."""
        level = np.asarray(literals, np.int32).ravel()
        while len(level) > 1:
            paired = len(level) // 2 * 2
            level = np.append(self.xor(level[0:paired:2], level[1:paired:2]), level[paired:])
        return int(level[0]) if len(level) else FALSE

    def count(self, literals: ArrayLike, least: int, most: int) -> list[Numbers]:
        """Require that from `least` to `most` of the literals are true: a totalizer.

        Neighbours are merged level by level. In the result, `[level][node, c]` stands for "at
        least c of the literals under this node are true", for c up to a cap; past the last
        column, `FALSE` stands for "more than there are".
        """
        leaves = np.asarray(literals, np.int32).ravel()
        up = most + 1 if most < len(leaves) else 0
        down = least
        if least > min(most, len(leaves)):
            self.clause([])
            return []
        padding = (1 << max(len(leaves) - 1, 0).bit_length()) - len(leaves)
        leaves = np.pad(leaves, (0, padding), constant_values=FALSE)
        levels = [np.column_stack([np.full_like(leaves, TRUE), leaves])]
        while len(levels[-1]) > 1:
            below = np.pad(levels[-1], ((0, 0), (0, 1)), constant_values=FALSE)
            left, right, top = below[0::2], below[1::2], below.shape[1] - 2
            node = self.variables(len(left), min(2 * top, max(up, down, 1)))
            node = np.pad(node, ((0, 0), (1, 0)), constant_values=TRUE)
            self.reserve(len(left) * 2 * min(top, max(up, down)) ** 2)
            for a in range(min(top, max(up, down)) + 1):
                # At least a and at least b make at least a + b.
                b = np.arange(a == 0, min(top, up - a) + 1)
                self.add(-left[:, [a]], -right[:, b], node[:, a + b])
                # At most a and at most b make at most a + b.
                b = np.arange(min(top, min(down, 2 * top) - a - 1) + 1)
                self.add(left[:, [a + 1]], right[:, b + 1], -node[:, a + b + 1])
            levels.append(node)
        self.add(levels[-1][0, down])
        if up:
            self.add(-levels[-1][0, up])
        return levels

    def flat(self) -> Numbers:
        """The clauses in order, each ended by 0."""
        return np.concatenate(self._blocks)
