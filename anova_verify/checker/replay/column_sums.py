"""Look for two small sets of columns with one syndrome. docs/rules/null-weight.md has the proof.

Sums are compared by a linear hash, so that equal syndromes have equal hashes. The low bits of a
hash number its *slice*, and only one slice is in memory at a time.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from math import comb
from random import Random

import numpy as np

from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.compiled import Kernel
from anova_verify.checker.replay.problem import Problem
from anova_verify.checker.replay.sums import Tally, Words, share, subset, sums
from anova_verify.model.errors import within
from anova_verify.model.sparse import Sparse

MAX_SUMS = 2**41
MAX_KEPT = 2**23

SLICE = 2**16  # This changes the time, and never the verdict.


def count_sums(length: int, heaviest: int) -> int:
    """The sets of columns to try, if they are within the limits."""
    total = 0
    for size in range(1, (heaviest + 1) // 2 + 1):
        total += comb(length, size)
        within("sums of columns to keep", comb(length, size - 1), MAX_KEPT)
        within("sums of columns to try", total, MAX_SUMS)
    return total


def scan(session: Session, problem: Problem, heaviest: int, tally: Tally) -> None:
    """Meet each word of weight up to `heaviest`, as a set of s columns and one of s - 1 or s."""
    count_sums(problem.length, heaviest)
    table = np.vstack([hash_columns(session, problem.checks), problem.flips])
    for size in range(1, (heaviest + 1) // 2 + 1):
        within("limbs of sums to keep", len(table) * comb(problem.length, size - 1), 8 * MAX_KEPT)
        _scan_size(session, problem.checks, table, size, 2 * size <= heaviest, tally)


def hash_columns(session: Session, checks: Sparse) -> Words:
    """Give each check a random word, and each column the sum of the words of its checks."""
    hashes = np.zeros(checks.width, np.int64)
    words = np.frombuffer(Random(0).randbytes(8 * len(checks)), "<i8")
    for word, (start, stop) in zip(words, pairwise(checks.edges.tolist()), strict=True):
        session.tick("hashing the columns")
        hashes[checks.items[start:stop]] ^= word
    return hashes


def _scan_size(
    session: Session, checks: Sparse, table: Words, size: int, each_other: bool, tally: Tally
) -> None:
    """Compare the long sums, of `size` columns, with the short ones, and with `each_other`.

    The table's first row has each column's hash. Any other rows have the limbs of its observables.
    """
    length, shorts = checks.width, sums(table, size - 1)
    count, slices = shorts.shape[1], 1 << (comb(length, size) // (SLICE + 64 * length)).bit_length()
    # Sort the short sums by their slice, and within it by their place in the order of sets.
    ranks = np.sort((shorts[0] & (slices - 1)) * count + np.arange(count))
    places = ranks % count
    shorts = shorts.take(places, axis=1)
    edges = ranks.searchsorted(np.arange(slices + 1) * count)
    below = np.array([comb(last, size - 1) for last in range(length)])
    extend = _extend.sized(8 * length * slices)

    def scan_slice(home: int) -> None:
        # A long sum is its last column plus a short sum below it, from the one slice that fits.
        fitting = (table[0] ^ home) & (slices - 1)
        starts, stops = edges[fitting], ranks.searchsorted(fitting * count + below)
        short = shorts[:, edges[home] : edges[home + 1]]
        first_long = short.shape[1]
        ends = first_long + np.cumsum(stops - starts)

        def listed(row: int) -> Words:
            """One row of the table for the slice's short sums, and then for its long ones."""
            values = np.empty(ends[-1], np.int64)
            values[:first_long] = short[row]
            extend(table[row], shorts[row], starts, stops, values[first_long:])
            return values

        def columns(i: int) -> set[int]:
            """The set behind entry i of that list."""
            if i < first_long:
                return set(subset(places[edges[home] + i], size - 1, length))
            last = int(ends.searchsorted(i, "right"))
            place = places[stops[last] - ends[last] + i]
            return {*subset(place, size - 1, length), last}

        if not len(repeated := _repeated(listed(0), short[0], each_other)):
            return
        entries = np.array([listed(row) for row in range(len(table))])
        for i, j in _matches(entries, repeated, ends[-1] if each_other else first_long):
            session.tick(f"sums of {size} columns")
            if not len(checks.failed(support := columns(i) ^ columns(j))):
                tally.meet(support)

    share(session, scan_slice, slices, f"sums of {size} columns")


def _matches(entries: Words, repeated: Words, stop: int) -> Iterator[tuple[int, int]]:
    """The pairs i < j, with i < `stop`, of one repeated hash. Any observables must differ."""
    order = np.flatnonzero(np.isin(entries[0], repeated))
    order = order[np.argsort(entries[0, order], kind="stable")]
    hashes, flips = entries[0, order], entries[1:, order]
    if len(flips):  # Keep the hashes under which two neighbours differ.
        differ = (hashes[1:] == hashes[:-1]) & (flips[:, 1:] != flips[:, :-1]).any(axis=0)
        repeated = hashes[1:][differ]
    for value in np.unique(repeated):
        run = order[hashes.searchsorted(value) : hashes.searchsorted(value, "right")]
        # Entries with the same observables form a group. Without observables each is alone.
        groups: dict[tuple[int, ...], list[int]] = {}
        for i, limbs in zip(run.tolist(), entries[1:, run].T.tolist(), strict=True):
            groups.setdefault(tuple(limbs or [i]), []).append(i)
        for own in groups.values():
            for i in own[: bisect_left(own, stop)]:
                for other in groups.values():
                    if other is not own:
                        yield from ((i, j) for j in other[bisect_left(other, i) :])


@Kernel
def _extend(hashes: Words, shorts: Words, starts: Words, stops: Words, long: Words) -> None:
    """Add each column to its range of the short sums."""
    filled = 0
    for last in range(len(hashes)):
        run = shorts[starts[last] : stops[last]]
        np.bitwise_xor(run, hashes[last], long[filled : filled + len(run)])
        filled += len(run)


def _repeated(values: Words, short: Words, each_other: bool) -> Words:
    """Those that occur twice among the values. Unless `each_other`, only those in `short`."""
    values.sort()
    twice: Words = values[1:][values[1:] == values[:-1]]
    return twice if each_other or not len(twice) else twice[np.isin(twice, short)]
