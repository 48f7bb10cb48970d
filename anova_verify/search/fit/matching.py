"""Fit few terms by meeting in the middle: match sums of half of them against sums of the rest."""

from collections.abc import Iterator
from math import comb

import numpy as np

from anova_verify.algebra.arrays import Indices, Words, extensions
from anova_verify.runtime.run import current, tick
from anova_verify.search.fit.table import Table

MOST_STORED = 2**23
MOST_STREAMED = 2**33
LOOKUPS_A_SECOND = 5e7


def by_matching(table: Table) -> bool | None:
    """A wrong answer is one more column: the one that is 1 in its row alone."""
    if not (table.sparse and table.listable):
        return False
    # A random linear map to 64 bits loses no solution, and the table refuses a false one.
    masks = np.random.default_rng(0).integers(0, 2**64, len(table.rows), np.uint64)
    hashes = [np.bitwise_xor.reduce(masks[column == 1]) for column in table.matrix.T]
    columns = np.array([*hashes, *(masks if table.errors else ())], np.uint64)
    target = np.bitwise_xor.reduce(masks[table.answers[table.rows] == 1])
    for weight in range(1, min(table.family.max_terms + table.errors, len(columns)) + 1):
        stored, streamed = (comb(len(columns), k) for k in (weight // 2, weight - weight // 2))
        if stored > MOST_STORED or streamed > MOST_STREAMED:
            return False
        if streamed > LOOKUPS_A_SECOND * current().remaining:
            return None
        for chosen in sums_equal_to(target, columns, weight):
            tick("testing sums of terms")
            table.offer(table.polynomial([j for j in chosen if j < len(hashes)]))
    return True


def sums_equal_to(target: np.uint64, columns: Words, weight: int) -> Iterator[list[int]]:
    """Every set of `weight` columns with this sum, once.

    The sums of the earlier halves are stored. The later halves are looked up, by their last column.
    """
    half, count = weight // 2, len(columns)
    links = list(extensions(count, half))
    sums, firsts = [np.zeros(1, np.uint64)], [np.array([count])]
    for rest, added in links:
        sums.append(sums[-1][rest] ^ columns[added])
        firsts.append(np.minimum(firsts[-1][rest], added))

    def members(size: int, place: int) -> list[int]:
        found = []
        for rest, added in reversed(links[:size]):
            found.append(int(added[place]))
            place = rest[place]
        return found

    # Among equal sums, the set with the earliest last column comes first.
    order: Indices = np.argsort(sums[half], kind="stable")
    stored, lasts = sums[half][order], links[-1][1][order] if links else np.array([-1])
    shift = np.uint64(64 - min(len(stored).bit_length() + 5, 28))
    present = np.zeros(1 << 64 - int(shift), bool)
    present[(stored >> shift).view(np.intp)] = True
    size = weight - half - 1
    for last in range(count):
        tick(f"trying sums of {weight} terms")
        wanted = sums[size][: comb(last, size)] ^ (columns[last] ^ target)
        tried = np.flatnonzero(present[(wanted >> shift).view(np.intp)])
        wanted, starts = wanted[tried], np.minimum(firsts[size][tried], last)
        places = np.searchsorted(stored, wanted) % len(stored)
        for i in np.flatnonzero((stored[places] == wanted) & (lasts[places] < starts)):
            for place in range(places[i], len(stored)):
                if stored[place] != wanted[i] or lasts[place] >= starts[i]:
                    break
                yield [*members(half, order[place]), *members(size, tried[i]), last]
