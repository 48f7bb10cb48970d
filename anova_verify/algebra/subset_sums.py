"""Sums over GF(2) of the small subsets of a list of vectors, and the sums that match.

Subsets come by size, and within a size in the order of their masks, as in `extensions`.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from math import comb
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices, Words, extensions
from anova_verify.model.bits import Bits

T = TypeVar("T", bound=np.integer[Any])


def over_subsets(
    values: NDArray[T], most: int, combine: np.ufunc = np.bitwise_xor, empty: int = 0
) -> list[NDArray[T]]:
    """For each size from 0 to `most`, the values of each subset combined: by default, their sum.

    >>> [level.tolist() for level in over_subsets(np.array([1, 2, 7]), 2)]
    [[0], [1, 2, 7], [3, 6, 5]]
    """
    levels = [np.full((1, *values.shape[1:]), empty, values.dtype)]
    for rest, last in extensions(len(values), most):
        levels.append(combine(levels[-1].take(rest, axis=0), values.take(last, axis=0)))
    return levels


def subset_table(count: int, most: int) -> Indices:
    """Every set of at most `most` numbers below `count`, a row each, padded with `count`."""
    levels = [np.full((1, most), count)]
    for size, (rest, last) in enumerate(extensions(count, most)):
        levels.append(levels[-1][rest])
        levels[-1][:, size] = last
    return np.concatenate(levels)


def sums_of(values: NDArray[T], table: Indices) -> NDArray[T]:
    """For each row of the table, the sum of the values that it names."""
    total = np.zeros((len(table), *values.shape[1:]), values.dtype)
    for column in table.T:
        total ^= values.take(column, axis=0)
    return total


def fingerprints(vectors: Bits, keys: Words) -> Words:
    """Each row as one word: the sum of the random `keys` at its ones.

    The map is linear, so equal sums stay equal. Unequal ones can match by chance: test each match.
    """
    return np.array([np.bitwise_xor.reduce(keys[row == 1]) for row in vectors], np.uint64)


def sums_equal_to(
    target: np.uint64, words: Words, size: int, tick: Callable[[], object] = bool
) -> Iterator[list[int]]:
    """The places of every set of `size` words with this sum, once. It meets in the middle.

    The sums of the earlier halves are stored. The later halves are looked up, by their last word.

    >>> list(sums_equal_to(np.uint64(3), np.array([1, 2, 4, 7], np.uint64), 2))
    [[0, 1], [2, 3]]
    """
    count, earlier = len(words), size // 2
    later = size - earlier - 1  # Without the last word.
    sums = over_subsets(words, earlier)
    firsts = over_subsets(np.arange(count), later, np.minimum, count)[later]
    lasts = over_subsets(np.arange(count), earlier, np.maximum, -1)[earlier]
    # Among equal sums, the set with the earliest last word comes first.
    order = np.argsort(sums[earlier], kind="stable")
    stored, lasts = sums[earlier][order], lasts[order]
    # A table of leading bits turns most sums away before the binary search.
    shift = np.uint64(64 - min(len(stored).bit_length() + 5, 28))
    present = np.zeros(1 << 64 - int(shift), bool)
    present[(stored >> shift).view(np.intp)] = True
    for last in range(count):
        tick()
        wanted = sums[later][: comb(last, later)] ^ (words[last] ^ target)
        tried = np.flatnonzero(present[(wanted >> shift).view(np.intp)])
        wanted, starts = wanted[tried], np.minimum(firsts[tried], last)
        places = np.searchsorted(stored, wanted) % len(stored)
        for i in np.flatnonzero((stored[places] == wanted) & (lasts[places] < starts)):
            for place in range(places[i], len(stored)):
                if stored[place] != wanted[i] or lasts[place] >= starts[i]:
                    break
                halves = _subset(count, earlier, order[place]) + _subset(count, later, tried[i])
                yield [*halves, last]


def matching_rows(sums: Words) -> Indices:
    """Pairs of rows that hold a word in common: for each such word, a chain through its rows.

    Only the low bits of the words are compared, so rows can match by chance: test each pair.
    """
    # The other bits give way to the row's number, since sorting is faster than argsort.
    bits = np.uint64(len(sums).bit_length())
    tagged = np.sort(sums << bits | np.arange(len(sums), dtype=np.uint64)[:, None], axis=None)
    places = np.flatnonzero((tagged[1:] ^ tagged[:-1]) >> bits == 0)
    pairs = np.column_stack([tagged[places], tagged[places + 1]])
    return np.asarray(pairs % (np.uint64(1) << bits), np.intp)


def _subset(count: int, size: int, place: int) -> list[int]:
    """The subset at this place among those of its size."""
    if size == 0:
        return []
    last = bisect_right(range(count), place, key=lambda earlier: comb(earlier, size)) - 1
    return [*_subset(count, size - 1, place - comb(last, size)), last]
