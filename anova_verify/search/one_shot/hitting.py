"""The ILP: a variable for each query, and a row for each support that a solution has missed.

CP-SAT finds sets. A branching tree with the LP's dual weights at its leaves proves bounds.
"""

import numpy as np

from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.rules.hitting_sets import Case, copies, dual_bound
from anova_verify.model.errors import OutOfBudget, within
from anova_verify.runtime.run import tick
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.greedy import completed
from anova_verify.search.one_shot.pairs import Pairs, Points
from anova_verify.search.one_shot.sets import independent_points
from anova_verify.search.one_shot.supports import CaseTree, Supports
from anova_verify.search.work import SECOND

MAX_POINTS = 2**12
NEW_ROWS = 40
ROUNDS = 8
SCALE = 2**16
ILP_EFFORT = 0.5  # In CP-SAT's own counted seconds.
# The work of a call to each solver, and of each entry of its matrix.
ILP_WORK, ILP_ENTRY_WORK = 10**7, 5000
LP_WORK, LP_ENTRY_WORK = 10**6, 150


class HittingSet:
    def __init__(self, differences: Differences | Pairs) -> None:
        self.differences = differences
        self.question, self.context = differences.question, differences.context
        within("points for the ILP", self.differences.width, MAX_POINTS)
        self.points = self.differences.usable
        self.supports = Supports(self.differences, self.differences.seeds())
        # What a turn leaves for the next.
        self.rounds = ROUNDS
        self.trees: dict[int, CaseTree] = {}

    def run(self) -> None:
        self.supports.submit_forced()
        while self.rounds:
            self.rounds = self.rounds - 1 if self._solve() else 0
        while True:
            self._branch(int(self.context.lower) + 1)

    def _solve(self) -> bool:
        """Solve the ILP, repair its solution into a set, and add the rows that it missed.

        Returns whether to solve it again.
        """
        differences, context = self.differences, self.context
        columns = np.repeat(np.arange(differences.width), copies(self.question))
        rows = self.supports.rows[:, columns]
        context.work.spend(min(ILP_WORK + ILP_ENTRY_WORK * rows.size, ILP_EFFORT * SECOND))
        from anova_verify.solvers.ilp import least_cover

        try:
            solution = least_cover(rows, differences.demand, int(context.lower), ILP_EFFORT)
        except OutOfBudget:
            return False
        if solution is None:
            return False
        points = self.points[columns[solution == 1]]
        differences.submit(points)
        if len(points) >= context.upper:
            return False
        differences.submit(self._repaired(points))
        self.supports.add(differences.missed(points))
        return True

    def _repaired(self, points: Points) -> Points:
        """With any number of terms and no wrong answer, linear algebra gives a least set."""
        differences = self.differences
        if isinstance(differences, Differences) and differences.is_linear:
            return independent_points(differences.family, np.vstack([points, differences.usable]))
        return completed(differences, points)

    def _branch(self, bound: int) -> None:
        """Prove `bound`, or the size of the least set if that is smaller."""
        tree = self.trees.setdefault(bound, CaseTree(self.differences.symmetries))
        while tree.open:
            tick(f"branching for a bound of {bound}: {len(tree.nodes)} nodes")
            node = self._node(tree.open[-1].case, bound)
            if isinstance(node, np.ndarray):
                self.differences.submit(node)
                bound = len(node)
            elif "point" in node:
                tree.split(node["point"])
            else:
                tree.close(node)
        used = sorted({row for node in tree.nodes for row in node.get("rows", ())})
        place = {row: i for i, row in enumerate(used)}
        nodes = [
            n | {"rows": [*map(place.get, n["rows"])]} if "rows" in n else n for n in tree.nodes
        ]
        proof = {"bound": bound, "scale": SCALE, **self.supports.written(used), **tree.proof()}
        self.context.submit("lower", {"rule": "dual-weights", **proof, "tree": nodes}, bound)

    def _node(self, case: Case, bound: int) -> Proof | Points:
        """A leaf, a split, or a working set of fewer than `bound` points."""
        from anova_verify.solvers.ilp import fractional_cover

        differences, demand = self.differences, self.differences.demand
        asked = np.repeat(np.arange(len(self.points)), case.least)
        free = np.repeat(np.arange(len(self.points)), case.most - case.least)
        while True:
            listed = self.supports.rows
            needs = demand - listed[:, asked].sum(axis=1, dtype=np.int64)
            unmet = np.flatnonzero(needs > 0)
            rows, needs = listed[unmet][:, free], needs[unmet]
            spare = rows.sum(axis=1, dtype=np.int64) - needs
            if np.any(spare < 0):
                return {"rows": [int(unmet[spare.argmin()])], "weights": [bound * SCALE]}
            self.context.work.spend(LP_WORK + LP_ENTRY_WORK * rows.size)
            shares, duals = fractional_cover(rows, needs)
            weights = np.rint(duals * SCALE).astype(np.int64)
            leaf = {"rows": unmet[weights > 0].tolist(), "weights": weights[weights > 0].tolist()}
            if dual_bound(listed[leaf["rows"]], leaf["weights"], SCALE, demand, case) >= bound:
                return leaf
            points: Points = self.points[np.append(asked, free[np.argsort(-shares)])[: bound - 1]]
            missed = differences.missed(points)
            if not len(missed):
                return points
            fraction = case.least + np.bincount(free, shares, len(self.points))
            cuts = missed[differences.supports(missed) @ fraction < demand - 1e-6]
            if not self.supports.add(cuts[:NEW_ROWS]):
                tightest = rows[spare.argmin()] if len(rows) else 1
                return {"point": int(free[np.argmax(tightest * (1 + shares))])}
