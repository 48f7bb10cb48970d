"""The search for a small plan that meets listed supports. docs/rules/tables.md proves each cut.

A set of queries, or of rows, is an array of words with BITS bits each, so none is negative.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.replay.compiled import Kernel, helper, popcount

Array = NDArray[np.int64]
Floats = NDArray[np.float64]

BITS = 63
UNCHOSEN, NONE = -2, -1
# Any weights are sound. With at most 2^26 entries in the supports, every sum stays below 2^62.
UNIT, MAX_WEIGHT = 2**16, 2**18
# These only steer the search. A level looks at SAMPLE unmet rows, or weighs WEIGHED rows for each
# query left, in some rounds. That pays with over SHORT queries left, and over FEW to choose from.
SAMPLE, WEIGHED, ROUNDS, ROOT_ROUNDS, SHORT, FEW = 48, 24, 16, 64, 3, 20


class Problem(NamedTuple):
    supports: Array  # For each row, its queries.
    columns: Array  # For each query, its rows.
    repeats: bool


class Stack(NamedTuple):
    """At each level, as many queries have been asked."""

    unmet: Array  # `unmet[level, j]` has the rows that need more than j further queries.
    free: Array  # The queries that may still be asked.
    branch: Array  # The unmet row whose queries are being tried, or UNCHOSEN.
    asked: Array  # The query that leads to the next level.
    weights: Array  # For each row. They only steer.


class Sample(NamedTuple):
    """Room for some unmet rows of one level, and for weighing them."""

    rows: Array
    needs: Array
    supports: Array  # [word, row]
    weights: Array
    shortfalls: Array
    slopes: Floats
    scarcity: Floats
    loads: Array  # [word, bit], for each query.
    merits: Array  # The same, added up over the rounds.


@Kernel
def advance(
    problem: Problem, stack: Stack, sample: Sample, most: int, level: int, budget: int
) -> tuple[bool, int, int]:
    """Go on from `level` for about `budget` steps, towards a plan of at most `most` queries.

    Returns whether those asked are one, the level reached, and the steps. The level is -1 if there
    is no plan.
    """
    supports, columns = problem.supports, problem.columns
    unmet, free, branch = stack.unmet, stack.free, stack.branch
    steps, words = 0, free.shape[1]
    while level >= 0 and steps < budget:
        steps += 16 + 2 * words
        left = most - level
        weighing = left > SHORT and _is_wide(problem, stack, level)
        if weighing or branch[level] == UNCHOSEN:
            count = _list_unmet(unmet, level, sample, WEIGHED * left if weighing else SAMPLE)
            if count == 0:
                return True, level, steps
            steps += unmet.shape[1] * unmet.shape[2] // 2 + count * (4 + words)
            possible = left > 0
            if weighing:
                possible, cost = _weigh(problem, stack, level, left, sample, count)
                steps += cost
            branch[level] = _scarcest(problem, free, level, sample, count) if possible else NONE
        query = _next_query(supports, free, level, branch[level], sample.merits, weighing)
        if query == NONE:
            level -= 1
            continue
        stack.asked[level] = query
        for word in range(words):
            free[level + 1, word] = free[level, word]
        # Cut 1: the later branches of this level do not ask this query.
        free[level, query // BITS] &= ~(1 << query % BITS)
        if not problem.repeats:
            free[level + 1, query // BITS] = free[level, query // BITS]
        possible, cost = _narrow(problem, stack, level, query, left - 1)
        steps += cost
        if possible:
            for j in range(unmet.shape[1] - 1):
                for word in range(unmet.shape[2]):
                    unmet[level + 1, j, word] = _needing(columns, unmet, level, query, j, word)
            level += 1
            branch[level] = UNCHOSEN
    return False, level, steps


@helper
def _lowest(word: int) -> int:
    return popcount(~word & (word - 1))


@helper
def _is_wide(problem: Problem, stack: Stack, level: int) -> bool:
    """Whether many choices are left, or this is the first step of all."""
    count = 0
    for word in range(stack.free.shape[1]):
        count += popcount(stack.free[level, word])
    return count > FEW or problem.repeats or stack.branch[0] == UNCHOSEN


@helper
def _list_unmet(unmet: Array, level: int, sample: Sample, most: int) -> int:
    """List up to `most` unmet rows with their needs, the neediest first, and count them."""
    count = 0
    for j in range(unmet.shape[1] - 2, -1, -1):
        for word in range(unmet.shape[2]):
            bits = unmet[level, j, word] & ~unmet[level, j + 1, word]
            while bits:
                if count == most:
                    return count
                sample.rows[count], sample.needs[count] = BITS * word + _lowest(bits), j + 1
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
def _scarcest(problem: Problem, free: Array, level: int, sample: Sample, count: int) -> int:
    """The listed row with fewest free queries to spare. Cut 3: NONE if it has too few."""
    best, least = NONE, 1 << 40
    for i in range(count):
        spare = _free_queries(problem.supports, free, level, sample.rows[i]) - sample.needs[i]
        if spare < least:
            best, least = sample.rows[i], spare
    return best if least >= 0 or problem.repeats else NONE


@helper
def _next_query(
    supports: Array, free: Array, level: int, row: int, merits: Array, by_merit: bool
) -> int:
    """The row's first free query, or that of most merit. NONE if there is none, or no row."""
    best, top = NONE, -1
    for word in range(free.shape[1] if row != NONE else 0):
        bits = supports[row, word] & free[level, word]
        while bits:
            bit = _lowest(bits)
            if not by_merit:
                return BITS * word + bit
            if merits[word, bit] > top:
                best, top = BITS * word + bit, merits[word, bit]
            bits &= bits - 1
    return best


@helper
def _needing(columns: Array, unmet: Array, level: int, query: int, j: int, word: int) -> int:
    """A word of the rows that need more than j further queries, once this one is asked."""
    rows: int = unmet[level, j, word] & ~columns[query, word] | unmet[level, j + 1, word]
    return rows


@helper
def _narrow(problem: Problem, stack: Stack, level: int, query: int, left: int) -> tuple[bool, int]:
    """Cut 2: no row may need more than the `left` queries. One that needs all holds them all.

    Returns whether a plan is still possible after this query, and the steps.
    """
    columns, unmet, free = problem.columns, stack.unmet, stack.free
    demand, steps = unmet.shape[1] - 1, 0
    for word in range(unmet.shape[2] if left <= demand else 0):
        steps += 2
        if left < demand and _needing(columns, unmet, level, query, left, word):
            return False, steps
        tight = _needing(columns, unmet, level, query, left - 1, word) if left else 0
        while tight:
            row, some = BITS * word + _lowest(tight), 0
            tight &= tight - 1
            steps += 4 + free.shape[1] // 2
            for place in range(free.shape[1]):
                free[level + 1, place] &= problem.supports[row, place]
                some |= free[level + 1, place]
            if not some:
                return False, steps
    return True, steps


@helper
def _weigh(
    problem: Problem, stack: Stack, level: int, left: int, sample: Sample, count: int
) -> tuple[bool, int]:
    """Cut 4: with any weights on the rows, the queries' loads must add up to the weighted needs.

    Returns whether a plan is still possible, and the steps.
    """
    free, loads, words = stack.free, sample.loads, stack.free.shape[1]
    copies = stack.unmet.shape[1] - 1 if problem.repeats else 1
    for i in range(count):
        row = sample.rows[i]
        for word in range(words):
            sample.supports[word, i] = problem.supports[row, word]
        sample.weights[i], sample.slopes[i] = stack.weights[level, row], 0
        sample.scarcity[i] = 1 / (1 + _free_queries(problem.supports, free, level, row))
    sample.merits.fill(0)
    slack, steps = 0, count * (4 + words)
    for turn in range(ROOT_ROUNDS if stack.branch[0] == UNCHOSEN else ROUNDS):
        needed, weighted = _add_loads(free, level, sample, count)
        steps += count + words * (64 + count // 4 + 8 * weighted)
        slack = left * UNIT - needed
        for word in range(words):
            for bit in range(loads.shape[1]):
                slack += copies * max(loads[word, bit] - UNIT, 0)
                sample.merits[word, bit] += loads[word, bit]
        if slack < 0:
            break
        for word in range(words):
            too_light = 0
            for bit in range(loads.shape[1]):
                too_light |= int(loads[word, bit] < UNIT - slack) << bit
            free[level, word] &= ~too_light
        _adjust_weights(sample, count, copies, slack, 0.75 if turn else 0.0)
    for i in range(count):
        row = sample.rows[i]
        stack.weights[level, row] = stack.weights[level + 1, row] = sample.weights[i]
    return slack >= 0, steps


@helper
def _add_loads(free: Array, level: int, sample: Sample, count: int) -> tuple[int, int]:
    """Find the free queries' loads. Returns the weighted needs, and how many rows have weight."""
    needed = weighted = 0
    sample.loads.fill(0)
    for i in range(count):
        weight = sample.weights[i]
        if weight:
            needed, weighted = needed + weight * sample.needs[i], weighted + 1
            for word in range(free.shape[1]):
                bits = sample.supports[word, i] & free[level, word]
                for bit in range(sample.loads.shape[1]):
                    sample.loads[word, bit] += weight * (bits >> bit & 1)
    return needed, weighted


@helper
def _adjust_weights(sample: Sample, count: int, copies: int, slack: int, memory: float) -> None:
    """A subgradient step towards no slack, which favours the rows that few queries meet.

    A row's slope is by how much the queries with a load over UNIT fall short of its need.
    """
    slopes, scarcity, weights = sample.slopes, sample.scarcity, sample.weights
    for i in range(count):
        sample.shortfalls[i] = sample.needs[i]
    for word in range(len(sample.loads)):
        heavy = 0
        for bit in range(sample.loads.shape[1]):
            heavy |= int(sample.loads[word, bit] > UNIT) << bit
        for i in range(count):
            sample.shortfalls[i] -= copies * popcount(sample.supports[word, i] & heavy)
    norm = 1e-9
    for i in range(count):
        slopes[i] = memory * slopes[i] + (1 - memory) * sample.shortfalls[i]
        norm += slopes[i] * slopes[i] * scarcity[i] * ((slopes[i] > 0) | (weights[i] > 0))
    step = (slack / 4 + UNIT / 16) / norm
    for i in range(count):
        weights[i] = int(max(0.0, min(weights[i] + step * slopes[i] * scarcity[i], MAX_WEIGHT)))
