"""Light vectors of sparse checks, by belief propagation and elimination in the order of belief.

One row is forced to be odd: a single column, or an observable. Belief propagation then ranks the
columns by how likely they are to be in a light vector, and the first columns that depend on each
other often are one. Where the checks lie on a chain, most attempts take their order from that.
"""

from collections.abc import Callable

import numpy as np

from anova_verify.algebra.arrays import Indices, Words, word_count
from anova_verify.checker.replay.clusters import View
from anova_verify.checker.replay.compiled import Kernel, popcount
from anova_verify.model.sparse import Sparse
from anova_verify.search.null_weight.chains import along_chain, has_chain

# The elimination stops at the column that would bring in more checks than this.
MOST_CHECKS = 2**12
# Each dependent column is also tried together with each of the first few.
PAIRED = 32
MOST_ROUNDS = 12
CERTAIN = 1000.0
# The share of the attempts that follow a chain, where there is one.
CHAIN_SHARE = 0.75
WORK_A_STEP = 4  # For telling whether the loops are worth compiling.


def cost_of(checks: Sparse) -> int:
    """The work of one attempt."""
    slots = min(len(checks), MOST_CHECKS)
    reached = checks.width * slots // len(checks)
    return (
        30_000
        + MOST_ROUNDS * len(checks.items)
        + 50 * checks.width
        + 8 * reached * word_count(slots)
        + slots**2 * (16 + word_count(slots)) // 48
    )


class Beliefs:
    """A vector counts if the `flips` of its columns add to nonzero."""

    def __init__(self, checks: Sparse, observables: Sparse | None, flips: Words) -> None:
        self._checks, self._observables = checks, observables
        self._flips, self._flipping = flips, np.flatnonzero(flips)
        self._chained = len(checks) > MOST_CHECKS and has_chain(checks)
        self.cost = cost_of(checks)

    def lighter(self, below: int, attempts: int, seed: int) -> list[int]:
        """The support of the lightest vector met, if it is lighter than `below`."""
        random, best = np.random.default_rng(seed), []
        steps = attempts * self.cost / WORK_A_STEP
        propagate, eliminate = _propagate.counted(steps), _eliminate.counted(steps)
        for _ in range(attempts if len(self._flipping) else 0):
            if self._chained and random.random() < CHAIN_SHARE:
                order = along_chain(self._checks, random)
            else:
                order = self._by_belief(propagate, random)
            if found := self._closed(eliminate, order, below):
                best, below = found, len(found)
        return best

    def _by_belief(self, propagate: Callable[..., None], random: np.random.Generator) -> Indices:
        """No one setting suits every code, so each attempt draws its own."""
        checks = self._checks
        spread, damping, kind, place = random.random(4).tolist()
        beliefs = 1 + (3 * spread**2 + 0.1) * random.random(checks.width, np.float32).astype(float)
        if self._observables is not None and kind < 0.4:
            row = int(place * len(self._observables))
            edges = self._observables.edges
            odd = self._observables.items[edges[row] : edges[row + 1]]
        else:
            odd = self._flipping[[int(place * len(self._flipping))]]
        edges, items = np.append(0, checks.edges + len(odd)), np.append(odd, checks.items)
        messages, rounds = np.zeros(len(items)), int(random.integers(2, MOST_ROUNDS))
        propagate(edges.data, items.data, beliefs.data, messages.data, rounds, 0.6 + 0.4 * damping)
        return np.argsort(beliefs)

    def _closed(self, eliminate: Callable[..., int], order: Indices, below: int) -> list[int]:
        """The lightest vector below this weight that one or two dependent columns close."""
        columns, slots = self._checks.transposed, min(len(self._checks), MOST_CHECKS)
        limbs, slot_of = word_count(slots) + 1, np.full(len(self._checks), -1)
        units, column_in = np.zeros((slots, limbs), np.uint64), np.zeros(slots, np.intp)
        sums, closing = np.zeros((PAIRED + 1, limbs), np.uint64), np.zeros(PAIRED + 1, np.intp)
        (taken, current), found = np.zeros((2, limbs), np.uint64), np.zeros(slots + 2, np.intp)
        size = eliminate(
            (columns.edges.data, columns.items.data, self._flips.data, order.data),
            (slot_of.data, units.data, column_in.data, taken.data),
            (current.data, sums.data, closing.data),
            found.data,
            below,
        )
        return sorted(found[:size].tolist())


@Kernel
def _propagate(
    edges: View, items: View, beliefs: View, messages: View, rounds: int, damping: float
) -> None:
    """The min-sum rule, check by check. Only check 0 is odd. A negative belief stands for a one."""
    for _ in range(rounds):
        for check in range(len(edges) - 1):
            least, second, odd = CERTAIN, CERTAIN, check == 0
            for edge in range(edges[check], edges[check + 1]):
                messages[edge] = others = beliefs[items[edge]] - messages[edge]
                odd ^= others < 0
                second = min(second, max(least, abs(others)))
                least = min(least, abs(others))
            for edge in range(edges[check], edges[check + 1]):
                others = messages[edge]
                strength = damping * (second if abs(others) == least else least)
                messages[edge] = -strength if odd ^ (others < 0) else strength
                beliefs[items[edge]] = others + messages[edge]


@Kernel
def _eliminate(
    columns: tuple[View, ...],
    basis: tuple[View, ...],
    dependent: tuple[View, ...],
    found: View,
    below: int,
) -> int:
    """Write the vector's columns into `found`, and return how many they are.

    A check gets a slot when it is first met. The basis starts as the slots' unit vectors, and each
    independent column takes the place of one: `column_in` says which, and `taken` marks it. Row s
    of `units` is unit vector s in that basis, and `current` is the column in hand. Rows of `sums`
    are the empty sum and then the first dependent columns, which `closing` names. The last limb of
    a sum of basis vectors holds the flips of its columns.
    """
    edges, items, flips, order = columns
    (slot_of, units, column_in, taken), (current, sums, closing) = basis, dependent
    limbs, used, kept, size = len(current) - 1, 0, 1, 0
    for column in order:
        for j in range(limbs):
            current[j] = 0
        current[limbs] = flips[column]
        for edge in range(edges[column], edges[column + 1]):
            if slot_of[items[edge]] < 0:
                if used == len(units):
                    return size
                units[used, used >> 6] = 1 << (used & 63)
                slot_of[items[edge]], used = used, used + 1
            slot = slot_of[items[edge]]
            for j in range(limbs + 1):
                current[j] ^= units[slot, j]
        limb = 0
        while limb < limbs and not current[limb] & ~taken[limb]:
            limb += 1
        if limb < limbs:
            free = current[limb] & ~taken[limb]
            bit = free & ~(free - 1)
            column_in[64 * limb + popcount(bit - 1)] = column
            taken[limb] ^= bit
            current[limb] ^= bit
            for slot in range(used):
                if units[slot, limb] & bit:
                    for j in range(limbs + 1):
                        units[slot, j] ^= current[j]
            continue
        for other in range(kept):
            if current[limbs] == sums[other, limbs]:
                continue
            weight = 2 if other else 1
            for j in range(limbs):
                weight += popcount(current[j] ^ sums[other, j])
            if weight < below:
                found[0], found[1], size = column, closing[other], 2 if other else 1
                for slot in range(used):
                    if (current[slot >> 6] ^ sums[other, slot >> 6]) >> (slot & 63) & 1:
                        found[size], size = column_in[slot], size + 1
                below = weight
        if kept <= PAIRED:
            for j in range(limbs + 1):
                sums[kept, j] = current[j]
            closing[kept], kept = column, kept + 1
    return size
