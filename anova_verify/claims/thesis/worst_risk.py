"""The worst risk E|f(x) − f̂(x)| of the cell mean, over every Lipschitz f, noise and point x.

The samples are uniform on [0, 1]^d, and the cells are its q^d cubes.
"""

from fractions import Fraction
from functools import cache
from math import comb
from typing import Any

import numpy as np
from mpmath import iv

from anova_verify.claims.thesis.intervals import interval

# The mean length of a point is enclosed on subcubes of side 1 / SLICES.
SLICES = 16


def worst_risk(d: int, q: int, n: int, lipschitz: int, noise: int) -> Any:
    """An interval around it, which is narrow if `lipschitz` or `noise` is 0.

    Without noise the error is at most M times the mean distance from x to the samples that f̂
    uses. That is convex in x within a cell, and largest at x = 0, where f = M|x| attains it.
    Without f, the noise ±z₀ is the worst. With both, the risk lies between the larger of the two
    and their sum.
    """
    k, length = q**d, mean_length(d)
    empty = Fraction(k - 1, k) ** n
    # Given an empty cell, all n samples are uniform on the other cells.
    outside = (k - Fraction(1, q)) / (k - 1) if k > 1 else 0
    bias = lipschitz * length * interval((1 - empty) / q + empty * outside)
    spread = noise * interval(noise_in_cell(k, n) + empty * mean_noise(n))
    return iv.mpf([max(bias.a, spread.a), (bias + spread).b])


@cache
def mean_length(d: int) -> Any:
    """An interval around the mean length of a point of [0, 1]^d.

    On each subcube it lies between the length of the centre and the root of the mean square.
    """
    # In units of half a slice, entry t counts the centres whose squared length is t.
    axis = np.bincount(np.arange(1, 2 * SLICES, 2) ** 2)
    counts = np.ones(1, np.int64)
    for _ in range(d):
        counts = np.convolve(counts, axis)
    spread = iv.mpf([0, d]) / 3
    total = sum(int(counts[t]) * iv.sqrt(t + spread) for t in np.flatnonzero(counts).tolist())
    return total / (2 * SLICES ** (d + 1))


@cache
def mean_noise(count: int) -> Fraction:
    """The mean size of the average of `count` signs.

    >>> print(*map(mean_noise, (1, 2, 3, 4)))
    1 1/2 1/2 3/8
    """
    half = count // 2
    return Fraction(comb(2 * half, half), 4**half)


def count_ways(k: int, n: int) -> list[int]:
    """Entry l counts the ways, out of k^n, for l of n samples to fall in one given cell of k."""
    ways = [1]
    for hits in range(n, 0, -1):
        ways.append(ways[-1] * hits * (k - 1) // (n - hits + 1))
    return ways[::-1]


@cache
def noise_in_cell(k: int, n: int) -> Fraction:
    """E[|mean of the signs in the cell|; the cell is not empty]."""
    ways = count_ways(k, n)
    total = sum(ways[count] * mean_noise(count) for count in range(1, n + 1))
    return Fraction(total, k**n)
