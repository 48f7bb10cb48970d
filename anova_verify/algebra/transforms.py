"""The Möbius and Fourier transforms of a truth table, in which bit i of the index is `xi`."""

from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Words, as_vector, listed_terms, pack, unpack
from anova_verify.checker.replay.compiled import Kernel
from anova_verify.model.bits import MAX_CELLS, Bits, Monomial
from anova_verify.model.errors import InputError, within

# For each of the first six variables, the places in a word at which it is 0.
_WITHOUT = [sum(1 << place for place in range(64) if not place >> i & 1) for i in range(6)]


def as_truth_table(values: Any) -> tuple[Bits, int]:
    """A user's truth table, f(0) first, as bits, and its number of variables."""
    table = as_vector(values, None, "the truth table")
    within("entries in the truth table", len(table), MAX_CELLS)
    if len(table).bit_count() != 1:
        raise InputError(f"a truth table's length must be a power of two, not {len(table):,}")
    return table, len(table).bit_length() - 1


def mobius(values: Any) -> Bits:
    """Turn a truth table into the coefficients of its polynomial, or those into the table.

    >>> mobius([0, 1, 1, 1]).tolist()  # x0 or x1 = x0 + x1 + x0*x1
    [0, 1, 1, 1]
    """
    table, _ = as_truth_table(values)
    words = pack(table)
    mobius_packed(words)
    return unpack(words, len(table))


def mobius_packed(words: Words) -> None:
    """`mobius` in place on packed bits. A table shorter than a word leaves junk past its end."""
    for i, without in enumerate(_WITHOUT):
        words ^= (words & np.uint64(without)) << np.uint64(1 << i)
    for i in range(len(words).bit_length() - 1):
        halves = words.reshape(-1, 2, 1 << i)
        halves[:, 1] ^= halves[:, 0]


def fourier(values: Any) -> NDArray[np.int32]:
    """2^d times each Fourier coefficient, by mask. As in the thesis, 0 stands for −1 throughout.

    >>> fourier([0, 0, 0, 1]).tolist()  # x0 and x1 = (−1 + x0 + x1 + x0 x1) / 2
    [-2, 2, 2, 2]
    """
    table, d = as_truth_table(values)
    spectrum = _aligned(len(table), np.int32)
    # The blocks number a power of four, and sums over one fit in 16 bits.
    length = len(table)
    while length > 4096:
        length //= 4
    blocks = _aligned(2 * length, np.int16).reshape(2, -1)
    values = table.view()
    values.flags.writeable = False  # Or numba would compile for both kinds of array.
    _fourier.sized(2 * len(table) * (d + 2))(values, spectrum, blocks)
    return spectrum


@Kernel
def _fourier(table: Bits, spectrum: NDArray[np.int32], blocks: NDArray[np.int16]) -> None:
    """Its shape makes every inner loop long enough to vectorise.

    Within a block that fits the first cache, each stage combines neighbours and deals the results
    to the parts of a spare block; that rotates the index, so the last stage restores the order.
    Then each four finished runs are joined at once, while they are still in cache.
    """
    this, spare = blocks[0], blocks[1]
    length = len(this)
    for end in range(length, len(table) + 1, length):
        bits, block = table[end - length : end], spectrum[end - length : end]
        for i in range(length):
            this[i] = 1 if bits[i] else -1
        run = 1
        # numba widens sums to 64 bits. The casts keep the vectors narrow.
        while 4 * run <= length:
            quarter = length // 4
            second, third, fourth = spare[quarter:], spare[2 * quarter :], spare[3 * quarter :]
            for i in range(quarter):
                w, x, y, z = this[4 * i], this[4 * i + 1], this[4 * i + 2], this[4 * i + 3]
                w, x, y, z = np.int16(x + w), np.int16(x - w), np.int16(z + y), np.int16(z - y)
                spare[i], second[i], third[i], fourth[i] = y + w, z + x, y - w, z - x
            this, spare, run = spare, this, 4 * run
        if run < length:
            upper = block[run:]
            for i in range(run):
                block[i], upper[i] = this[2 * i + 1] + this[2 * i], this[2 * i + 1] - this[2 * i]
        else:
            for i in range(length):
                block[i] = this[i]
        run = length
        while end % (4 * run) == 0:
            a, b = spectrum[end - 4 * run :], spectrum[end - 3 * run :]
            c, d = spectrum[end - 2 * run :], spectrum[end - run :]
            for i in range(run):
                low_sum, low_step = np.int32(b[i] + a[i]), np.int32(b[i] - a[i])
                high_sum, high_step = np.int32(d[i] + c[i]), np.int32(d[i] - c[i])
                a[i], b[i] = high_sum + low_sum, high_step + low_step
                c[i], d[i] = high_sum - low_sum, high_step - low_step
            run *= 4


def _aligned(length: int, dtype: type[np.integer[Any]]) -> NDArray[Any]:
    """An empty array that starts on a cache line, so that no vector load straddles two."""
    room = np.empty(length + 64, dtype)
    return room[-room.ctypes.data % 64 // room.itemsize :][:length]


def fourier_terms(values: Any) -> dict[Monomial, Fraction]:
    """The nonzero Fourier coefficients, by degree and then in dictionary order."""
    spectrum = fourier(values)
    masks = np.flatnonzero(spectrum)
    monomials, order = listed_terms(masks.view(np.uint64)[:, None])
    fraction = cache(lambda value: Fraction(value, len(spectrum)))
    return dict(zip(monomials, map(fraction, spectrum[masks[order]].tolist()), strict=True))
