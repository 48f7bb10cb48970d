"""Look for two small sets of columns with one syndrome. docs/rules/null-weight.md has the proof.

Sums are compared by a linear hash, so that equal syndromes have equal hashes. The low bits of a
hash number its *slice*, and only one slice is in memory at a time.
"""

from itertools import combinations
from math import comb
from random import Random

import numpy as np

from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.compiled import Kernel
from anova_verify.checker.replay.sums import LighterVector, Words, share, subset, sums
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.errors import within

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


def scan(session: Session, code: Code, heaviest: int) -> None:
    """No two sets, of s and s - 1 or s columns and at most `heaviest` in all, may add to a word."""
    count_sums(sum(code.parity.shape), heaviest)
    hashes = hash_columns(session, code)
    for size in range(1, (heaviest + 1) // 2 + 1):
        _scan_size(session, code, hashes, size, 2 * size <= heaviest)


def hash_columns(session: Session, code: Code) -> Words:
    """Give each check a random word, and each column the sum of the words of its checks."""
    k, r = code.parity.shape
    hashes = np.zeros(k + r, np.int64)
    hashes[code.rest] = np.frombuffer(Random(0).randbytes(8 * r), "<i8")
    for column, check in zip(code.rest, code.parity.T, strict=True):
        session.tick("hashing the columns")
        hashes[code.information[check == 1]] ^= hashes[column]
    return hashes


def _scan_size(session: Session, code: Code, hashes: Words, size: int, each_other: bool) -> None:
    """Compare the long sums, of `size` columns, with the short ones, and with `each_other`."""
    length, shorts = len(hashes), sums(hashes[None], size - 1)[0]
    slices = 1 << (comb(length, size) // (SLICE + 64 * length)).bit_length()
    # Sort the short sums by their slice, and within it by their place in the order of sets.
    ranks = np.sort((shorts & (slices - 1)) * len(shorts) + np.arange(len(shorts)))
    places = ranks % len(shorts)
    shorts = shorts[places]
    edges = ranks.searchsorted(np.arange(slices + 1) * len(shorts))
    below = np.array([comb(last, size - 1) for last in range(length)])
    extend = _extend.sized(8 * length * slices)

    def scan_slice(home: int) -> None:
        # A long sum is its last column plus a short sum below it, from the one slice that fits.
        fitting = (hashes ^ home) & (slices - 1)
        starts, stops = edges[fitting], ranks.searchsorted(fitting * len(shorts) + below)
        short = shorts[edges[home] : edges[home + 1]]
        ends = len(short) + np.cumsum(stops - starts)

        def listed() -> Words:
            """The slice's short sums, and then its long ones."""
            values = np.empty(ends[-1], np.int64)
            values[: len(short)] = short
            extend(hashes, shorts, starts, stops, values[len(short) :])
            return values

        def columns(i: int) -> set[int]:
            """The set behind entry i of that list."""
            if i < len(short):
                return set(subset(places[edges[home] + i], size - 1, length))
            last = int(ends.searchsorted(i, "right"))
            place = places[stops[last] - ends[last] + i]
            return {*subset(place, size - 1, length), last}

        for value in _repeated(listed(), short, each_other):
            for i, j in combinations(np.flatnonzero(listed() == value).tolist(), 2):
                if i >= len(short) and not each_other:
                    break
                if code.holds(support := columns(i) ^ columns(j)):
                    raise LighterVector(support)

    share(session, scan_slice, slices, f"sums of {size} columns")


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
