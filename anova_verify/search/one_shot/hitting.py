"""The ILP: a variable for each query, and a row for each support that a solution has missed.

CP-SAT finds sets. A branching tree with the LP's dual weights at its leaves proves bounds, and so
does a SAT solver on the same rows.
"""

import numpy as np

from anova_verify.checker.core.encodings.hitting_set import hitting_set
from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.rules.hitting_sets import Case, copies, dual_bound
from anova_verify.model.errors import OutOfBudget, within
from anova_verify.runtime.run import tick
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.greedy import Greedy
from anova_verify.search.one_shot.pairs import Pairs, Points
from anova_verify.search.one_shot.supports import CaseTree, Supports
from anova_verify.search.work import SECOND
from anova_verify.solvers.sat import Refutation

MAX_POINTS = 2**12
NEW_ROWS = 40
ROUNDS = 8
SCALE = 2**16
ILP_EFFORT = 0.5  # In CP-SAT's own counted seconds.
# The work of a call to each solver, and of each entry of its matrix.
ILP_WORK, ILP_ENTRY_WORK = 10**7, 5000
LP_WORK, LP_ENTRY_WORK = 10**6, 150


class HittingSet:
    """`method` is how a set is proved to identify a family."""

    def __init__(self, greedy: Greedy, method: str = "auto") -> None:
        self.greedy, self.differences, self.method = greedy, greedy.differences, method
        self.question, self.context = self.differences.question, self.differences.context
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
        differences.submit(points, self.method)
        if len(points) >= context.upper:
            return False
        repaired = differences.completed_at_once(points)
        differences.submit(
            self.greedy.complete(points) if repaired is None else repaired, self.method
        )
        self.supports.add(differences.missed(points))
        return True

    def _branch(self, bound: int) -> None:
        """Prove `bound`, or the size of the least set if that is smaller."""
        tree = self.trees.setdefault(bound, CaseTree(self.differences.symmetries))
        while tree.open:
            tick(f"branching for a bound of {bound}: {len(tree.nodes)} nodes")
            node = self._node(tree.open[-1].case, bound)
            if isinstance(node, np.ndarray):
                self.differences.submit(node, self.method)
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


def by_clauses(differences: Differences | Pairs) -> None:
    """Ask the SAT solver for as many queries as the lower bound, until it finds them."""
    context, times = differences.context, copies(differences.question)
    supports = Supports(differences, differences.seeds())
    while True:
        most = int(context.lower)
        tick(f"asking the SAT solver for {most} queries")
        formula, asked = hitting_set(supports.rows, differences.demand, times, most)
        outcome = context.work.decide(formula, split=asked[:12, 0].tolist())
        if isinstance(outcome, Refutation):
            proof = {"queries": most, **supports.written(), "refutation": outcome.proof}
            context.submit("lower", {"rule": "hitting-lrat", **proof}, most + 1)
            continue
        points = np.repeat(differences.usable, outcome[asked].sum(axis=1), axis=0)
        if not supports.add(differences.missed(points)):
            differences.submit(points)
