"""Stern's random search for light vectors, on a walk from one information set to the next."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices, Words, pack, unpack
from anova_verify.checker.replay.compiled import Kernel, helper, popcount
from anova_verify.checker.replay.systematic import Code

# Sparse rows can all agree on the window. A round compares each sum with at most this many.
MOST_COMPARED = 8
# With more rows than this, the walk sums one row from each half, and not two.
MOST_PAIRED = 500
MOST_PAIRS = 2**17


def random_words(count: int, seed: int = 0) -> Words:
    return np.random.default_rng(seed).integers(2**64, size=count, dtype=np.uint64)


@dataclass(frozen=True)
class Walker:
    """A `Code`, packed. `rows` has the parity limb by limb, and then one limb of hashed flips.

    A last row of zeros stands for no row.
    """

    rows: Words
    information: Indices
    rest: Indices

    @staticmethod
    def of(code: Code) -> "Walker":
        k = len(code.information)
        flips = random_words(k)
        if code.flips is not None:
            words = np.broadcast_to(random_words(code.flips.shape[1]), code.flips.shape)
            flips = np.bitwise_xor.reduce(words, axis=1, where=code.flips != 0, initial=0)
        parity = pack(code.parity)
        rows = np.zeros((parity.shape[1] + 1, k + 1), np.uint64)
        rows[:-1, :k], rows[-1, :k] = parity.T, flips
        return Walker(rows, code.information, code.rest)

    @property
    def round_cost(self) -> int:
        k, r = len(self.information), len(self.rest)
        return self._exchanges * (50 + k * (r // 64 + 3) // 3) + 2 * k * min(k, MOST_PAIRED)

    @property
    def _exchanges(self) -> int:
        """The columns that enter the information set in each round."""
        return 2 + min(len(self.information), len(self.rest)) // 5

    def support(self, rows: Indices) -> list[int]:
        """The columns of the sum of these rows."""
        odd = unpack(np.bitwise_xor.reduce(self.rows[:-1, rows], axis=1), len(self.rest))
        chosen = self.information[rows[rows < len(self.information)]]
        return sorted(chosen.tolist() + self.rest[odd == 1].tolist())

    def short_sums(self, below: int, most: int) -> list[list[int]]:
        """The `most` lightest words that are sums of one or two rows, if lighter than `below`."""
        rows, k = self.rows, len(self.information)
        if k * k * (len(rows) - 1) <= 2 * MOST_PAIRS and len(rows) > 1:
            first, second = divmod(np.flatnonzero(np.arange(k)[:, None] < np.arange(k + 1)), k + 1)
        else:
            first, second = np.arange(k), np.full(k, k)
        sums = rows.take(first, axis=1) ^ rows.take(second, axis=1)
        weights = np.bitwise_count(sums[:-1]).sum(axis=0, dtype=np.intp) + 1 + (second < k)
        light = np.flatnonzero((weights < below) & (sums[-1] != 0))
        light = light[np.argsort(weights[light], kind="stable")[:most]]
        return [self.support(np.array([first[i], second[i]])) for i in light]

    def walked(self, below: int, rounds: int, seed: int) -> tuple["Walker", list[int]]:
        """Where the walk ends, and the lightest word that it met below this weight."""
        end = Walker(self.rows.copy(), self.information.copy(), self.rest.copy())
        k, r = len(end.information), len(end.rest)
        if not (k and r):
            return end, next(iter(end.short_sums(below, 1)), [])
        sums = (k // 2 + 1) * (k // 2 + 2) // 2 + 1 if k <= MOST_PAIRED else k
        bits = min(sums.bit_length() - 1, r // 3, 20)
        draws = np.random.default_rng(seed).integers(2**62, size=(rounds, 1 + self._exchanges))
        table = np.empty(1 << bits, np.int32), np.empty((sums, 3), np.int32)
        holds, found = np.empty(k, np.uint64), np.empty(r + 4, np.intp)
        size = _walk.compiled(
            end.rows, end.information, end.rest, draws, table, holds, found, below
        )
        return end, sorted(found[:size].tolist())


@Kernel
def _walk(
    rows: Words,
    information: Indices,
    rest: Indices,
    draws: Indices,
    table: tuple[NDArray[np.int32], NDArray[np.int32]],
    holds: Words,
    found: Indices,
    below: int,
) -> int:
    """Write the lightest word below this weight into `found`, and return its weight or 0.

    Each round moves the `Walker`'s arrays on, and picks a window of columns. Sums from the first
    half of the rows go into a hash table by their bits there, and the other sums look them up.
    """
    limbs, k, r = len(rows) - 1, len(information), len(rest)
    (heads, stored), size = table, 0
    mask = len(heads) - 1
    for turn in range(len(draws)):
        for i in range(1, draws.shape[1]):
            _exchange(rows, information, rest, draws[turn, i], holds)
        shift = draws[turn, 0] % (min(r, 64) - popcount(mask) + 1)
        for key in range(len(heads)):
            heads[key] = -1
        heads[0], stored[0, 0], stored[0, 1], stored[0, 2] = 0, k, k, -1
        count = 1
        for a in range(k):
            first = 0 if a < k // 2 else k // 2
            for other in range(first if k <= MOST_PAIRED else a, a + 1):
                b = k if other == a else other
                key = (rows[0, a] ^ rows[0, b]) >> np.uint64(shift) & np.uint64(mask)
                place = heads[key]
                if a < k // 2:
                    stored[count, 0], stored[count, 1], stored[count, 2] = a, b, place
                    heads[key] = count
                    count += 1
                    continue
                for _ in range(MOST_COMPARED):
                    if place < 0:
                        break
                    c, d, place = stored[place, 0], stored[place, 1], stored[place, 2]
                    weight = 1 + (b < k) + (c < k) + (d < k)
                    for j in range(limbs):
                        weight += popcount(rows[j, a] ^ rows[j, b] ^ rows[j, c] ^ rows[j, d])
                        if weight >= below:
                            break
                    if weight < below and (
                        rows[limbs, a] ^ rows[limbs, b] ^ rows[limbs, c] ^ rows[limbs, d]
                    ):
                        below = size = weight
                        summed = a, b, np.intp(c), np.intp(d)
                        _write_columns(rows, information, rest, summed, found)
    return size


@helper
def _exchange(rows: Words, information: Indices, rest: Indices, draw: int, holds: Words) -> None:
    """Take a random column into the information set, in place of a row that has a one there."""
    k, one = len(information), np.uint64(1)
    row, column = (draw >> 31) * k >> 31, (draw & 2**31 - 1) * len(rest) >> 31
    limb, shift = column >> 6, np.uint64(column & 63)
    for _ in range(k):
        if rows[limb, row] >> shift & one:
            break
        row = row + 1 if row + 1 < k else 0
    else:
        return
    information[row], rest[column] = rest[column], information[row]
    for i in range(k):
        holds[i] = np.uint64(0) - (rows[limb, i] >> shift & one)
    holds[row] = 0
    for j in range(len(rows)):
        change = rows[j, row] ^ (np.uint64(j == limb) << shift)
        for i in range(k):
            rows[j, i] ^= holds[i] & change


@helper
def _write_columns(
    rows: Words, information: Indices, rest: Indices, summed: tuple[Any, ...], columns: Indices
) -> None:
    a, b, c, d = summed
    size = 0
    for row in summed:
        if row < len(information):
            columns[size], size = information[row], size + 1
    for place in range(len(rest)):
        j = place >> 6
        limb = rows[j, a] ^ rows[j, b] ^ rows[j, c] ^ rows[j, d]
        if limb >> np.uint64(place & 63) & np.uint64(1):
            columns[size], size = rest[place], size + 1
