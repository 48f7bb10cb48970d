"""Good sets for a symmetric family: drop a few columns of the query matrix, and refill it.

The columns come in orbits of a random permutation of the rows, which the best sets often have.
"""

import numpy as np

from anova_verify.checker.replay.column_loops import (
    Integers,
    Problem,
    Stack,
    first_clash,
    set_cofactors,
)
from anova_verify.checker.replay.columns import ColumnSearch
from anova_verify.checker.replay.compiled import Kernel
from anova_verify.model.family import Family
from anova_verify.runtime.run import tick
from anova_verify.search.work import Work

MAX_ROWS, LONGEST_CYCLE, MOST_DROPPED = 16, 8, 3
# The steps that one permutation gets, the work of each, and the random numbers that it may use.
STEPS, STEP_WORK, DRAWS = 2**23, 6, 2**16


class Refill:
    """Tries one permutation after another, and often again the one that has come closest."""

    def __init__(self, family: Family, rows: int) -> None:
        self.rows, self._random = rows, np.random.default_rng(0)
        search = ColumnSearch(family, rows, heavy=False)
        self._problem, self._stack = search.problem, search.parts[0].stack
        self._best = 0, self._orbits()

    def run(self, work: Work) -> list[int]:
        """A column for each variable."""
        while True:
            tick(f"exchanging columns for {self.rows} queries")
            work.spend(STEPS * STEP_WORK)
            orbits = self._best[1] if self._random.random() < 0.5 else self._orbits()
            draws = self._random.integers(2**31, size=DRAWS)
            filled = _refill.compiled(self._problem, self._stack, orbits, draws)
            if filled == self._problem.d:
                return [int(column) for column in self._stack.columns[:-1]]
            if filled >= self._best[0]:
                self._best = filled, orbits

    def _orbits(self) -> Integers:
        """A row for each orbit of the vectors of a few weights, which comes back to its start."""
        rows, order = self.rows, int(self._random.integers(1, LONGEST_CYCLE + 1))
        cycles = [order] * (rows // order)
        while rest := rows - sum(cycles):
            cycles.append(self._random.choice([n for n in range(1, rest + 1) if not order % n]))
        parts = np.split(np.arange(rows), np.cumsum(cycles)[:-1])
        moved = np.concatenate([np.roll(part, 1) for part in parts])
        vectors = self._problem.vectors
        lightest = self._random.integers(rows // 2, 3 * rows // 4 + 1)
        weights = np.bitwise_count(vectors)
        images = [vectors[(lightest <= weights) & (weights <= lightest + 2)]]
        while len(images) <= order:
            images.append((images[-1][:, None] >> np.arange(rows) & 1) @ (1 << moved))
        orbits = np.column_stack(images)
        return self._random.permutation(orbits[orbits.argmin(axis=1) == 0])


@Kernel
def _refill(problem: Problem, stack: Stack, orbits: Integers, draws: Integers) -> int:
    """Returns the most columns that fitted together. If that is d, they are on the stack."""
    kept, taken = np.zeros(problem.d, np.int64), np.zeros(problem.d, np.int64)
    kept_orbits = kept_columns = best = steps = drawn = 0
    while steps < STEPS and drawn + MOST_DROPPED + 2 < len(draws):
        draw, start, drawn = draws[drawn], draws[drawn + 1] % len(orbits), drawn + 2
        staying = kept_orbits
        for _ in range(min(1 + draw % MOST_DROPPED, staying)):
            place, staying, drawn = draws[drawn] % staying, staying - 1, drawn + 1
            kept[place], kept[staying] = kept[staying], kept[place]
        count = filled = 0
        set_cofactors(problem, stack, 0)
        for turn in range(staying + len(orbits)):
            start = start + 1 if start + 1 < len(orbits) else 0
            orbit = kept[turn] if turn < staying else start
            for depth in range(filled, problem.d):
                column = orbits[orbit, depth - filled]
                if depth > filled and column == orbits[orbit, 0]:  # The whole orbit fits.
                    taken[count], count, filled = orbit, count + 1, depth
                    break
                first, end = problem.starts[depth], problem.starts[depth + 1]
                clash = first_clash(stack, problem.rest, first, end, column)
                steps += 1 + clash - first
                if clash < end:
                    break
                stack.columns[depth] = column
                if depth + 1 == problem.d:
                    return problem.d
                set_cofactors(problem, stack, depth + 1)
        best = max(best, filled)
        # A loss of one orbit is taken now and then, so that the search moves on.
        if filled >= kept_columns or (count + 1 >= kept_orbits and draw >> 8 & 7 == 0):
            kept, taken, kept_orbits, kept_columns = taken, kept, count, filled
    return best
