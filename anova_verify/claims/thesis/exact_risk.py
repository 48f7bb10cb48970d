"""The exact risk E|f(x) − f̂(x)| of the cell mean for f(x) = M·x0, in rational arithmetic.

The samples are uniform on [0, 1]^d, the cells are its q^d cubes, and the noise is ±z₀.
"""

from fractions import Fraction
from functools import cache
from math import comb, factorial

import numpy as np


def exact_risk(d: int, q: int, n: int, x: Fraction, lipschitz: int, noise: int) -> Fraction:
    """The risk at a point whose first coordinate is `x`.

    >>> exact_risk(1, 1, 1, Fraction(0), 1, 0)
    Fraction(1, 2)
    """
    k, slab, slope = q**d, min(int(x * q), q - 1), Fraction(lipschitz, q)
    chances = count_chances(k, n)
    risk = Fraction(0)
    for count in range(1, n + 1):
        risk += chances[count] * mean_error((1,), count, x * q - slab, slope, noise)
    if k > 1:
        # Given an empty cell, all n samples are uniform on the other cells.
        others = tuple(k // q - (j == slab) for j in range(q))
        risk += chances[0] * mean_error(others, n, x * q, slope, noise)
    return risk


def count_chances(k: int, n: int) -> list[Fraction]:
    """Entry l is the chance that l of n samples fall in one given cell out of k."""
    return [Fraction(comb(n, hits) * (k - 1) ** (n - hits), k**n) for hits in range(n + 1)]


@cache
def mean_error(
    weights: tuple[int, ...], n: int, x: Fraction, slope: Fraction, noise: int
) -> Fraction:
    """E|slope·x − the mean of n values slope·U ± noise|, if U has density ∝ weights[⌊U⌋].

    The density of U is a sum of steps at whole numbers. So, as for the Irwin-Hall law, the sum S
    of n has E(c − S)₊ = Σ a_j (c − j)₊^(n+1) / (n+1)!, where a is the n-fold convolution of the
    steps' heights. Then E|c − S| = 2 E(c − S)₊ − c + E S.
    """
    shifts = [(Fraction(comb(n, up), 2**n), noise * (2 * up - n)) for up in range(n + 1)]
    if not slope:
        return sum((chance * abs(shift) for chance, shift in shifts), Fraction(0)) / n
    heights = np.diff(np.array([0, *weights, 0], object))
    convolution = np.ones(1, object)
    for _ in range(n):
        convolution = np.convolve(convolution, heights)
    mean = n * Fraction(sum(w * (2 * j + 1) for j, w in enumerate(weights)), 2 * sum(weights))
    scale = factorial(n + 1) * sum(weights) ** n
    total = Fraction(0)
    for chance, shift in shifts:
        c = n * x - shift / slope
        top, bottom = c.as_integer_ratio()
        terms = (a * max(top - j * bottom, 0) ** (n + 1) for j, a in enumerate(convolution))
        total += chance * (2 * Fraction(sum(terms), scale * bottom ** (n + 1)) - c + mean)
    return total * slope / n
