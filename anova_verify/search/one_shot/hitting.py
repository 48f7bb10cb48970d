"""The ILP: a variable for each point, and a row for each difference that a solution has missed.

CP-SAT finds sets. A branching tree with the LP's dual weights at its leaves proves bounds.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, islice

import numpy as np

from anova_verify.checker.core.fields import MAX_VALUES, Proof
from anova_verify.checker.core.rules.one_shot import dual_bound, usable_points
from anova_verify.model.bits import Bits, Monomial, to_array
from anova_verify.model.errors import OutOfBudget, within
from anova_verify.runtime.run import tick
from anova_verify.search.one_shot.greedy import Greedy
from anova_verify.search.one_shot.sets import independent_points, submit_set
from anova_verify.search.work import SECOND

MAX_POINTS = 2**12
MAX_SEEDS = 2**12
NEW_ROWS = 40
ROUNDS = 8
SCALE = 2**16
ILP_EFFORT = 0.5  # In CP-SAT's own counted seconds.
# The work of a call to each solver, and of each entry of its matrix.
ILP_WORK, ILP_ENTRY_WORK = 10**7, 5000
LP_WORK, LP_ENTRY_WORK = 10**6, 150


class HittingSet:
    """The rows found so far. `method` is how a set is proved to identify the family."""

    def __init__(self, greedy: Greedy, method: str = "auto") -> None:
        self.greedy, self.differences, self.method = greedy, greedy.differences, method
        self.question = question = self.differences.question
        self.context = self.differences.context
        usable = 1 << question.family.d if question.allowed is None else len(question.allowed)
        within("points for the ILP", usable, MAX_POINTS)
        self.points = to_array(usable_points(question), question.family.d)
        self.values = self.differences.values(self.points)
        self.terms: list[list[int]] = []
        self.rows: Bits = np.zeros((0, usable), np.uint8)
        self.known: set[bytes] = set()
        # What a turn leaves for the next.
        self.rounds = ROUNDS
        self.trees: dict[int, tuple[list[Proof], list[dict[int, bool]]]] = {}
        self._add(islice(self._subcubes(), MAX_SEEDS))

    def run(self) -> None:
        self._forced()
        while self.rounds:
            self.rounds = self.rounds - 1 if self._solve() else 0
        while True:
            self._branch(int(self.context.lower) + 1)

    def _forced(self) -> None:
        """The bound from the rows with no point to spare."""
        tight = np.flatnonzero(self.rows.sum(axis=1) <= self.differences.demand).tolist()
        if (bound := int(self.rows[tight].any(axis=0).sum())) > self.context.lower:
            proof = {"rule": "forced-points", "differences": self._written(tight)}
            self.context.submit("lower", proof, bound)

    def _solve(self) -> bool:
        """Solve the ILP, repair its solution into a set, and add the rows that it missed.

        Returns whether to solve it again.
        """
        differences, context = self.differences, self.context
        context.work.spend(min(ILP_WORK + ILP_ENTRY_WORK * self.rows.size, ILP_EFFORT * SECOND))
        from anova_verify.solvers.ilp import least_cover

        try:
            solution = least_cover(self.rows, differences.demand, int(context.lower), ILP_EFFORT)
        except OutOfBudget:
            return False
        if solution is None:
            return False
        points = self.points[solution == 1]
        submit_set(self.question, context, points, self.method)
        if len(points) >= context.upper:
            return False
        if differences.terms == differences.count and differences.demand == 1:
            repaired = independent_points(self.question.family, np.vstack([points, self.points]))
        else:
            repaired = self.greedy.complete(points)
        submit_set(self.question, context, repaired, self.method)
        self._add(differences.missed(points).tolist())
        return True

    def _branch(self, bound: int) -> None:
        """Prove `bound`, or the size of the least set if that is smaller."""
        tree, branches = self.trees.setdefault(bound, ([], [{}]))
        size = sum(map(_size, tree))
        while branches:
            tick(f"branching for a bound of {bound}: {len(tree)} nodes")
            decided = branches[-1]
            node = self._node(decided, bound)
            if isinstance(node, np.ndarray):
                submit_set(self.question, self.context, node, self.method)
                bound = len(node)
                continue
            branches.pop()
            if "point" in node:
                branches += [decided | {node["point"]: asked} for asked in (False, True)]
            tree.append(node)
            size += _size(node)
            within("numbers in a branching tree", size, MAX_VALUES // 2)
        used = sorted({row for node in tree for row in node.get("rows", ())})
        place = {row: i for i, row in enumerate(used)}
        tree = [n | {"rows": [place[row] for row in n["rows"]]} if "rows" in n else n for n in tree]
        proof = {"bound": bound, "scale": SCALE, "differences": self._written(used), "tree": tree}
        self.context.submit("lower", {"rule": "dual-weights", **proof}, bound)

    def _node(self, decided: dict[int, bool], bound: int) -> Proof | Bits:
        """A leaf, a split, or a working set of fewer than `bound` points."""
        from anova_verify.solvers.ilp import fractional_cover

        demand = self.differences.demand
        asked = [point for point, value in decided.items() if value]
        free = np.delete(np.arange(len(self.points)), list(decided))
        while True:
            needs = demand - self.rows[:, asked].sum(axis=1, dtype=np.int64)
            unmet = np.flatnonzero(needs > 0)
            rows, needs = self.rows[unmet][:, free], needs[unmet]
            spare = rows.sum(axis=1, dtype=np.int64) - needs
            if np.any(spare < 0):
                return {"rows": [int(unmet[spare.argmin()])], "weights": [bound * SCALE]}
            self.context.work.spend(LP_WORK + LP_ENTRY_WORK * rows.size)
            shares, duals = fractional_cover(rows, needs)
            weights = np.rint(duals * SCALE).astype(np.int64)
            leaf = {"rows": unmet[weights > 0].tolist(), "weights": weights[weights > 0].tolist()}
            if (
                dual_bound(self.rows[leaf["rows"]], leaf["weights"], SCALE, demand, decided)
                >= bound
            ):
                return leaf
            rounded = np.append(asked, free[np.argsort(-shares)]).astype(int)[: bound - 1]
            points: Bits = self.points[rounded]
            missed = self.differences.missed(points).tolist()
            if not missed:
                return points
            fraction = np.zeros(len(self.points))
            fraction[asked], fraction[free] = 1, shares
            cuts = (row for row in missed if self._support(row) @ fraction < demand - 1e-6)
            if not self._add(islice(cuts, NEW_ROWS)):
                tightest = rows[spare.argmin()] if len(rows) else 1
                return {"point": int(free[np.argmax(tightest * (1 + shares))])}

    def _subcubes(self) -> Iterator[list[int]]:
        """Products of variables and their complements: the differences with the fewest ones."""
        family, numbers = self.question.family, self.differences.numbers
        most = self.differences.terms.bit_length() - 1
        for term in reversed(self.differences.monomials):
            if family.monomials is None and len(term) < family.max_degree:
                return
            for flipped in _subsets(term, most):
                parts = (tuple(sorted(set(term) - set(gone))) for gone in _subsets(flipped, most))
                if -1 not in (row := [numbers.get(part, -1) for part in parts]):
                    yield row

    def _support(self, row: list[int]) -> Bits:
        support: Bits = np.bitwise_xor.reduce(self.values[row], axis=0)
        return support

    def _add(self, differences: Iterable[list[int]]) -> int:
        """Keep the rows that are new, and count them."""
        supports = []
        for row in differences:
            tick()
            if (key := (support := self._support(row)).tobytes()) not in self.known:
                self.known.add(key)
                self.terms.append([i for i in row if i < self.differences.count])
                supports.append(support)
        self.rows = np.vstack([self.rows, *supports])
        return len(supports)

    def _written(self, rows: list[int]) -> list[list[list[int]]]:
        return [[list(self.differences.monomials[i]) for i in self.terms[row]] for row in rows]


def _size(node: Proof) -> int:
    return 6 + 2 * len(node.get("rows", ()))


def _subsets(term: Monomial, most: int) -> Iterator[Monomial]:
    return chain.from_iterable(combinations(term, size) for size in range(min(most, len(term)) + 1))
