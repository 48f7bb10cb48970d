"""Try every smaller plan with the checker's own loops, after splitting the large cases by symmetry.

The search goes on from turn to turn. The checker then runs the same cases once more.
"""

from collections.abc import Iterator

import numpy as np

from anova_verify.checker.core.rules.hitting_sets import Case, copies
from anova_verify.checker.replay.sets import SetSearch
from anova_verify.model.errors import within
from anova_verify.runtime.run import tick
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.one_shot.supports import CaseTree, Supports

MAX_POINTS = 2**15
FIRST_ROWS, MAX_ENTRIES = 2**14, 2**25
# The rows among which a split seeks the one with fewest orbits.
SPLIT_ROWS = 32
# The work of a step of the loops and of starting a case, and the least that is worth a split.
STEP_WORK, CASE_WORK, SPLIT_WORK = 1, 200_000, 10**7


class Exhaustive:
    """`bound` is the one being proved, and `stride` how far that was past the last."""

    def __init__(self, differences: Differences | Pairs) -> None:
        self.differences, self.context = differences, differences.context
        self.bound, self.stride = 0, 1
        self._supports: Supports | None = None
        # The rest of the search of the last open case, and the work spent on it and on the tree.
        self._slices: Iterator[int | list[int]] | None = None
        self._case_work = self._tree_work = 0

    def run(self) -> None:
        differences, context = self.differences, self.context
        if self._supports is None:
            within("queries for an exhaustive search", differences.width, MAX_POINTS)
            first = differences.lightest(min(FIRST_ROWS, MAX_ENTRIES // 2 // differences.width))
            self._supports = Supports(differences, first)
            self._search = SetSearch(differences.question, self._supports.rows)
            self._supports.submit_forced()
        while True:
            if self.bound <= context.lower:
                self.bound, self._tree = (
                    int(context.lower) + self.stride,
                    CaseTree(differences.symmetries),
                )
                self._slices, self._tree_work = None, 0
            if self.bound > context.upper:
                self.bound, self._slices = int(context.upper), None
            if self._tree.open:
                tick(f"trying every plan of {self.bound - 1} queries")
                self._advance(self._supports)
            else:
                self._submit(self._supports)

    def _advance(self, supports: Supports) -> None:
        """One slice of the last open case, or its split."""
        branch, spend = self._tree.open[-1], self.context.work.spend
        if self._slices is None:
            spend(CASE_WORK)
            if branch.declined and self._split(branch.case, supports):
                return
            self._slices, self._case_work = self._search.slices(branch.case, self.bound - 1), 0
        outcome = next(self._slices, None)
        if outcome is None:
            self._tree.close({})
            self._slices = None
        elif isinstance(outcome, list):
            self._slices = None
            self._try(outcome, supports)
        else:
            # Symmetries cost time to find and to check, so only a long case is split.
            worth = SPLIT_WORK + 2 * self.differences.symmetries.check_work
            before, self._case_work = self._case_work, self._case_work + STEP_WORK * outcome
            self._tree_work += STEP_WORK * outcome
            if before < worth <= self._case_work and self._split(branch.case, supports):
                self._slices = None
            elif self.stride > 1 and self._tree_work > SPLIT_WORK:
                self.bound, self.stride = 0, 1
            spend(STEP_WORK * outcome)

    def _split(self, case: Case, supports: Supports) -> bool:
        """Split on the largest orbit that meets the row with fewest. False if none is of use."""
        orbits, free = self._tree.orbits(), case.least < case.most
        sizes = np.bincount(orbits, minlength=len(orbits))[orbits] * free
        met = supports.rows[:, np.repeat(np.arange(len(free)), case.least)].sum(axis=1)
        unmet = supports.rows[np.flatnonzero(met < self.differences.demand)[:SPLIT_ROWS]] * free
        if sizes.max() < 2 or not len(unmet) or case.least.sum() >= self.bound - 2:
            return False
        row = min(unmet, key=lambda row: len(np.unique(orbits[row == 1])))
        if row.any():
            self._tree.split(int(np.argmax(row * sizes)))
        return bool(row.any())

    def _try(self, queries: list[int], supports: Supports) -> None:
        """Queries that meet the listed supports are a plan, or else show which to add."""
        differences = self.differences
        times = np.bincount(queries, minlength=differences.width).clip(
            0, copies(differences.question)
        )
        points = np.repeat(differences.usable, times, axis=0)
        if not supports.add(differences.missed(points)):
            differences.submit(points)
            return
        within("entries in the listed supports", supports.rows.size, MAX_ENTRIES)
        self._search = SetSearch(differences.question, supports.rows)
        self.context.work.spend(4 * supports.rows.size)

    def _submit(self, supports: Supports) -> None:
        """While proofs are easy, the next one aims twice as far."""
        easy = self._tree_work < SPLIT_WORK // 8
        self.stride = 2 * self.stride if easy else 1
        proof = {"bound": self.bound, **supports.written()}
        self.context.submit(
            "lower", {"rule": "set-search", **proof, **self._tree.proof()}, self.bound
        )
