"""Write the cheapest proof of a lower bound. The checker's replay is what carries it out."""

from dataclasses import dataclass
from math import comb, inf
from typing import Any

import numpy as np

from anova_verify.checker.core.linear import Indices
from anova_verify.checker.replay import enumeration
from anova_verify.checker.replay import null_weight as rules
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.errors import LimitError
from anova_verify.search.null_weight.space import Space

# Costs are in about nanoseconds. Below this one, symmetry and clusters are not worth a look.
CHEAP = 2_000_000
SPARSE_ROW = 32
REWORKED = 3


@dataclass(frozen=True)
class Plan:
    cost: float
    proof: dict[str, Any]


class Planner:
    def __init__(self, space: Space, method: str) -> None:
        self._space, self._method = space, method
        # Information sets, by the length of the automorphism's cycles, and by how many they are.
        self._greedy: dict[int, list[Code]] = {}
        self._reworked: dict[tuple[int, int], list[Code]] = {}

    def plan(self, weight: int, ceiling: float) -> Plan | None:
        """The cheapest proof of at least this lower bound, if one costs less than `ceiling`."""
        space = self._space
        heaviest = weight - 1 - (weight - 1) % space.divisor
        cheap = CHEAP + 4 * space.elimination_cost
        return self._cheapest(heaviest, min(cheap, ceiling), thorough=False) or self._cheapest(
            heaviest, ceiling, thorough=True
        )

    def _cheapest(self, heaviest: int, ceiling: float, thorough: bool) -> Plan | None:
        space = self._space
        shift = space.automorphism if thorough else None
        orbits = np.arange(space.length) if shift is None else rules.orbits_of(shift)
        methods = {
            "column-sums": self._column_sums,
            "information-sets": self._information_sets,
            "clusters": self._cluster_search,
        }
        if self._method != "auto":
            methods = {self._method: methods[self._method]}
        elif not thorough or space.generator or space.matrix.sum(axis=1).mean() > SPARSE_ROW:
            del methods["clusters"]
        best = None
        for name, method in methods.items():
            if (plan := method(heaviest, orbits, ceiling)) and plan.cost < ceiling:
                proof = {"rule": name, "weight": heaviest + space.divisor, **plan.proof}
                if shift is not None and name != "column-sums":
                    proof["automorphism"] = shift.tolist()
                best, ceiling = Plan(plan.cost, proof), plan.cost
        return best

    def _column_sums(self, heaviest: int, orbits: Indices, ceiling: float) -> Plan | None:
        length, half = self._space.length, (heaviest + 1) // 2
        if half > rules.MAX_DEPTH or 2 * comb(length, max(0, half - 1)) > enumeration.MAX_TABLE:
            return None
        return Plan(enumeration.collision_cost(length, self._space.redundancy, heaviest), {})

    def _cluster_search(self, heaviest: int, orbits: Indices, ceiling: float) -> Plan | None:
        try:
            tree = enumeration.Clusters(self._space.matrix, orbits, heaviest)
        except LimitError:
            return None
        return Plan(tree.cost() if heaviest else 0, {})

    def _information_sets(self, heaviest: int, orbits: Indices, ceiling: float) -> Plan | None:
        """Take sets greedily, then rework the few counts that would win if spread evenly."""
        space = self._space
        k, cycle = space.dimension, int(np.bincount(orbits).max())
        totals = [space.elimination_cost]  # For one set, by its depth.
        while len(totals) <= min(k, heaviest, rules.MAX_DEPTH) and totals[-1] < ceiling:
            level = enumeration.level_shape(k, space.redundancy, len(totals), heaviest)
            totals.append(totals[-1] + level[-1])

        def depths(count: int, load: int) -> list[int]:
            depth, deeper = divmod(max(0, load + 1 - count), count)
            return [depth + 1] * deeper + [depth] * (count - deeper)

        def cost(count: int, load: int) -> float:
            return sum(totals[i] if i < len(totals) else inf for i in depths(count, load))

        def load_of(codes: list[Code]) -> int:
            return rules.most_load([code.information for code in codes], orbits, heaviest)

        hopes = {}
        most = rules.most_sets(*space.matrix.shape)
        for count in range(1, int(min(most, ceiling // totals[0])) + 1):
            each, extra = divmod(count * k, space.length // cycle)
            load = (each * heaviest + min(extra * cycle, heaviest)) // cycle
            hopes[count] = cost(count, min(load, count * heaviest))
        greedy = self._greedy.setdefault(cycle, [space.code] if cycle == 1 else [])
        best: list[Code] = []
        for rank, count in enumerate(sorted(hopes, key=hopes.__getitem__)):
            if hopes[count] + max(0, count - len(greedy)) * totals[0] >= ceiling:
                continue
            while len(greedy) < count:
                greedy.append(self._least_covered(greedy, orbits))
            codes = self._reworked.setdefault((cycle, count), greedy[:count])
            tries = min(8 * count, hopes[count] // totals[0]) if rank < REWORKED else 0
            while (price := cost(count, load_of(codes))) > hopes[count] and tries > 0:
                codes[:], tries = [*codes[1:], self._least_covered(codes[1:], orbits)], tries - 1
            if price < ceiling:
                best, ceiling = codes, price
        if not best:
            return None
        pivots = [sorted((c.information if space.generator else c.rest).tolist()) for c in best]
        sets = zip(depths(len(best), load_of(best)), pivots, strict=True)
        return Plan(ceiling, {"sets": [{"depth": depth, "pivots": p} for depth, p in sets]})

    def _least_covered(self, codes: list[Code], orbits: Indices) -> Code:
        """The information set that takes the columns in the order of the load they would leave."""
        space = self._space
        covered = np.zeros(space.length)
        for code in codes:
            covered += np.bincount(orbits[code.information], minlength=space.length)
        columns = np.lexsort([space.random.permutation(space.length), orbits])
        orbit = orbits[columns]
        turn = np.arange(space.length) - orbit.searchsorted(orbit)
        loads = (covered[orbit] + turn + 1) / np.bincount(orbits)[orbit]
        return space.code_on(columns[np.lexsort([space.random.permutation(space.length), loads])])
