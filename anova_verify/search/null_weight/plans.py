"""Write the cheapest proof of a lower bound. The checker's replay is what carries it out."""

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from anova_verify.checker.core.linear import Indices
from anova_verify.checker.replay import clusters, column_sums, information_sets
from anova_verify.checker.replay import null_weight as rules
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.errors import LimitError
from anova_verify.runtime.jobs import local_session
from anova_verify.search.null_weight.space import Space

# Costs are in about nanoseconds. Below this one, symmetry and clusters are not worth a look.
CHEAP = 4_000_000
SPARSE_ROW = 32
REWORKED = 3
# The checker's costs: a step of information sets, a sum of columns, and a try in a cluster.
STEP, SUM, TRY = 12, 6, 16
LONGEST_TRIAL = 10**9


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
        # The tries of a cluster search, by the number of orbits and the weight.
        self._tries: dict[tuple[int, int], int] = {}

    def plan(self, weight: int, ceiling: float) -> Plan | None:
        """The cheapest proof of at least this lower bound, if one costs less than `ceiling`.

        A trial of the clusters may meet a word, and raise `LighterVector`.
        """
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
        length = self._space.length
        try:
            sums = column_sums.count_sums(length, heaviest)
        except LimitError:
            return None
        hashing = self._space.redundancy * (3_000 + 4 * length)
        return Plan(hashing + 1_000 * length * heaviest + SUM * sums, {})

    def _cluster_search(self, heaviest: int, orbits: Indices, ceiling: float) -> Plan | None:
        """Try smaller weights while that is cheap, and suppose that the tries go on growing so."""
        if heaviest > clusters.MAX_CLUSTER:
            return None
        matrix, starts = self._space.matrix, len(np.unique(orbits))
        choices = max(1.0, float(matrix.sum()) / max(1, len(matrix)) - 1)
        weight, tries, growth = 2 - heaviest % 2, starts * choices, choices**1.5
        while weight + 2 < heaviest:
            if (starts, weight + 2) not in self._tries:
                if TRY * tries * choices**2 > min(ceiling / 4, LONGEST_TRIAL):
                    break
                trial = clusters.scan(local_session(), matrix, orbits, weight + 2)
                self._tries[starts, weight + 2] = trial
            weight, earlier, tries = weight + 2, tries, self._tries[starts, weight + 2]
            if weight > 4:
                growth = max(1, tries / earlier)
        return Plan(TRY * tries * growth ** ((heaviest - weight) // 2), {})

    def _information_sets(self, heaviest: int, orbits: Indices, ceiling: float) -> Plan | None:
        """Take sets greedily, then rework the few counts that would win if spread evenly."""
        space = self._space
        k, cycle = space.dimension, int(np.bincount(orbits).max())
        totals = [space.elimination_cost]  # For one set, by its depth.
        while len(totals) <= min(k, heaviest, rules.MAX_DEPTH) and totals[-1] < ceiling:
            size = len(totals)
            split = information_sets.split_of(k, space.redundancy, size, heaviest - size)
            calls = 80_000 + 20_000 * split.windows + 4_000 * k * max(0, split.tail - 1)
            totals.append(totals[-1] + calls + STEP * split.steps)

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
