"""Stern's random search for light vectors, on a walk from one information set to the next."""

import numpy as np

from anova_verify.algebra.arrays import Indices, Words
from anova_verify.checker.replay.compiled import Kernel, popcount

# Sparse rows can all agree on the window. A round compares each sum with at most this many.
CHAIN = 8


@Kernel
def walk(
    rows: Words, information: Indices, rest: Indices, below: int, rounds: int, seed: int
) -> Indices:
    """Up to four rows whose vector is lighter than `below`, or nothing after so many rounds.

    `rows` is the packed parity of a `Code`, limb by limb, with a last row of zeros that stands for
    no row. The three arrays move on together, and the result refers to their final state.
    """
    limbs, k, r = len(rows), len(information), len(rest)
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
    found = np.empty(4, np.intp)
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
            for j in range(limbs):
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
                    if weight < below:
                        found[0], found[1], found[2], found[3] = a, b, c, d
                        return found
    return found[:0]
