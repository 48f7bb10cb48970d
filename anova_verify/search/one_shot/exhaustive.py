"""Try every smaller plan with the checker's own loops, after splitting the large cases by symmetry.

The search goes on from turn to turn. The checker takes it over, and repeats only the cases that
were refuted before the last rows were added.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.rules.hitting_sets import Case, copies, dual_bound, every_plan
from anova_verify.checker.replay.set_loops import UNIT
from anova_verify.checker.replay.sets import MAX_BOUND, SetSearch, State
from anova_verify.model.errors import within
from anova_verify.runtime.run import tick
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.one_shot.supports import CaseTree, Supports

MAX_POINTS = 2**15
# A pair of members is cheap to list and to check, and a family's difference is not.
FIRST_PAIRS, DIFFERENCES_A_POINT, MAX_ENTRIES = 2**14, 6, 2**25
# The rows among which a split seeks the one with fewest orbits.
SPLIT_ROWS = 32
# The work of starting a case, the most for a long stride, and the least that is worth a split.
CASE_WORK, STRIDE_WORK, SPLIT_WORK = 200_000, 4 * 10**6, 10**7


class Exhaustive:
    """`bound` is the one being proved, and `proved` the last. A `stride` that is hard is halved.

    An easy proof waits to be submitted, since the next one may be easy too.
    """

    def __init__(self, differences: Differences | Pairs) -> None:
        self.differences, self.context = differences, differences.context
        self.bound, self.proved, self.stride = 0, 0, MAX_BOUND
        self._waiting: Callable[[], Proof] | None = None
        # The search of the last open case, and the work spent on it and on the whole tree.
        self._state: State | None = None
        self._case_work = self._tree_work = 0
        within("queries for an exhaustive search", width := differences.width, MAX_POINTS)
        count = FIRST_PAIRS if isinstance(differences, Pairs) else DIFFERENCES_A_POINT * width
        lightest = differences.lightest(min(count, MAX_ENTRIES // 2 // width))
        self._supports = Supports(differences, lightest)
        self._search = SetSearch(differences.question, self._supports.rows)
        self._supports.submit_forced()

    def run(self) -> None:
        differences, context = self.differences, self.context
        while True:
            goal = int(min(context.upper, context.target or MAX_BOUND))
            if self._waiting and (self.proved >= goal or self._tree_work > SPLIT_WORK):
                proof, self._waiting = self._waiting(), None
                context.submit("lower", proof, self.proved, self._search)
            known = max(self.proved, int(context.lower))
            if self.bound <= known:
                self.stride = max(1, min(self.stride, goal - known))
                self.bound, self._tree = known + self.stride, CaseTree(differences.symmetries)
                self._state, self._tree_work = None, 0
            if self.bound > context.upper:
                self.bound, self._state = int(context.upper), None
            tick(f"trying every plan of {self.bound - 1} queries")
            self._advance()

    def _advance(self) -> None:
        """One slice of the last open case, or its split."""
        branch, spend = self._tree.open[-1], self.context.work.spend
        if self._state is None:
            spend(CASE_WORK)
            if branch.declined and self._split(branch.case):
                return
            self._state, self._case_work = self._search.start(branch.case, self.bound - 1), 0
        state, before = self._state, self._case_work
        steps = self._search.advance(state)
        self._case_work, self._tree_work = before + steps, self._tree_work + steps
        # Symmetries cost time to find and to check, so only a long case is split.
        worth = SPLIT_WORK + 2 * self.differences.symmetries.check_work
        if state.plan is not None:
            self._state = None
            self._try(state.plan)
        elif state.exhausted:
            self._state = None
            self._tree.close({})
            if not self._tree.open:
                self.proved = self.bound
                self._waiting = partial(self._proof, self._tree, state.stack.weights[0])
        elif self.stride > 1 and self._tree_work > STRIDE_WORK:
            self.bound, self.stride = 0, self.stride // 2
        elif before < worth <= self._case_work and self._split(branch.case):
            self._state = None
        spend(steps)

    def _split(self, case: Case) -> bool:
        """Split on the largest orbit that meets the row with fewest. False if none is of use."""
        orbits, free = self._tree.orbits(), case.least < case.most
        sizes = np.bincount(orbits, minlength=len(orbits))[orbits] * free
        rows = self._supports.rows
        met = rows[:, np.repeat(np.arange(len(free)), case.least)].sum(axis=1)
        unmet = rows[np.flatnonzero(met < self.differences.demand)[:SPLIT_ROWS]] * free
        if sizes.max() < 2 or not len(unmet) or case.least.sum() >= self.bound - 2:
            return False
        row = min(unmet, key=lambda row: len(np.unique(orbits[row == 1])))
        if row.any():
            self._tree.split(int(np.argmax(row * sizes)))
        return bool(row.any())

    def _try(self, times: Indices) -> None:
        """Queries that meet the listed supports are a plan, or else show that more are needed."""
        differences = self.differences
        points = np.repeat(differences.usable, times.clip(0, copies(differences.question)), axis=0)
        if not self._supports.add(differences.missed(points)):
            differences.submit(points)
            return
        within("entries in the listed supports", self._supports.rows.size, MAX_ENTRIES)
        self._search = SetSearch(differences.question, self._supports.rows)
        self.context.work.spend(4 * self._supports.rows.size)

    def _proof(self, tree: CaseTree, weights: Indices) -> Proof:
        """The weights of the root, if they are enough: they need no replay. Else the cases."""
        differences, supports, bound = self.differences, self._supports, self.proved
        rows = np.flatnonzero(weights).tolist()
        kept, root = weights[rows].tolist(), every_plan(differences.question, differences.width)
        by_weights = dual_bound(supports.rows[rows], kept, UNIT, differences.demand, root)
        if len(tree.nodes) == 1 and by_weights >= bound:
            leaf = {"rows": list(range(len(rows))), "weights": kept}
            proof = {"bound": bound, "scale": UNIT, **supports.written(rows), "tree": [leaf]}
            return {"rule": "dual-weights", **proof}
        return {"rule": "set-search", "bound": bound, **supports.written(), **tree.proof()}
