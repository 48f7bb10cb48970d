"""The space that is searched: its systematic forms, weight divisor and symmetry."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.checker.core.linear import Indices
from anova_verify.checker.replay.null_weight import is_automorphism
from anova_verify.checker.replay.systematic import Code, systematic
from anova_verify.model.bits import Bits
from anova_verify.runtime.run import tick

MAX_SHIFTED = 2**16


class Space:
    """The null space of the matrix, or with `generator` its row space."""

    def __init__(self, matrix: Bits, generator: bool) -> None:
        self.matrix, self.generator = matrix, generator
        self.length = matrix.shape[1]
        self.random = np.random.default_rng(0)
        rows, length = matrix.shape
        additions = rows * min(rows, length) * (60 + length // 30)
        self.elimination_cost = 100_000 + additions + (100 + 3 * rows) * length
        self.code = self.random_code()
        self.dimension, self.redundancy = self.code.parity.shape

    def code_on(self, preferred: ArrayLike) -> Code:
        """The systematic form whose information set comes earliest in this order of the columns."""
        order = np.asarray(preferred)
        return systematic(
            self.matrix, self.generator, order if self.generator else order[::-1], tick
        )

    def random_code(self) -> Code:
        return self.code_on(self.random.permutation(self.length))

    @cached_property
    def divisor(self) -> int:
        return self.code.divisor(tick)

    @cached_property
    def automorphism(self) -> Indices | None:
        """The longest shift that keeps the space: cyclic, extended cyclic or quasi-cyclic."""
        code = self.code
        sample = np.zeros(self.length, bool)
        sample[code.support(np.flatnonzero(self.random.integers(2, size=self.dimension)))] = True
        for shift in _shifts(self.length) if self.length <= MAX_SHIFTED else ():
            tick("looking for a symmetry")
            moved = sample[shift]
            checks = np.bitwise_xor.reduce(code.parity[moved[code.information]])
            if (checks == moved[code.rest]).all() and is_automorphism(self.matrix, shift, tick):
                return shift
        return None


def _shifts(length: int) -> Iterator[Indices]:
    """Cycles of one size, in blocks or interleaved, with at most an end column fixed."""
    sizes = np.arange(length, 2, -1)
    for size in sizes[length % sizes <= 1]:
        fixed = length % size
        for start in range(fixed + 1):
            moving = np.arange(start, start + length - fixed)
            layouts = [moving.reshape(-1, size), moving.reshape(size, -1).T]
            for cycles in layouts[: len(layouts[0])]:
                shift = np.arange(length)
                shift[cycles] = np.roll(cycles, 1, axis=1)
                yield shift
