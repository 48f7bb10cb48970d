"""Order a code's coordinates so that equivalent codes nearly always come out equal.

Colours are refined by the light words, and ties are broken at random with no backtracking. Where
that misses an equivalence, a classification only gets longer. A word is an integer.
"""

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.replay.compiled import Kernel, helper, popcount

Integers = NDArray[np.int64]
MASK = 2**31 - 1


@Kernel
def label(
    basis: Integers, lasts: Integers, length: int, marks: int, seed: int
) -> tuple[Integers, Integers]:
    """For the code of `basis` and each of `lasts`: an order, and its form in that order.

    The form is the code's reduced generators, and then the coordinates that are `marks`.
    """
    words = np.zeros(1 << len(basis), np.int64)
    for i in range(len(basis)):
        for j in range(1 << i):
            words[(1 << i) + j] = words[j] ^ basis[i]
    orders = np.zeros((len(lasts), length), np.int64)
    forms = np.zeros((len(lasts), len(basis) + 2), np.int64)
    light = np.zeros(2 * len(words), np.int64)
    for code in range(len(lasts)):
        count = _light_words(words, lasts[code], length, light)
        _order(light[:count], marks, _mixed(seed + code), orders[code])
        for i in range(len(basis) + 2):
            word = basis[i] if i < len(basis) else lasts[code] if i == len(basis) else marks
            for place in range(length):
                forms[code, i] |= (word >> orders[code, place] & 1) << place
        _reduce(forms[code, :-1])
    return orders, forms


@helper
def _light_words(words: Integers, last: int, length: int, light: Integers) -> int:
    """List the words up to the least weight that gives more of them than coordinates."""
    counts = np.zeros(length + 1, np.int64)
    for word in words:
        counts[popcount(word)] += 1
        counts[popcount(word ^ last)] += 1
    heaviest, count = 0, 0
    while heaviest < length and count <= length:
        heaviest += 1
        count += counts[heaviest]
    count = 0
    for word in words:
        for either in (word, word ^ last):
            if popcount(either) <= heaviest:
                light[count] = either
                count += 1
    return count


@helper
def _order(light: Integers, marks: int, random: int, order: Integers) -> None:
    length = len(order)
    colours, sums = np.ones(length, np.int64), np.zeros(length, np.int64)
    for i in range(length):
        colours[i] += marks >> i & 1
    ties = length * length
    while ties:
        _refine(light, colours, sums)
        before, ties, chosen = ties, 0, -1
        random = _mixed(random + 1)
        for turn in range(length):
            i = (turn + random) % length
            equal, below = 0, 0
            for j in range(length):
                equal += colours[j] == colours[i]
                below += colours[j] < colours[i]
            order[below] = i
            ties += equal - 1
            if equal > 1 and (chosen < 0 or colours[i] < colours[chosen]):
                chosen = i
        if ties >= before:
            colours[chosen] += 1


@helper
def _refine(light: Integers, colours: Integers, sums: Integers) -> None:
    """Mix into each coordinate's colour those of the light words that hold it."""
    sums[:] = 0
    for word in light:
        total, rest = 0, word
        while rest:
            total += colours[popcount(rest ^ rest - 1) - 1]
            rest &= rest - 1
        total, rest = _mixed(total), word
        while rest:
            sums[popcount(rest ^ rest - 1) - 1] += total
            rest &= rest - 1
    for i in range(len(colours)):
        colours[i] = _mixed(3 * colours[i] + sums[i])


@helper
def _mixed(value: int) -> int:
    value = (value + 1 & MASK) * 1_597_334_677 & MASK
    value = (value ^ value >> 15) * 1_181_783_497 & MASK
    return value ^ value >> 14


@helper
def _reduce(rows: Integers) -> None:
    """Bring independent rows into reduced echelon form."""
    for i in range(len(rows)):
        for j in range(i + 1, len(rows)):
            if rows[j] > rows[i]:
                rows[i], rows[j] = rows[j], rows[i]
        for j in range(len(rows)):
            if j != i:
                rows[j] = min(rows[j], rows[j] ^ rows[i])
