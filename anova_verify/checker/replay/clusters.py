"""Grow sets of columns along the checks that they fail. docs/rules/null-weight.md has the proof.

A *cluster* starts as the first column of an orbit. It tries in turn each column of one check that
it fails. A column that it has tried is *banned* from the later tries, since every word with that
column has been looked for. A column that is neither in the cluster nor banned is *free*.

Each failed check needs a free column. If no free column of a check is in more than m failed checks,
that check needs at least a *share* of 1 / m of a column. The shares add up to a lower bound on the
columns still to come.
"""

from math import perm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.linear import Indices
from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.compiled import Kernel, helper
from anova_verify.checker.replay.problem import Problem
from anova_verify.checker.replay.sums import Tally
from anova_verify.model.errors import within
from anova_verify.model.sparse import Sparse

MAX_CLUSTER = 64
MAX_GROWTHS = 2**40

WHOLE = 2**30  # A whole column, in the units of shares. Shares are rounded down.
BAN = 2**40  # A column that is not free has this much taken from its count of failed checks.

# These change the time, and never the verdict.
TRIES_A_ROUND = 2**19
TRIES_A_PART = 2**32
MOST_PARTS = 16

# The loops read arrays of integers through a memoryview, which is quicker without numba.
View = Any
# List i is `items[edges[i] : edges[i + 1]]` of a pair (edges, items). They are unsigned, which
# spares numba a test for negative indices.
Lists = tuple[View, ...]


def starts_of(problem: Problem, orbits: Indices) -> Indices:
    """The columns of each orbit that a word may have to start in, orbit by orbit."""
    columns = np.argsort(orbits, kind="stable")
    if problem.observables is None:
        return columns
    return columns[np.isin(orbits[columns], orbits[problem.observables.items])]


def scan(session: Session, problem: Problem, orbits: Indices, heaviest: int, tally: Tally) -> int:
    """Meet an image of each lightest word, if it weighs at most `heaviest`. Returns the tries."""
    within("columns in a cluster", heaviest, MAX_CLUSTER)
    matrix, length, sizes = problem.matrix, problem.length, problem.matrix.weights
    choices = int(min(sizes[sizes > 0], default=1)) - 1
    growths = perm(choices, min(choices, max(0, heaviest // 2 - 1)))
    within("ways to grow a cluster", growths, MAX_GROWTHS)

    # A last list holds the starts, which the empty cluster tries.
    starts = starts_of(problem, orbits)
    members = _lists(matrix.above(Sparse(length, np.array([0, len(starts)]), starts)))
    checks, most = _lists(matrix.transposed), int(matrix.transposed.weights.max())
    shares = np.append(WHOLE * (heaviest + 1), WHOLE // np.arange(1, most + 1))
    tables = _views(orbits, problem.flips, shares, matrix.transposed.weights)
    most_tries = len(starts) * heaviest * max(1, int(sizes.max(initial=0)) - 1) ** (heaviest - 1)
    parts = min(MOST_PARTS, 1 + most_tries // TRIES_A_PART)
    plain_round, steps_a_try = 1 + TRIES_A_ROUND // 1024, _steps_a_try(matrix)
    compile_if_long(matrix, heaviest)

    def scan_part(part: int) -> int:
        chosen, following, place, counts = np.zeros((4, heaviest + 1), np.int64)
        following[0], place[0] = len(matrix), len(matrix.items)
        failed = np.zeros((heaviest + 1, most * heaviest + 1), np.uint32)
        touch, banned = np.zeros((2, length), np.int64)
        marks = _views(np.zeros(len(matrix), np.int64), touch, banned)
        path = _views(chosen, following, place, counts)
        size, turn, tries = 0, 0, 0
        while size >= 0:
            session.tick(f"clusters of up to {heaviest} columns")
            grow = _grow.counted(plain_round * steps_a_try)
            limits = heaviest, plain_round if grow is _grow.plain else TRIES_A_ROUND, part, parts
            size, turn, tried, is_word = grow(
                checks, members, tables, limits, path, failed.data, marks, size, turn
            )
            tries += tried
            if is_word:
                tally.meet(chosen[: size + 1])
        return tries

    return sum(session.map(scan_part, range(parts), threads=True))


def compile_if_long(matrix: Sparse, heaviest: int) -> None:
    """Spare Python the start of a search that it is unlikely to finish."""
    choices = max(1, len(matrix.items) / max(1, len(matrix)) - 1)
    _grow.sized(4 * _steps_a_try(matrix) * choices ** (0.6 * heaviest))


def _steps_a_try(matrix: Sparse) -> float:
    """They grow with the neighbours of a column."""
    return 2 + 0.7 * float((matrix.weights**2).sum()) / matrix.width


def _lists(matrix: Sparse) -> Lists:
    return _views(matrix.edges.astype(np.uint32), matrix.items.astype(np.uint32))


def _views(*arrays: NDArray[Any]) -> tuple[View, ...]:
    return tuple(array.data for array in arrays)


@Kernel
def _grow(
    checks: Lists,
    members: Lists,
    tables: tuple[View, ...],
    limits: tuple[int, int, int, int],
    path: tuple[View, ...],
    failed: View,
    marks: tuple[View, ...],
    size: int,
    turn: int,
) -> tuple[int, int, int, bool]:
    """Search depth first for a round, or to the word chosen[: size + 1], or to the end: size -1.

    The cluster is chosen[:size]. Its first s columns fail the checks failed[s, : counts[s]], are
    trying the members of the check following[s], have reached place[s], and ban with s + 1. `odd`
    marks the cluster's failed checks, and `touch` counts those of each column, less any BAN.
    The clusters of one size are dealt to the parts in turn.
    """
    (edges, items), (orbits, flips, shares, weights) = members, tables
    (chosen, following, place, counts), (odd, touch, banned) = path, marks
    heaviest, most_tries, part, parts = limits
    most = len(shares) - 1
    for tries in range(most_tries):
        if place[size] == edges[following[size] + 1]:
            for i in range(edges[following[size]], edges[following[size] + 1]):
                if banned[items[i]] == size + 1:
                    banned[items[i]] = 0
                    touch[items[i]] += BAN
            size -= 1
            if size < 0:
                return size, turn, tries, False
            _flip(checks, members, odd, touch, chosen[size])
            continue
        column = items[place[size]]
        place[size] += 1
        if banned[column]:
            continue
        count, left = counts[size] + weights[column] - 2 * touch[column], heaviest - size - 1
        banned[column], chosen[size] = size + 1, column
        touch[column] -= BAN
        if count > most * left or (size == 0 and orbits[column] != column):
            continue
        if count == 0:
            if _is_word(flips, chosen, size + 1):
                return size, turn, tries, True
            continue
        if size == heaviest // 4:
            turn = (turn + 1) % parts
            if turn != part:
                continue
        _flip(checks, members, odd, touch, chosen[size])
        _list_failed(checks, odd, failed, size, counts[size], column)
        check = _next_check(members, touch, shares, failed, size + 1, count, left)
        if check < 0:
            _flip(checks, members, odd, touch, chosen[size])
            continue
        size += 1
        following[size], place[size], counts[size] = check, edges[check], count
    return size, turn, most_tries, False


@helper
def _flip(checks: Lists, members: Lists, odd: View, touch: View, column: int) -> None:
    """Put the column into the cluster, or take it out."""
    edges, items = members
    for i in range(checks[0][column], checks[0][column + 1]):
        check = checks[1][i]
        change = 1 - 2 * odd[check]
        odd[check] += change
        for j in range(edges[check], edges[check + 1]):
            touch[items[j]] += change


@helper
def _list_failed(
    checks: Lists, odd: View, failed: View, size: int, count: int, column: int
) -> None:
    """List the checks that fail with the new column: first its own, then those from before."""
    listed = 0
    for i in range(checks[0][column], checks[0][column + 1]):
        failed[size + 1, listed] = checks[1][i]
        listed += odd[checks[1][i]]
    for i in range(count):
        failed[size + 1, listed] = failed[size, i]
        listed += odd[failed[size, i]]


@helper
def _next_check(
    members: Lists, touch: View, shares: View, failed: View, size: int, count: int, left: int
) -> int:
    """A failed check with the fewest free columns, or -1 if `left` columns cannot mend them all."""
    edges, items = members
    needed, best, fewest = 0, -1, BAN
    for i in range(count):
        check, most, free = failed[size, i], 0, 0
        for j in range(edges[check], edges[check + 1]):
            most = max(most, touch[items[j]])
            free += touch[items[j]] > 0
        needed += shares[most]
        if needed > WHOLE * left:
            return -1
        if free <= fewest:
            best, fewest = int(check), free
    return best


@helper
def _is_word(flips: View, chosen: View, size: int) -> bool:
    """Whether a cluster that fails no check flips an observable, if the question has them."""
    for limb in range(len(flips)):
        flipped = 0
        for i in range(size):
            flipped ^= flips[limb, chosen[i]]
        if flipped:
            return True
    return len(flips) == 0
