"""Theorem 2: ask the points with at most `degree` ones.

By Lemma 1, the coefficient of a term is the sum of the values at its subsets.
"""

from itertools import accumulate, pairwise
from math import comb

import numpy as np

from anova_verify.algebra.arrays import Words, extensions, subsets
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.bits import Bits


def points(d: int, degree: int) -> Words:
    return np.concatenate(subsets(d, degree))


def decode(d: int, degree: int, answers: Bits, asked: Words | None = None) -> Polynomial:
    """The one polynomial of at most this degree with these answers at `points`.

    A caller that has those points passes them as `asked`.
    """
    coefficients = np.concatenate(ball_mobius(d, degree, answers))
    masks = points(d, degree) if asked is None else asked
    return Polynomial.from_masks(d, masks.compress(coefficients, axis=0))


def ball_mobius(d: int, k: int, values: Bits) -> list[Bits]:
    """The Möbius transform on the sets of at most k variables: an array for each size.

    After stage t, a set holds the sum over every way to drop some of its first t variables. So
    stage t adds to each set what the set without its t-th variable held before.
    """
    k = min(k, d)
    ends = accumulate((comb(d, size) for size in range(k + 1)), initial=0)
    sums = [values[start:end] for start, end in pairwise(ends)]
    levels = list(extensions(d, k))
    for stage in range(1, k + 1):
        before = sums.copy()
        without = levels[stage - 1][0]
        for size in range(stage, k + 1):
            if size > stage:
                rest, last = levels[size - 1]
                starts = np.array([comb(variable, size - 1) for variable in range(d)])
                without = without.take(rest) + starts.take(last)
            sums[size] = before[size] ^ before[size - 1].take(without)
    return sums
