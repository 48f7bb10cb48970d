"""Stern's random search for light vectors, on a walk from one information set to the next."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from anova_verify.algebra.arrays import Indices, Words, pack, unpack
from anova_verify.checker.replay.compiled import Kernel, helper, popcount
from anova_verify.checker.replay.systematic import Code

# Sparse rows can all agree on the window. A round compares each sum with at most this many.
CHAIN = 8
MOST_PAIRS = 2**17
FEW = 2**12


def random_words(count: int, seed: int = 0) -> Words:
    return _few_words(seed)[:count].copy() if count <= FEW else _drawn(count, seed)


@cache
def _few_words(seed: int) -> Words:
    """Seeding a generator takes longer than a small code's sums do."""
    return _drawn(FEW, seed)


def _drawn(count: int, seed: int) -> Words:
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
        return (2 + min(k, r) // 5) * (50 + k * (r // 64 + 3) // 3) + 2 * k * min(k, 500)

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
        if not (len(end.information) and len(end.rest)):
            return end, next(iter(end.short_sums(below, 1)), [])
        found = walk.compiled(end.rows, end.information, end.rest, below, rounds, seed)
        return end, sorted(found.tolist())


@Kernel
def walk(
    rows: Words, information: Indices, rest: Indices, below: int, rounds: int, seed: int
) -> Indices:
    """The columns of the lightest word met in so many rounds, if it is lighter than `below`.

    The three arrays of a `Walker` move on together.
    """
    limbs, k, r = len(rows) - 1, len(information), len(rest)
    np.random.seed(seed)
    one, half = np.uint64(1), k // 2
    paired = k <= 500
    size = (half + 1) * (half + 2) // 2 + 1 if paired else k
    bits = 0
    while 2 << bits <= size and bits < min(r // 3, 20):
        bits += 1
    heads = np.empty(1 << bits, np.int32)
    stored = np.empty((size, 3), np.int32)
    holds = np.empty(k, np.uint64)
    found, weight_found = np.empty(r + 4, np.intp), 0
    for _ in range(rounds):
        for _ in range(2 + min(k, r) // 5):
            row, column = np.random.randint(k), np.random.randint(r)
            limb, shift = column >> 6, np.uint64(column & 63)
            for _ in range(k):
                if rows[limb, row] >> shift & one:
                    break
                row = row + 1 if row + 1 < k else 0
            else:
                continue
            information[row], rest[column] = rest[column], information[row]
            for i in range(k):
                holds[i] = np.uint64(0) - (rows[limb, i] >> shift & one)
            holds[row] = 0
            for j in range(limbs + 1):
                change = rows[j, row] ^ (np.uint64(j == limb) << shift)
                for i in range(k):
                    rows[j, i] ^= holds[i] & change
        shift = np.uint64(np.random.randint(min(r, 64) - bits + 1))
        mask = np.uint64((1 << bits) - 1)
        heads[:] = -1
        heads[0], stored[0, 0], stored[0, 1], stored[0, 2] = 0, k, k, -1
        count = 1
        for a in range(k):
            first = 0 if a < half else half
            for other in range(first if paired else a, a + 1):
                b = k if other == a else other
                word = rows[0, a] ^ rows[0, b]
                key = word >> shift & mask
                place = heads[key]
                if a < half:
                    stored[count, 0], stored[count, 1], stored[count, 2] = a, b, place
                    heads[key] = count
                    count += 1
                    continue
                for _ in range(CHAIN):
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
                        below = weight_found = weight
                        _write_columns(
                            rows, information, rest, (a, b, np.intp(c), np.intp(d)), found
                        )
    return found[:weight_found]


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
