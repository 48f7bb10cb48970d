"""Grow sets of columns along the checks that they fail. docs/rules/null-weight.md has the proof.

A *cluster* starts as the least column of an orbit, and never takes a column of an earlier orbit.
It tries in turn each column of one check that it fails. A column that it has tried is *banned*
from the later tries, since every word with that column has been looked for.
"""

from math import perm

import numpy as np

from anova_verify.checker.core.linear import Indices
from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.compiled import Kernel, helper
from anova_verify.checker.replay.sums import LighterVector, Words
from anova_verify.model.bits import Bits
from anova_verify.model.errors import within

MAX_CLUSTER = 64
MAX_GROWTHS = 2**40

# These change the time, and never the verdict.
TRIES_A_ROUND = 2**20
TRIES_A_PART = 2**32
MOST_PARTS = 16

# Lists of indices: list i is `items[edges[i] : edges[i + 1]]` of a pair (edges, items).
Lists = tuple[Words, Words]


def lists_of(matrix: Bits) -> Lists:
    """Where each row has its ones."""
    rows, columns = matrix.nonzero()
    return rows.searchsorted(np.arange(len(matrix) + 1)), np.ascontiguousarray(columns)


def scan(session: Session, matrix: Bits, orbits: Indices, heaviest: int) -> int:
    """No cluster of at most `heaviest` columns may pass every check. Returns the tries made."""
    within("columns in a cluster", heaviest, MAX_CLUSTER)
    sizes = matrix.sum(axis=1, dtype=np.int64)
    choices = int(min(sizes[sizes > 0], default=1)) - 1
    growths = perm(choices, min(choices, max(0, heaviest // 2 - 1)))
    within("ways to grow a cluster", growths, MAX_GROWTHS)

    matrix, starts = matrix[np.argsort(sizes, kind="stable")], np.unique(orbits)
    checks, (edges, items) = lists_of(matrix.T), lists_of(matrix)
    # A last list holds the starts, which the empty cluster tries.
    members = np.append(edges, len(items) + len(starts)), np.append(items, starts)
    most = int(np.diff(checks[0]).max())
    limits = heaviest, most, TRIES_A_ROUND
    most_tries = len(starts) * heaviest * max(1, int(sizes.max(initial=0)) - 1) ** (heaviest - 1)
    grow = _grow.sized(8 * most * most_tries)
    parts = min(MOST_PARTS, 1 + most_tries // TRIES_A_PART)

    def scan_part(part: int) -> int:
        chosen, following, place = np.zeros((3, heaviest + 1), np.int64)
        following[0], place[0] = len(matrix), len(items)
        odd, banned = np.zeros(len(matrix), np.int64), np.zeros(len(orbits), np.int64)
        path, state, tries = (chosen, following, place, odd, banned), (0, 0, 0), 0
        while state[0] >= 0:
            session.tick(f"clusters of up to {heaviest} columns")
            state, tried = grow(checks, members, orbits, limits, (part, parts), path, state)
            tries += tried
            if state[0] > 0 and state[1] == 0:
                raise LighterVector(chosen[: state[0]])
        return tries

    return sum(session.map(scan_part, range(parts), threads=True))


@Kernel
def _grow(
    checks: Lists,
    members: Lists,
    orbits: Indices,
    limits: tuple[int, int, int],
    share: tuple[int, int],
    path: tuple[Words, Words, Words, Words, Words],
    state: tuple[int, int, int],
) -> tuple[tuple[int, int, int], int]:
    """Search depth first for a round, or until no check fails, or to the end, where size is -1.

    The cluster is chosen[:size], and fails the `failed` checks marked in `odd`. Its first s columns
    are trying the members of the check following[s], have reached place[s], and ban with s + 1.
    The clusters of one size are dealt to the parts in turn.
    """
    (edges, items), (chosen, following, place, odd, banned) = members, path
    heaviest, most, most_tries = limits
    part, parts = share
    size, failed, turn = state
    for tries in range(most_tries):
        if place[size] == edges[following[size] + 1]:
            for i in range(edges[following[size]], place[size]):
                if banned[items[i]] == size + 1:
                    banned[items[i]] = 0
            size -= 1
            if size < 0:
                return (size, failed, turn), tries
            failed += _change(checks, odd, chosen[size])
            _flip(checks, odd, chosen[size])
            continue
        column = items[place[size]]
        place[size] += 1
        if banned[column] or (size > 0 and orbits[column] < chosen[0]):
            continue
        banned[column] = size + 1
        change = _change(checks, odd, column)
        if failed + change > most * (heaviest - size - 1):
            continue
        if size == heaviest // 3:
            turn = (turn + 1) % parts
            if turn != part:
                continue
        chosen[size] = column
        size, failed = size + 1, failed + change
        _flip(checks, odd, column)
        if failed == 0:
            return (size, failed, turn), tries
        following[size] = _first_failed(checks, odd, chosen, size)
        place[size] = edges[following[size]]
    return (size, failed, turn), most_tries


@helper
def _change(checks: Lists, odd: Words, column: int) -> int:
    """How many more checks fail if the column is put in or taken out."""
    edges, items = checks
    change = 0
    for i in range(edges[column], edges[column + 1]):
        change += 1 - 2 * odd[items[i]]
    return change


@helper
def _flip(checks: Lists, odd: Words, column: int) -> None:
    edges, items = checks
    for i in range(edges[column], edges[column + 1]):
        odd[items[i]] ^= 1


@helper
def _first_failed(checks: Lists, odd: Words, chosen: Words, size: int) -> int:
    edges, items = checks
    first = len(odd)
    for j in range(size):
        for i in range(edges[chosen[j]], edges[chosen[j] + 1]):
            first = min(first, items[i] if odd[items[i]] else len(odd))
    return first
