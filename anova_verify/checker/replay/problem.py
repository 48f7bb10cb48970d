"""A question about the least weight, in the forms that the enumerations read."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.checker.core.linear import Indices, Span
from anova_verify.checker.core.session import Monitor
from anova_verify.checker.core.words import moves_into, observables_of, row_span
from anova_verify.checker.replay.sums import Words, limbs_of
from anova_verify.checker.replay.systematic import Code, systematic
from anova_verify.model.bits import Bits, to_array
from anova_verify.model.codes import NullWeight
from anova_verify.model.sparse import Sparse

# A sparse matrix with more entries is eliminated only where a rule cannot do without.
SMALL = 2**24


class Problem:
    """The words are the x in the code with `observables` @ x != 0. Each form is made on demand."""

    def __init__(self, question: NullWeight, tick: Monitor) -> None:
        self.question, self.tick = question, tick
        self.length, self.generator = question.length, question.generator
        self._texts = [row for row in question.rows if isinstance(row, str)]
        listed = len(self._texts) < len(question.rows)
        self.small = not listed or len(question.rows) * self.length <= SMALL

    @property
    def matrix(self) -> Sparse:
        return self.question.matrix

    @cached_property
    def bits(self) -> Bits:
        written_out = len(self._texts) == len(self.question.rows)
        return to_array(self._texts, self.length) if written_out else self.matrix.bits()

    @cached_property
    def span(self) -> Span:
        return row_span(self.question, self.tick)

    @cached_property
    def observables(self) -> Sparse | None:
        """None if every nonzero vector of the code is a word."""
        return observables_of(self.question, self.tick)

    @cached_property
    def flips(self) -> Words:
        """The limbs of each column's observables: none just if `observables` is None."""
        if self.observables is None:
            return np.zeros((0, self.length), np.int64)
        return limbs_of(self.observables.bits().T)

    def systematic(self, pivots: ArrayLike) -> Code:
        code = systematic(self.bits, self.generator, pivots, self.tick)
        return code if self.observables is None else code.observing(self.observables, self.tick)

    @cached_property
    def code(self) -> Code:
        return self.systematic(())

    @cached_property
    def checks(self) -> Sparse:
        """Rows whose null space is the code."""
        return self.code.checks() if self.generator else self.matrix

    @cached_property
    def divisor(self) -> int:
        """A number that divides the weight of every vector in the code."""
        if self.generator:
            return self.code.divisor(self.tick)
        if not self.small:
            # If each column is in an odd number of checks, their sum is the parity of the weight.
            return 2 if (self.matrix.transposed.weights % 2).all() else 1
        # All weights are even just if the row of ones is a sum of checks. If 4 divides them all,
        # the code lies in the span of its checks, which then has at least half the dimensions.
        if not self.span.holds((1 << self.length) - 1):
            return 1
        return 2 if 2 * len(self.span.basis) < self.length else self.code.divisor(self.tick)

    def has_word(self) -> bool:
        span = self.span
        if self.observables is None:
            return len(span.basis) != (0 if self.generator else self.length)
        if self.generator:
            return bool(np.any(self.code.flips))
        return not moves_into(self.observables, np.arange(self.length), span, self.tick)

    def is_automorphism(self, permutation: Indices) -> bool:
        """Whether it keeps the code, and the vectors in the code that are no words."""
        return all(moves_into(rows, permutation, span, self.tick) for rows, span in self._kept)

    @cached_property
    def _kept(self) -> list[tuple[Sparse, Span]]:
        """Rows, each with the span in which an automorphism must leave them."""
        kept = [(self.matrix, self.span)]
        if self.observables is not None:
            both = self.checks.above(self.observables)
            kept.append((self.observables, Span(both.rows(), self.length, self.tick)))
        return kept
