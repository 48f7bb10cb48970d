"""Choose the information sets of a proof, and how deep to go on each."""

from collections.abc import Sequence
from functools import cached_property
from math import comb, inf

import numpy as np

from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.linear import Indices
from anova_verify.checker.replay.information_sets import split_of
from anova_verify.checker.replay.null_weight import MAX_DEPTH, most_load, most_sets
from anova_verify.checker.replay.systematic import Code
from anova_verify.search.null_weight.space import Space

STEP = 12  # The work of one of the checker's steps.
REWORKED = 3
SAMPLE = 512


class SetChooser:
    """It keeps the sets that it has made, since each costs an elimination."""

    def __init__(self, space: Space) -> None:
        self._space = space
        # By the length of the longest orbit, and by how many they are.
        self._greedy: dict[int, list[Code]] = {}
        self._reworked: dict[tuple[int, int], list[Code]] = {}
        self._agreements: dict[tuple[int, int, int], float] = {}

    def cheapest(
        self, heaviest: int, orbits: Indices, ceiling: float
    ) -> tuple[float, Proof] | None:
        """The cost and the fields of a proof that costs less than `ceiling`, if one is found.

        Take sets greedily, then rework the few counts that would win if spread evenly.
        """
        space = self._space
        most = most_sets(len(space.question.rows), space.length)
        if not most or not (costs := self._costs_by_depth(heaviest, ceiling)):
            return None
        k, cycle = space.dimension, int(np.bincount(orbits).max())

        def cost(count: int, load: int) -> float:
            return sum(costs[i] if i < len(costs) else inf for i in _depths(count, load))

        def load_of(codes: Sequence[Code]) -> int:
            return most_load([code.information for code in codes], orbits, heaviest)

        hopes = {}
        for count in range(1, int(min(most, ceiling // costs[0])) + 1):
            each, extra = divmod(count * k, space.length // cycle)
            load = (each * heaviest + min(extra * cycle, heaviest)) // cycle
            hopes[count] = cost(count, min(load, count * heaviest))
        greedy = self._greedy.setdefault(cycle, [space.code] if cycle == 1 else [])
        best: list[Code] = []
        for rank, count in enumerate(sorted(hopes, key=hopes.__getitem__)):
            if hopes[count] + max(0, count - len(greedy)) * costs[0] >= ceiling:
                continue
            while len(greedy) < count:
                greedy.append(self._least_covered(greedy, orbits))
            codes = self._reworked.setdefault((cycle, count), greedy[:count])
            tries = min(8 * count, hopes[count] // costs[0]) if rank < REWORKED else 0
            while (price := cost(count, load_of(codes))) > hopes[count] and tries > 0:
                codes[:], tries = [*codes[1:], self._least_covered(codes[1:], orbits)], tries - 1
            if price < ceiling:
                best, ceiling = codes, price
        if not best:
            return None
        pivots = [sorted((c.information if space.generator else c.rest).tolist()) for c in best]
        sets = zip(_depths(len(best), load_of(best)), pivots, strict=True)
        return ceiling, {"sets": [{"depth": depth, "pivots": p} for depth, p in sets]}

    def _costs_by_depth(self, heaviest: int, ceiling: float) -> list[float]:
        """The cost of one set, as far as the ceiling. It is empty if no proof can stay below."""
        space = self._space
        if space.elimination_cost >= ceiling:
            return []
        k, r = space.dimension, space.redundancy
        # Even on sets that cover the columns evenly, one of them goes this deep.
        deepest = min(k * heaviest // space.length, MAX_DEPTH)
        if deepest and STEP * split_of(k, r, deepest, heaviest - deepest).steps >= ceiling:
            return []
        costs: list[float] = [space.elimination_cost]
        while len(costs) <= min(k, heaviest, MAX_DEPTH) and costs[-1] < ceiling:
            size = len(costs)
            split = split_of(k, r, size, heaviest - size)
            calls = 80_000 + 20_000 * split.windows + 4_000 * k * max(0, split.tail - 1)
            lopsided = comb(k, size) * self._agreement(size, split.windows, split.width)
            costs.append(costs[-1] + calls + STEP * split.steps + lopsided)
        return costs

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


def _depths(count: int, load: int) -> list[int]:
    """The most even depths at which so many sets meet every vector with at most this load."""
    depth, deeper = divmod(max(0, load + 1 - count), count)
    return [depth + 1] * deeper + [depth] * (count - deeper)
