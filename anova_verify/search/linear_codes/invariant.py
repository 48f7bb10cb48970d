"""Even codes that a permutation of the coordinates keeps: cyclic and quasi-cyclic ones.

Such a code is built up from nothing. Each step adds a vector that an irreducible factor of
x^order - 1 takes into the code so far, together with its shifts. A word is an integer.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from anova_verify.algebra.gf2 import null_space
from anova_verify.checker.replay.compiled import Kernel, helper, popcount
from anova_verify.checker.theorems.bch import remainder
from anova_verify.model.bits import Bits, ball_size
from anova_verify.model.errors import within
from anova_verify.model.no_code import NoCode
from anova_verify.runtime.run import tick
from anova_verify.search.linear_codes.labelling import Integers
from anova_verify.search.work import Work

MAX_LENGTH, MAX_SUMS = 62, 2**24
# A longer code with as many checks does as well, once it is shortened.
MOST_SHORTENED = 3
MOST_SHORT_CYCLES = 3
# The steps that one permutation gets at a time, the work of each, and the vectors tried at a step.
STEPS, STEP_WORK, TRIES = 2**21, 1, 16
DRAWS = 2**14


class InvariantCodes:
    """Tries one random permutation after another. It goes on where its last turn ended."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)

    def find(self, question: NoCode, work: Work) -> Bits:
        """The checks of a code with the question's even parameters, or of a longer one."""
        length, dimension, distance = question.even
        within("coordinates of a quasi-cyclic code", length, MAX_LENGTH)
        within("sums to try in one", ball_size(dimension - 1, distance - 2), MAX_SUMS)
        sums = np.empty((ball_size(dimension + MOST_SHORTENED, distance - 2), 2), np.int64)
        while True:
            tick(f"trying quasi-cyclic codes with {length - dimension - 1} checks")
            work.spend(STEPS * STEP_WORK)
            more = min(self._random.geometric(0.6) - 1, MOST_SHORTENED, MAX_LENGTH - length)
            order, shift = self._permutation(length + more)
            factors = np.array(irreducible_factors(order))
            basis = np.zeros(dimension + more, np.int64)
            draws = self._random.integers(2**62, size=DRAWS)
            if _build.compiled(basis, shift, factors, distance, sums, draws):
                return null_space((basis[:, None] >> np.arange(len(shift)) & 1).astype(np.uint8))

    def _permutation(self, length: int) -> tuple[int, Integers]:
        """An order, and where each coordinate goes: long cycles, and a few that divide them."""
        while True:
            order = int(self._random.integers(3, length + 1))
            cycles = [order] * (length // order)
            while rest := length - sum(cycles):
                cycles.append(self._random.choice([n for n in range(1, rest + 1) if not order % n]))
            if len(cycles) <= length // order + MOST_SHORT_CYCLES:
                parts = np.split(np.arange(length), np.cumsum(cycles)[:-1])
                return order, np.concatenate([np.roll(part, 1) for part in parts])


@cache
def irreducible_factors(order: int) -> list[int]:
    """Those of x^order - 1 over GF(2), each once, by Berlekamp's method. Bit i is that of x^i.

    >>> [bin(factor) for factor in irreducible_factors(14)]
    ['0b11', '0b1011', '0b1101']
    """
    odd = order // (order & -order)
    factors = {1 << odd | 1}
    for start in range(odd):
        coset = sum({1 << (start << i) % odd for i in range(odd)})
        factors = {_gcd(factor, coset ^ bit) for factor in factors for bit in (0, 1)} - {1}
    return sorted(factors)


def _gcd(first: int, second: int) -> int:
    while second:
        first, second = second, remainder(first, second)
    return first


def quadratic_residue_checks(length: int, most: int) -> Iterator[Bits]:
    """The checks of each quadratic-residue code, at least so long, with at most `most` checks."""
    for prime in range(max(length, 7), 2 * most + 2):
        if prime % 8 in (1, 7) and all(prime % n for n in range(2, prime)):
            residues = np.isin(np.arange(prime), np.arange(1, prime) ** 2 % prime)
            row = (residues ^ np.roll(residues, 1)).astype(np.uint8)
            yield np.array([np.roll(row, i) for i in range(prime // 2)])


@Kernel
def _build(
    basis: Integers,
    shift: Integers,
    factors: Integers,
    distance: int,
    sums: Integers,
    draws: Integers,
) -> bool:
    """Fill `basis` with an even code of this distance. Each dead end undoes some random steps."""
    length = len(shift)
    images = np.zeros((len(factors), length), np.int64)  # Of each unit vector, under each factor.
    for f in range(len(factors)):
        for i in range(length):
            word, rest = 1 << i, factors[f]
            while rest:
                images[f, i] ^= word * (rest & 1)
                word, rest = _shifted(word, shift), rest >> 1
    # For each step so far: the code before it, in reduced echelon form, and its dimension.
    codes, sizes = np.zeros((len(basis) + 1, len(basis)), np.int64), np.zeros(length, np.int64)
    kernel, depth, steps, failures, drawn = np.zeros(length, np.int64), 0, 0, 0, 0
    while steps < STEPS and drawn + TRIES + 1 < len(draws):
        draw, drawn = draws[drawn], drawn + 1
        code = codes[depth, : sizes[depth]]
        count = _kernel(images[draw % len(factors)], code, kernel)
        steps += length * length
        failures += 1
        for _ in range(min(TRIES, (2 << min(count, TRIES)) - 2)):
            word, drawn = 0, drawn + 1
            for i in range(count):
                word ^= kernel[i] * (draws[drawn] >> i & 1)
            codes[depth + 1] = codes[depth]
            size, cost = _add_shifts(codes[depth + 1], sizes[depth], word, shift, distance, sums)
            steps += cost + 4 * length
            if size == len(basis):
                basis[:] = codes[depth + 1]
                return True
            if size > sizes[depth]:
                depth, failures = depth + 1, 0
                sizes[depth] = size
                break
        if failures > 2 * len(factors):
            depth, failures = (draw >> 32) % max(depth, 1), 0
    return False


@helper
def _kernel(images: Integers, code: Integers, kernel: Integers) -> int:
    """List a basis of the vectors whose images lie in the code, less the code. Returns its size."""
    rows, sources = np.zeros(len(images), np.int64), np.zeros(len(images), np.int64)
    rank = count = 0
    for i in range(len(images)):
        if _reduced(1 << i, code) != 1 << i:
            continue
        row, source = _reduced(images[i], code), 1 << i
        for j in range(rank):
            if row ^ rows[j] < row:
                row, source = row ^ rows[j], source ^ sources[j]
        if row:
            rows[rank], sources[rank] = row, source
            rank += 1
        else:
            kernel[count] = source
            count += 1
    return count


@helper
def _add_shifts(
    code: Integers, size: int, word: int, shift: Integers, distance: int, sums: Integers
) -> tuple[int, int]:
    """Add a word and its shifts. Returns the new dimension, or 0 at a light word, and the steps."""
    steps = 0
    while size < len(code):
        new = _reduced(word, code[:size])
        if not new:
            break
        if popcount(new) % 2 or popcount(new) < distance:
            return 0, steps
        # A light word of the coset is `new` plus few rows. With each sum goes its next row.
        sums[0, 0], sums[0, 1] = new, 0
        start, end, count = 0, 1, 1
        for _ in range(distance - 2):
            for j in range(start, end):
                for i in range(sums[j, 1], size):
                    sums[count, 0], sums[count, 1] = sums[j, 0] ^ code[i], i + 1
                    if popcount(sums[count, 0]) < distance:
                        return 0, steps + count
                    count += 1
            start, end = end, count
        for i in range(size):
            code[i] = min(code[i], code[i] ^ new)
        code[size] = new
        size, word, steps = size + 1, _shifted(word, shift), steps + count
    return size, steps


@helper
def _reduced(word: int, code: Integers) -> int:
    for row in code:
        word = min(word, word ^ row)
    return word


@helper
def _shifted(word: int, shift: Integers) -> int:
    moved = 0
    for i in range(len(shift)):
        moved |= (word >> i & 1) << shift[i]
    return moved
