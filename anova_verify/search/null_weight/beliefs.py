"""Light vectors of sparse checks, by belief propagation and elimination in the order of belief.

One row is forced to be odd: a single column, or an observable. Belief propagation then ranks the
columns by how likely they are to be in a light vector, and the first columns that depend on each
other often are one.
"""

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices, Words, word_count
from anova_verify.checker.replay.compiled import Kernel, popcount
from anova_verify.model.sparse import Places, Sparse

Reals = NDArray[np.float32]

# The elimination stops at the column that would bring in more checks than this.
MOST_CHECKS = 2**12
# Each dependent column is also tried together with each of the first few.
PAIRED = 32
MOST_ROUNDS = 12
CERTAIN = np.float32(1000)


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
        self._checks, self._columns, self._flips = checks, checks.transposed, flips
        self._observables, self._flipping = observables, np.flatnonzero(flips)
        self._slots, self.cost = min(len(checks), MOST_CHECKS), cost_of(checks)

    def lighter(self, below: int, attempts: int, seed: int) -> list[int]:
        """The support of the lightest vector met, if it is lighter than `below`."""
        random, best = np.random.default_rng(seed), []
        columns, flips = self._columns, self._flips
        eliminate = _eliminate.sized(attempts * self.cost)
        for _ in range(attempts if len(self._flipping) else 0):
            order = np.argsort(self._beliefs(random, attempts))
            found = eliminate(columns.edges, columns.items, flips, order, self._slots, below)
            if len(found):
                best, below = sorted(found.tolist()), len(found)
        return best

    def _beliefs(self, random: np.random.Generator, attempts: int) -> Reals:
        """No one setting suits every code, so each attempt draws its own."""
        checks = self._checks
        spread, damping, kind, place = random.random(4)
        beliefs = 1 + np.float32(3 * spread**2 + 0.1) * random.random(checks.width, np.float32)
        if self._observables is not None and kind < 0.4:
            row = int(place * len(self._observables))
            edges = self._observables.edges
            odd = self._observables.items[edges[row] : edges[row + 1]]
        else:
            odd = self._flipping[[int(place * len(self._flipping))]]
        _propagate.sized(attempts * self.cost)(
            np.append(0, checks.edges + len(odd)),
            np.append(odd, checks.items),
            beliefs,
            int(random.integers(2, MOST_ROUNDS)),
            np.float32(0.6 + 0.4 * damping),
        )
        return beliefs


@Kernel
def _propagate(
    edges: Places, items: Places, beliefs: Reals, rounds: int, damping: np.float32
) -> None:
    """The min-sum rule, check by check. Only check 0 is odd. A negative belief stands for a one."""
    messages = np.zeros(len(items), np.float32)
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
    edges: Places, items: Places, flips: Words, order: Indices, slots: int, below: int
) -> Indices:
    """The lightest vector below this weight that one or two dependent columns close, or nothing.

    A check gets a slot when it is first met. The basis starts as the slots' unit vectors, and each
    independent column takes the place of one. Row s of `units` is unit vector s in that basis. The
    last limb of a sum of basis vectors holds the flips of its columns.
    """
    one, limbs = np.uint64(1), (slots + 63) >> 6
    units = np.zeros((slots, limbs + 1), np.uint64)
    slot_of, used = np.full(items.max() + 1, -1), 0
    column_in, taken = np.zeros(slots, np.intp), np.zeros(limbs, np.uint64)
    # Row 0 of the kept sums is the empty one, and the last row is the column in hand.
    sums = np.zeros((PAIRED + 2, limbs + 1), np.uint64)
    closing, kept, current = np.zeros(PAIRED + 1, np.intp), 1, sums[PAIRED + 1]
    found, size = np.zeros(slots + 2, np.intp), 0
    for column in order:
        current[:] = 0
        current[limbs] = flips[column]
        for check in items[edges[column] : edges[column + 1]]:
            if slot_of[check] < 0:
                if used == slots:
                    return found[:size]
                units[used, used >> 6] = one << np.uint64(used & 63)
                slot_of[check], used = used, used + 1
            for j in range(limbs + 1):
                current[j] ^= units[slot_of[check], j]
        limb = 0
        while limb < limbs and not current[limb] & ~taken[limb]:
            limb += 1
        if limb < limbs:
            free = current[limb] & ~taken[limb]
            bit = free & ~(free - one)
            column_in[64 * limb + popcount(bit - one)] = column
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
                    if (current[slot >> 6] ^ sums[other, slot >> 6]) >> np.uint64(slot & 63) & one:
                        found[size], size = column_in[slot], size + 1
                below = weight
        if kept <= PAIRED:
            for j in range(limbs + 1):
                sums[kept, j] = current[j]
            closing[kept], kept = column, kept + 1
    return found[:size]
