"""The search for a small plan that meets listed supports. docs/rules/tables.md proves each cut.

A set of queries, or of rows, is an array of words with BITS bits each, so none is negative. At each
level of the search, `unmet[level, j]` has the rows that need more than j further queries, `free`
the queries that may still be asked, and `untried` those of them that are yet to be branched on.
"""

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.replay.compiled import Kernel, helper, popcount

Array = NDArray[np.int64]
Floats = NDArray[np.float64]

BITS = 63
# The control array.
LEVEL, STEPS, BUDGET, REPEATS = range(4)
# These only steer the search. With up to SHORT queries left, a level looks at SAMPLE unmet rows.
# With more it weighs WEIGHED rows for each query left, in some rounds.
SHORT, SAMPLE, WEIGHED, ROUNDS, ROOT_ROUNDS = 3, 48, 32, 12, 400
# Any weights are sound. This keeps every sum below 2^62.
MAX_WEIGHT = 2**20


@helper
def lowest(word: int) -> int:
    return popcount(~word & (word - 1))


@Kernel
def advance(
    control: Array,
    supports: Array,
    columns: Array,
    unmet: Array,
    free: Array,
    untried: Array,
    asked: Array,
    weights: Array,
    loads: Array,
) -> bool:
    """Whether `asked`, from level 1 to LEVEL, is a plan. Else the STEPS are spent, or LEVEL < 0.

    Level 0 asks a query that meets no row, so that the root is entered as any other level is.
    """
    rows, needs = np.empty(len(supports), np.int64), np.empty(len(supports), np.int64)
    level, words = control[LEVEL], free.shape[1]
    while level >= 0 and control[STEPS] > 0:
        control[STEPS] -= 16 + 2 * words
        left = control[BUDGET] - level
        query = _take(untried, loads, level, left >= SHORT)
        if query < 0:
            level -= 1
            continue
        asked[level] = query
        for word in range(words):
            free[level + 1, word] = free[level, word]
        # Cut 1: the later branches of this level do not ask this query.
        free[level, query // BITS] &= ~(1 << query % BITS)
        if not control[REPEATS]:
            free[level + 1, query // BITS] = free[level, query // BITS]
        if not _narrow(control, supports, columns, unmet, free, level, query, left):
            continue
        most = WEIGHED * left if left > SHORT else SAMPLE
        count = _ask(columns, unmet, level, query, rows, needs, most)
        if count == 0:
            control[LEVEL] = level
            return True
        control[STEPS] -= unmet[0].size // 2 + count * (8 + words)
        if left > SHORT and not _weigh(
            control, supports, free, level + 1, left, rows[:count], needs, weights, loads
        ):
            continue
        row = _scarcest(supports, free, level + 1, rows[:count], needs, control[REPEATS])
        if row >= 0:
            level += 1
            for word in range(words):
                untried[level, word] = supports[row, word] & free[level, word]
    control[LEVEL] = level
    return False


@helper
def _take(untried: Array, loads: Array, level: int, by_load: bool) -> int:
    """Remove the first untried query, or that of most load. The result is -1 if there is none."""
    best = -1
    for word in range(untried.shape[1]):
        bits = untried[level, word]
        while bits and (by_load or best < 0):
            query = BITS * word + lowest(bits)
            bits &= bits - 1
            if best < 0 or loads[level, query] > loads[level, best]:
                best = query
    if best >= 0:
        untried[level, best // BITS] &= ~(1 << best % BITS)
    return best


@helper
def _needing(columns: Array, unmet: Array, level: int, query: int, j: int, word: int) -> int:
    """A word of the rows that need more than j further queries, once this one is asked."""
    rows: int = unmet[level, j, word] & ~columns[query, word] | unmet[level, j + 1, word]
    return rows


@helper
def _narrow(
    control: Array,
    supports: Array,
    columns: Array,
    unmet: Array,
    free: Array,
    level: int,
    query: int,
    left: int,
) -> bool:
    """Cut 2: no row may need more than the `left` queries. One that needs all holds them all."""
    demand = unmet.shape[1] - 1
    for word in range(columns.shape[1] if left <= demand else 0):
        control[STEPS] -= 2
        if left < demand and _needing(columns, unmet, level, query, left, word):
            return False
        tight = _needing(columns, unmet, level, query, left - 1, word) if left else 0
        while tight:
            row, some = BITS * word + lowest(tight), 0
            tight &= tight - 1
            control[STEPS] -= 4 + free.shape[1] // 2
            for place in range(free.shape[1]):
                free[level + 1, place] &= supports[row, place]
                some |= free[level + 1, place]
            if not some:
                return False
    return True


@helper
def _ask(
    columns: Array, unmet: Array, level: int, query: int, rows: Array, needs: Array, most: int
) -> int:
    """Fill in the next level. List up to `most` of its unmet rows with their needs, and count."""
    demand, count = unmet.shape[1] - 1, 0
    for j in range(demand):
        for word in range(columns.shape[1]):
            unmet[level + 1, j, word] = _needing(columns, unmet, level, query, j, word)
    for j in range(demand - 1, -1, -1):
        for word in range(columns.shape[1]):
            bits = unmet[level + 1, j, word] & ~unmet[level + 1, j + 1, word]
            while bits:
                if count == most:
                    return count
                rows[count], needs[count] = BITS * word + lowest(bits), j + 1
                bits &= bits - 1
                count += 1
    return count


@helper
def _free_queries(supports: Array, free: Array, level: int, row: int) -> int:
    count = 0
    for word in range(free.shape[1]):
        count += popcount(supports[row, word] & free[level, word])
    return count


@helper
def _scarcest(
    supports: Array, free: Array, level: int, rows: Array, needs: Array, again: int
) -> int:
    """The row with fewest free queries for its need. Cut 3: -1 if some row has too few."""
    best, best_count = 0, 1 << 40
    for i in range(len(rows)):
        count = _free_queries(supports, free, level, rows[i])
        if count < (1 if again else needs[i]):
            return -1
        if count * needs[best] < best_count * needs[i]:
            best, best_count = i, count
    return int(rows[best])


@helper
def _weigh(
    control: Array,
    supports: Array,
    free: Array,
    level: int,
    left: int,
    rows: Array,
    needs: Array,
    weights: Array,
    loads: Array,
) -> bool:
    """Cut 4: with any weights on the rows, the queries' loads must add up to the weighted needs."""
    words, heaviest = free.shape[1], np.empty(left, np.int64)
    slopes, scarcity = np.zeros(len(rows)), np.ones(len(rows))
    for i in range(len(rows)):
        weights[level, rows[i]] = weights[level - 1, rows[i]]
        scarcity[i] = 1 / (1 + _free_queries(supports, free, level, rows[i])) ** 2
    for turn in range(ROOT_ROUNDS if level == 1 else ROUNDS):
        slack = 0
        for query in range(loads.shape[1]):
            loads[level, query] = 0
        for i in range(len(rows)):
            weight = weights[level, rows[i]]
            slack -= weight * needs[i]
            for word in range(words if weight else 0):
                bits = supports[rows[i], word] & free[level, word]
                control[STEPS] -= 2 + 2 * popcount(bits)
                while bits:
                    loads[level, BITS * word + lowest(bits)] += weight
                    bits &= bits - 1
        control[STEPS] -= 100 + 6 * loads.shape[1] + len(rows) * (4 + words)
        count = _heaviest(free, loads, level, heaviest, control[REPEATS])
        for place in range(count):
            slack += loads[level, heaviest[place]]
        if slack < 0:
            return False
        # A query that cannot stand in for the last of the heaviest is in no plan.
        for query in range(loads.shape[1] if count == left else 0):
            if slack - loads[level, heaviest[left - 1]] + loads[level, query] < 0:
                free[level, query // BITS] &= ~(1 << query % BITS)
        _slopes(supports, rows, needs, heaviest[:count], slopes, 0.75 if turn else 0.0)
        _adjust(weights[level], rows, slopes, scarcity, slack)
    return True


@helper
def _slopes(
    supports: Array, rows: Array, needs: Array, chosen: Array, slopes: Floats, memory: float
) -> None:
    """By how much the chosen queries fall short of each row's need, averaged over the rounds."""
    members, times = np.zeros(supports.shape[1], np.int64), 1
    for query in chosen:
        times += members[query // BITS] >> query % BITS & 1
        members[query // BITS] |= 1 << query % BITS
    for i in range(len(rows)):
        short = needs[i]
        for word in range(len(members)):
            short -= times * popcount(supports[rows[i], word] & members[word])
        slopes[i] = memory * slopes[i] + (1 - memory) * short


@helper
def _adjust(weights: Array, rows: Array, slopes: Floats, scarcity: Floats, slack: int) -> None:
    """A subgradient step towards no slack, which favours the rows that few queries meet."""
    norm = 1e-9
    for i in range(len(rows)):
        if slopes[i] > 0 or weights[rows[i]] > 0:
            norm += slopes[i] * slopes[i] * scarcity[i]
    step = (slack / 4 + 512) / norm
    for i in range(len(rows)):
        weight = weights[rows[i]] + step * slopes[i] * scarcity[i]
        weights[rows[i]] = int(max(0.0, min(weight, MAX_WEIGHT)))


@helper
def _heaviest(free: Array, loads: Array, level: int, heaviest: Array, again: int) -> int:
    """List the free queries of most load, heaviest first, and count them. `again` repeats one."""
    count, room = 0, 1 if again else len(heaviest)
    for word in range(free.shape[1]):
        bits = free[level, word]
        while bits:
            query, place = BITS * word + lowest(bits), count
            bits &= bits - 1
            while place > 0 and loads[level, heaviest[place - 1]] < loads[level, query]:
                if place < room:
                    heaviest[place] = heaviest[place - 1]
                place -= 1
            if place < room:
                heaviest[place] = query
            count = min(count + 1, room)
    if again and count:
        for place in range(len(heaviest)):
            heaviest[place] = heaviest[0]
        return len(heaviest)
    return count
