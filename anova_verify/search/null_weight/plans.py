"""Write the cheapest proof of a lower bound. The checker's replay is what carries it out."""

from dataclasses import dataclass
from functools import cached_property
from math import comb, inf

import numpy as np

from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.linear import Indices
from anova_verify.checker.core.rules.null_weight_reductions import extended
from anova_verify.checker.replay import clusters, column_sums, information_sets
from anova_verify.checker.replay import null_weight as rules
from anova_verify.checker.replay.sums import Tally
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.errors import LimitError
from anova_verify.runtime.jobs import local_session
from anova_verify.search.null_weight.space import NO_EFFORT, Space

# Costs are in about nanoseconds. This one is too small to matter.
CHEAP = 4_000_000
PLANNING = 600_000  # To choose information sets, besides the eliminations.
SPARSE_ROW, LIGHT_ROW, CLUSTERED_LENGTH = 32, 9, 64
REWORKED = 3
SAMPLE = 512
# The checker's costs: a step of information sets, a sum of columns, and a try in a cluster,
# which costs more for each neighbour of a column.
STEP, SUM, TRY, NEIGHBOUR = 12, 6, 12, 0.8
MATCH = 20_000  # To name the word behind two equal sums.
LONGEST_TRIAL = 10**9


@dataclass(frozen=True)
class Plan:
    cost: float
    bound: int
    proof: Proof


# What a method would cost, and the fields that its proof needs.
Offer = tuple[float, Proof]


class Planner:
    def __init__(self, space: Space, method: str) -> None:
        self._space, self._method = space, method
        # Information sets, by the length of the automorphism's cycles, and by how many they are.
        self._greedy: dict[int, list[Code]] = {}
        self._reworked: dict[tuple[int, int], list[Code]] = {}
        # The tries of a cluster search, by the number of orbits and the weight.
        self._tries: dict[tuple[int, int], int] = {}
        self._agreements: dict[tuple[int, int, int], float] = {}
        # The effort that has gone into symmetry, and what it has found.
        self._effort = NO_EFFORT
        self._automorphisms: list[Indices] = []

    def plan(self, weight: int, ceiling: float) -> Plan | None:
        """The cheapest proof of at least this lower bound, if one costs less than `ceiling`.

        A trial of the clusters may meet a word, and raise `LighterVector`.
        """
        space = self._space
        if space.small and not self._suits_clusters:
            # Trials of the clusters may load numba, which a cheap proof can do without.
            cheap = min(CHEAP + 4 * space.elimination_cost, ceiling)
            if plan := self._cheapest(weight, cheap, [], with_clusters=False):
                return plan
        while True:
            dearer = space.turn_for(self._effort + 1)
            plan = self._cheapest(weight, min(ceiling, dearer), self._automorphisms)
            if plan or ceiling <= dearer:
                break
            self._effort += 1
            self._automorphisms = space.more_automorphisms(self._automorphisms, self._effort)
        return self._through_extension(weight, plan.cost if plan else ceiling) or plan

    def _through_extension(self, weight: int, ceiling: float) -> Plan | None:
        """An odd least weight is one less than the extended code's, whose divisor may be 4."""
        space = self._space
        if self._method not in ("auto", "information-sets") or not space.small:
            return None
        if weight % 2 == 0 or space.divisor > 1 or space.question.count:
            return None
        setup = CHEAP + 8 * space.elimination_cost
        if ceiling < 2 * setup or not (plan := self._extended.plan(weight + 1, ceiling - setup)):
            return None
        return Plan(plan.cost + setup, plan.bound - 1, {"rule": "extended", "proof": plan.proof})

    @cached_property
    def _extended(self) -> "Planner":
        return Planner(Space(extended(self._space.question)), "information-sets")

    def _cheapest(
        self, weight: int, ceiling: float, automorphisms: list[Indices], with_clusters: bool = True
    ) -> Plan | None:
        space = self._space
        heaviest = rules.heaviest_of(space.question, weight, space.divisor)
        bound = weight if space.question.count else min(heaviest + space.divisor, space.length)
        orbits = rules.orbits_of(automorphisms, space.length)
        methods = {
            "column-sums": self._column_sums,
            "clusters": self._cluster_search,
            "information-sets": self._information_sets,
        }
        if self._method != "auto":
            methods = {self._method: methods[self._method]}
        elif not with_clusters or space.generator or not self._sparse:
            del methods["clusters"]
        best = None
        for name, method in methods.items():
            if best and name == "information-sets" and ceiling < PLANNING + space.elimination_cost:
                break
            if (offer := method(heaviest, orbits, ceiling)) and offer[0] < ceiling:
                proof = {"rule": name, "weight": bound, **offer[1]}
                if automorphisms and name != "column-sums":
                    proof["automorphisms"] = [permutation.tolist() for permutation in automorphisms]
                best, ceiling = Plan(offer[0], bound, proof), offer[0]
        return best

    @cached_property
    def _sparse(self) -> bool:
        rows, length = self._space.matrix.shape
        return len(self._space.matrix.items) <= rows * max(SPARSE_ROW, length // 16)

    @cached_property
    def _suits_clusters(self) -> bool:
        """Whether the checks are so light that the other methods are likely to be slower."""
        space = self._space
        if space.generator or space.length < CLUSTERED_LENGTH:
            return False
        return len(space.matrix.items) <= LIGHT_ROW * len(space.matrix)

    def _agreement(self, size: int, windows: int, width: int) -> float:
        """On how many windows a sum of sparse rows is zero, on average, from a sample.

        Dense rows get 0, since the checker's count of steps allows for them.
        """
        if not width or not self._sparse_parity:
            return 0
        if (key := (size, windows, width)) not in self._agreements:
            parity, random = self._space.code.parity, np.random.default_rng(0)
            rows = parity[random.integers(len(parity), size=(size, SAMPLE)), : windows * width]
            keys = rows.reshape(size, SAMPLE, windows, width) @ 2 ** np.arange(width)
            heads, tails = (np.bitwise_xor.reduce(half).T for half in np.split(keys, [size // 2]))
            equal = sum(
                (tail.searchsorted(head, "right") - tail.searchsorted(head)).sum()
                for head, tail in zip(heads, np.sort(tails), strict=True)
            )
            self._agreements[key] = equal / SAMPLE**2
        return self._agreements[key]

    @cached_property
    def _sparse_parity(self) -> bool:
        parity = self._space.code.parity
        return 4 * int(np.count_nonzero(parity)) < parity.size

    def _column_sums(self, heaviest: int, orbits: Indices, ceiling: float) -> Offer | None:
        space = self._space
        try:
            sums = column_sums.count_sums(space.length, heaviest)
        except LimitError:
            return None
        rows = space.length - space.dimension if space.generator else len(space.question.rows)
        hashing = rows * (3_000 + 4 * space.length * space.small)
        # Vectors that are no words match too, and then the observables are listed and sorted.
        each = SUM if space.observables is None else SUM * (8 + len(space.flips))
        cost = hashing + 1_000 * space.length * heaviest + each * sums
        if space.question.count:  # Each word is met once for each way to halve it.
            words = space.length + (comb(space.length, heaviest) >> rows)
            cost += MATCH * words * comb(heaviest, heaviest // 2)
        return cost, {}

    def _cluster_search(self, heaviest: int, orbits: Indices, ceiling: float) -> Offer | None:
        """Try smaller weights while that is cheap, and suppose that the tries go on growing so."""
        if heaviest > clusters.MAX_CLUSTER:
            return None
        space, matrix = self._space, self._space.matrix
        count, starts = len(np.unique(orbits)), orbits[clusters.starts_of(space, orbits)]
        choices = max(1.0, len(matrix.items) / max(1, len(matrix)) - 1)
        each = TRY + NEIGHBOUR * float((matrix.weights**2).sum()) / space.length
        weight, growth = 2 - heaviest % 2, choices**1.5
        tries = max(1, len(np.unique(starts))) * choices ** (weight - 1)
        while weight + 2 < heaviest:
            if (count, weight + 2) not in self._tries:
                # The last trial would cost too large a part of the proof itself.
                longest = CHEAP if weight + 4 >= heaviest else LONGEST_TRIAL
                if each * tries * growth > min(ceiling / 8, longest):
                    break
                clusters.compile_if_long(matrix, heaviest)
                tally = Tally(weight + 3)
                trial = clusters.scan(local_session(), space, orbits, weight + 2, tally)
                self._tries[count, weight + 2] = trial
            weight, earlier, tries = weight + 2, tries, max(1, self._tries[count, weight + 2])
            growth = max(choices**0.5 if weight > 4 else choices, tries / earlier)
        return each * tries * growth ** ((heaviest - weight) // 2), {}

    def _information_sets(self, heaviest: int, orbits: Indices, ceiling: float) -> Offer | None:
        """Take sets greedily, then rework the few counts that would win if spread evenly."""
        space = self._space
        most = rules.most_sets(len(space.question.rows), space.length)
        if (
            space.elimination_cost >= ceiling
            or not most
            or (self._method == "auto" and not space.small)
        ):
            return None
        k, cycle = space.dimension, int(np.bincount(orbits).max())
        # Even on sets that cover the columns evenly, one of them goes this deep.
        if deepest := min(k * heaviest // space.length, rules.MAX_DEPTH):
            split = information_sets.split_of(k, space.redundancy, deepest, heaviest - deepest)
            if STEP * split.steps >= ceiling:
                return None
        totals: list[float] = [space.elimination_cost]  # For one set, by its depth.
        while len(totals) <= min(k, heaviest, rules.MAX_DEPTH) and totals[-1] < ceiling:
            size = len(totals)
            split = information_sets.split_of(k, space.redundancy, size, heaviest - size)
            calls = 80_000 + 20_000 * split.windows + 4_000 * k * max(0, split.tail - 1)
            lopsided = comb(k, size) * self._agreement(size, split.windows, split.width)
            totals.append(totals[-1] + calls + STEP * split.steps + lopsided)

        def depths(count: int, load: int) -> list[int]:
            depth, deeper = divmod(max(0, load + 1 - count), count)
            return [depth + 1] * deeper + [depth] * (count - deeper)

        def cost(count: int, load: int) -> float:
            return sum(totals[i] if i < len(totals) else inf for i in depths(count, load))

        def load_of(codes: list[Code]) -> int:
            return rules.most_load([code.information for code in codes], orbits, heaviest)

        hopes = {}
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
        return ceiling, {"sets": [{"depth": depth, "pivots": p} for depth, p in sets]}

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
