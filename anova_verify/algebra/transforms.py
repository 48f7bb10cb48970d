"""The Möbius and Fourier transforms of a truth table, in which bit i of the index is `xi`.

Both kernels have one shape, chosen so that every inner loop is long enough to vectorise. Within a
block that fits the first cache, each stage combines neighbours and deals the results to the
parts of a spare block; that rotates the index, so the last stage restores the order. Then each
four finished runs are joined at once, while they are still in cache.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Words, as_vector, pack, unpack
from anova_verify.checker.replay.compiled import Kernel
from anova_verify.model.bits import MAX_CELLS, Bits, Monomial, mask_monomial
from anova_verify.model.errors import InputError, within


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
    blocks = _aligned(2 * _block_length(len(words), 1024), np.uint64).reshape(2, -1)
    _mobius.sized(len(words) * (12 + 2 * len(words).bit_length()))(words, blocks)


@Kernel
def _mobius(words: Words, blocks: Words) -> None:
    this, spare = blocks[0], blocks[1]
    length = len(this)
    for end in range(length, len(words) + 1, length):
        block = words[end - length : end]
        for i in range(length):
            word = block[i]
            word ^= (word & np.uint64(0x5555555555555555)) << np.uint64(1)
            word ^= (word & np.uint64(0x3333333333333333)) << np.uint64(2)
            word ^= (word & np.uint64(0x0F0F0F0F0F0F0F0F)) << np.uint64(4)
            word ^= (word & np.uint64(0x00FF00FF00FF00FF)) << np.uint64(8)
            word ^= (word & np.uint64(0x0000FFFF0000FFFF)) << np.uint64(16)
            this[i] = word ^ (word << np.uint64(32))
        run = 1
        while run < length:
            upper = spare[length // 2 :]
            for i in range(length // 2):
                low, high = this[2 * i], this[2 * i + 1]
                spare[i], upper[i] = low, low ^ high
            this, spare, run = spare, this, 2 * run
        for i in range(length):
            block[i] = this[i]
        while end % (4 * run) == 0:
            a, b = words[end - 4 * run :], words[end - 3 * run :]
            c, d = words[end - 2 * run :], words[end - run :]
            for i in range(run):
                low, high = a[i] ^ b[i], c[i] ^ d[i]
                b[i], c[i], d[i] = low, a[i] ^ c[i], low ^ high
            run *= 4


def fourier(values: Any) -> NDArray[np.int32]:
    """2^d times each Fourier coefficient, by mask. As in the thesis, 0 stands for −1 throughout.

    >>> fourier([0, 0, 0, 1]).tolist()  # x0 and x1 = (−1 + x0 + x1 + x0 x1) / 2
    [-2, 2, 2, 2]
    """
    table, d = as_truth_table(values)
    spectrum = _aligned(len(table), np.int32)
    # Sums over one block fit in 16 bits.
    blocks = _aligned(2 * _block_length(len(table), 4096), np.int16).reshape(2, -1)
    values = table.view()
    values.flags.writeable = False  # Or numba would compile for both kinds of array.
    _fourier.sized(2 * len(table) * (d + 2))(values, spectrum, blocks)
    return spectrum


@Kernel
def _fourier(table: Bits, spectrum: NDArray[np.int32], blocks: NDArray[np.int16]) -> None:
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


def _block_length(length: int, most: int) -> int:
    """The largest length of at most `most` that leaves a power of four blocks."""
    while length > most:
        length //= 4
    return length


def fourier_terms(values: Any) -> dict[Monomial, Fraction]:
    """The nonzero Fourier coefficients, by degree and then in dictionary order."""
    spectrum = fourier(values)
    masks = np.flatnonzero(spectrum)
    terms = zip(map(mask_monomial, masks.tolist()), spectrum[masks].tolist(), strict=True)
    ordered = sorted(terms, key=lambda term: (len(term[0]), term[0]))
    return {variables: Fraction(value, len(spectrum)) for variables, value in ordered}
