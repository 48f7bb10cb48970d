"""Write the cheapest proof of a lower bound. The checker's replay is what carries it out."""

from dataclasses import dataclass
from functools import cached_property
from math import comb, inf

import numpy as np

from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.linear import Indices
from anova_verify.checker.core.rules.null_weight_reductions import extended
from anova_verify.checker.replay import clusters, column_sums
from anova_verify.checker.replay import null_weight as rules
from anova_verify.checker.replay.sums import Tally
from anova_verify.model.errors import LimitError
from anova_verify.runtime.jobs import local_session
from anova_verify.search.null_weight.set_choice import SetChooser
from anova_verify.search.null_weight.space import NO_EFFORT, Space

# Costs are in units of work. This one is too small to matter.
CHEAP = 4_000_000
PLANNING = 600_000  # To choose information sets, besides the eliminations.
# Clusters are tried on rows up to SPARSE_ROW ones on average. They are tried at once on rows up to
# LIGHT_ROW, in a matrix of at least CLUSTERED_LENGTH columns.
SPARSE_ROW, LIGHT_ROW, CLUSTERED_LENGTH = 32, 9, 64
# The checker's costs: a sum of columns, and a try in a cluster, which costs more for each
# neighbour of a column.
SUM, TRY, NEIGHBOUR = 6, 12, 0.8
MATCH = 20_000  # To name the word behind two equal sums.
LONGEST_TRIAL = 10**9


@dataclass(frozen=True)
class Plan:
    cost: float
    bound: int
    proof: Proof


# What a method would cost, and the fields that its proof needs.
Priced = tuple[float, Proof]


class Planner:
    def __init__(self, space: Space, method: str) -> None:
        self._space, self._method = space, method
        # No other proof competes with this one, so it waits for no turn.
        self.by_cycles = method == "auto" and not space.question.count and space.is_graph
        self._sets = SetChooser(space)
        # The tries of a cluster search, by the number of orbits and the weight.
        self._tries: dict[tuple[int, int], int] = {}
        # The effort that has gone into symmetry, and what it has found.
        self._effort = NO_EFFORT
        self._automorphisms: list[Indices] = []

    def plan(self, weight: int, ceiling: float) -> Plan | None:
        """The cheapest proof of at least this lower bound, if one costs less than `ceiling`.

        A trial of the clusters may meet a word, and raise `LighterVector`.
        """
        space = self._space
        if self.by_cycles:
            return Plan(0, weight, {"rule": "cycles", "weight": weight})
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
            cost, fields = method(heaviest, orbits, ceiling) or (inf, {})
            if cost < ceiling:
                proof = {"rule": name, "weight": bound, **fields}
                if automorphisms and name != "column-sums":
                    proof["automorphisms"] = [permutation.tolist() for permutation in automorphisms]
                best, ceiling = Plan(cost, bound, proof), cost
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

    def _column_sums(self, heaviest: int, orbits: Indices, ceiling: float) -> Priced | None:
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

    def _cluster_search(self, heaviest: int, orbits: Indices, ceiling: float) -> Priced | None:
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

    def _information_sets(self, heaviest: int, orbits: Indices, ceiling: float) -> Priced | None:
        if self._method == "auto" and not self._space.small:
            return None
        return self._sets.cheapest(heaviest, orbits, ceiling)
