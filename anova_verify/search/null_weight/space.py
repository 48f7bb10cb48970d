"""The space that is searched: its systematic forms and its symmetry."""

from collections.abc import Iterator
from functools import cached_property
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.checker.core.linear import Indices
from anova_verify.checker.replay import cycles
from anova_verify.checker.replay.null_weight import orbits_of
from anova_verify.checker.replay.problem import SMALL, Problem
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.bits import MAX_CELLS, Bits, to_strings
from anova_verify.model.codes import NullWeight
from anova_verify.model.sparse import Sparse
from anova_verify.runtime.run import tick
from anova_verify.search.null_weight.symmetry import completed, row_symmetries, shifts

MAX_SHIFTED = 2**16
MOST_GUESSES = 64
# How hard to look for symmetry: among shifts, in the Tanner graph, and in that of completed rows.
NO_EFFORT, SHIFTS, GRAPH, COMPLETED = range(4)
# The turn that repays each effort: a fixed time, as for loading igraph, and so many eliminations.
TURNS = {SHIFTS: (2_000_000, 1), GRAPH: (50_000_000, 4), COMPLETED: (50_000_000, 500)}


class Space(Problem):
    """A question with no syndrome or coset. Unless it is `small`, ask for no systematic form."""

    def __init__(self, question: NullWeight) -> None:
        super().__init__(question, tick)
        self.random = np.random.default_rng(0)
        rows, length = len(question.rows), self.length
        additions = rows * min(rows, length) * (60 + length // 30)
        self.elimination_cost = 100_000 + additions + (100 + 3 * rows) * length

    @staticmethod
    def of(matrix: Bits, generator: bool = False) -> "Space":
        return Space(NullWeight(matrix.shape[1], to_strings(matrix), generator))

    @cached_property
    def code(self) -> Code:
        return self.random_code()

    @property
    def dimension(self) -> int:
        return len(self.span.basis) if self.generator else self.length - len(self.span.basis)

    @property
    def redundancy(self) -> int:
        return self.length - self.dimension

    def code_on(self, preferred: ArrayLike) -> Code:
        """The systematic form whose information set comes earliest in this order of the columns."""
        order = np.asarray(preferred)
        return self.systematic(order if self.generator else order[::-1])

    def random_code(self) -> Code:
        return self.code_on(self.random.permutation(self.length))

    @cached_property
    def is_graph(self) -> bool:
        """Whether a lightest word is a cycle, and the rule `cycles` is within its limit."""
        if self.generator or not cycles.is_graph(self.question):
            return False
        return self.observables is None or len(self.observables) * self.length <= MAX_CELLS

    def is_word(self, support: list[int]) -> bool:
        if not support or len(self.checks.failed(support)):
            return False
        return self.observables is None or len(self.observables.failed(support)) > 0

    @cached_property
    def shift(self) -> Indices | None:
        """The longest shift that is an automorphism: cyclic, extended cyclic or quasi-cyclic."""
        if not self.small or self.length > MAX_SHIFTED:
            return None
        code = self.code
        sample = np.zeros(self.length, bool)
        sample[code.support(np.flatnonzero(self.random.integers(2, size=self.dimension)))] = True
        for shift in shifts(self.length):
            tick("looking for a symmetry")
            moved = sample[shift]
            checks = np.bitwise_xor.reduce(code.parity[moved[code.information]])
            if (checks == moved[code.rest]).all() and self.is_automorphism(shift):
                return shift
        return None

    def turn_for(self, effort: int) -> float:
        """The shortest turn that repays this effort."""
        if effort not in TURNS or (effort == COMPLETED and not self.small):
            return inf
        fixed, eliminations = TURNS[effort]
        return fixed + eliminations * self.elimination_cost * self.small

    def graph_rows(self, effort: int) -> Sparse:
        return self._completed if effort == COMPLETED else self.matrix

    @cached_property
    def _completed(self) -> Sparse:
        return completed(self.matrix)

    def more_automorphisms(self, known: list[Indices], effort: int) -> list[Indices]:
        """The known ones, and those from this effort that join their orbits further."""
        if effort == SHIFTS:
            return known if self.shift is None else [*known, self.shift]
        found, orbits = list(known), orbits_of(known, self.length)
        for matrices in self._coloured_rows(effort) if orbits.any() else ():
            all_kept = True
            for permutation in row_symmetries(matrices)[-MOST_GUESSES:]:
                if (orbits[permutation] == orbits).all():
                    continue
                if self.is_automorphism(permutation):
                    found.append(permutation)
                    orbits = orbits_of(found, self.length)
                else:
                    all_kept = False
            if all_kept:
                break
        return found

    def _coloured_rows(self, effort: int) -> Iterator[list[Sparse]]:
        """Observables are often kept as a space, and not row by row. So first leave them out."""
        yield [self.graph_rows(effort)]
        if others := self.question.outside or self.question.observables:
            rows = Sparse.from_rows(others, self.length)
            complete = effort == COMPLETED and len(rows) * self.length <= SMALL
            yield [self.graph_rows(effort), completed(rows) if complete else rows]
