"""Parity-check matrices from their definitions, and the least weight by brute force."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from anova_verify.algebra.gf2 import null_space
from anova_verify.model.bits import Bits

PRIMITIVE = {4: 0b10011, 5: 0b100101, 6: 0b1000011, 7: 0b10000011, 8: 0b100011101}
# The bivariate bicycle codes of Bravyi et al. (Nature 627, 2024): the orders of x and y, and the
# exponents in A and in B.
BICYCLES = {
    "[[72,12,6]]": (6, 6, [(3, 0), (0, 1), (0, 2)], [(0, 3), (1, 0), (2, 0)]),
    "[[90,8,10]]": (15, 3, [(9, 0), (0, 1), (0, 2)], [(0, 0), (2, 0), (7, 0)]),
    "[[108,8,10]]": (9, 6, [(3, 0), (0, 1), (0, 2)], [(0, 3), (1, 0), (2, 0)]),
    "[[144,12,12]]": (12, 6, [(3, 0), (0, 1), (0, 2)], [(0, 3), (1, 0), (2, 0)]),
    "[[288,12,18]]": (12, 12, [(3, 0), (0, 2), (0, 7)], [(0, 3), (1, 0), (2, 0)]),
    "[[360,12,24]]": (30, 6, [(9, 0), (0, 1), (0, 2)], [(0, 3), (25, 0), (26, 0)]),
}


def bch(m: int, errors: int) -> Bits:
    """The narrow-sense BCH code of length 2^m - 1 and designed distance 2 errors + 1."""
    powers = [1]
    while len(powers) < 2**m - 1:
        doubled = powers[-1] << 1
        powers.append(doubled ^ PRIMITIVE[m] if doubled >> m else doubled)
    exponents = np.outer(np.arange(1, 2 * errors, 2), np.arange(len(powers))) % len(powers)
    bits = np.array(powers)[exponents][:, None] >> np.arange(m)[:, None] & 1
    return np.array(bits.reshape(-1, len(powers)), np.uint8)


def reed_muller(order: int, m: int) -> Bits:
    """RM(order, m): its checks are the monomials of degree below m - order."""
    points = np.arange(2**m) >> np.arange(m)[:, None] & 1
    monomials = [list(c) for size in range(m - order) for c in combinations(range(m), size)]
    return np.array([points[monomial].all(axis=0) for monomial in monomials], np.uint8)


def quadratic_residue(p: int) -> Bits:
    """The extended code of length p + 1, for a prime p = 7 mod 8. It is its own dual."""
    row = np.isin(np.arange(p), np.arange(1, p) ** 2 % p)
    rows = [[*np.roll(row, shift), 1] for shift in range(p)]
    return np.array(rows, np.uint8)


def tanner() -> Bits:
    """Tanner's [155, 64, 20] code: 3 x 5 circulants of size 31, shifted by 5^i 2^j."""
    unit = np.eye(31, dtype=np.uint8)
    return np.block([[np.roll(unit, 5**i * 2**j, axis=1) for j in range(5)] for i in range(3)])


def dense(length: int, dimension: int, random: np.random.Generator) -> Bits:
    return random.integers(2, size=(length - dimension, length), dtype=np.uint8)


def ldpc(length: int, random: np.random.Generator) -> Bits:
    """Three checks a column and at most six columns a check. No two checks share two columns."""
    matrix = np.zeros((length // 2, length), np.uint8)
    for column in matrix.T:
        near = np.zeros(len(matrix), bool)
        for _ in range(3):
            loads = matrix.sum(axis=1) + random.random(len(matrix))
            column[check := np.argmin(loads + length * near)] = 1
            near |= matrix[:, matrix[check] == 1].any(axis=1)
    return matrix


def crc32(data_bits: int) -> Bits:
    """Column j is the remainder of x^j by the polynomial of IEEE 802.3."""
    remainders = [1]
    while len(remainders) < data_bits + 32:
        remainders.append(min(doubled := remainders[-1] << 1, doubled ^ 0x104C11DB7))
    return np.array(np.array(remainders) >> np.arange(32)[:, None] & 1, np.uint8)


def bicycle(name: str) -> tuple[Bits, Bits]:
    return _two_blocks(*BICYCLES[name])


def toric(distance: int) -> tuple[Bits, Bits]:
    return _two_blocks(distance, distance, [(0, 0), (1, 0)], [(0, 0), (0, 1)])


def planar(distance: int) -> tuple[Bits, Bits]:
    """The unrotated surface code: the hypergraph product of two repetition codes."""
    long, short = np.eye(distance, dtype=np.uint8), np.eye(distance - 1, dtype=np.uint8)
    chain = long[:-1] + long[1:]
    hx = np.hstack([np.kron(chain, long), np.kron(short, chain.T)])
    return hx, np.hstack([np.kron(long, chain), np.kron(chain.T, short)])


def _two_blocks(x: int, y: int, *polynomials: list[tuple[int, int]]) -> tuple[Bits, Bits]:
    """HX = [A | B] and HZ = [B^T | A^T], for polynomials in the shifts of orders x and y."""
    units = np.eye(x, dtype=np.uint8), np.eye(y, dtype=np.uint8)
    a, b = (
        sum(np.kron(np.roll(units[0], i, 1), np.roll(units[1], j, 1)) for i, j in terms)
        for terms in polynomials
    )
    return np.hstack([a, b]), np.hstack([b.T, a.T])


def dense_css(length: int, logicals: int, random: np.random.Generator) -> tuple[Bits, Bits]:
    hx = dense(length, (length + logicals) // 2, random)
    basis = null_space(hx)
    return hx, dense(len(basis), logicals, random) @ basis % 2


def surface_circuit(distance: int, basis: str = "z") -> Any:
    """Stim's rotated memory experiment, with as many rounds and all four kinds of noise."""
    import stim

    return stim.Circuit.generated(
        f"surface_code:rotated_memory_{basis}",
        distance=distance,
        rounds=distance,
        after_clifford_depolarization=0.001,
        before_round_data_depolarization=0.001,
        before_measure_flip_probability=0.001,
        after_reset_flip_probability=0.001,
    )


def small_cases(count: int, seed: int) -> Iterator[tuple[Bits, bool]]:
    """Dense, sparse, even and quasi-cyclic matrices of any rank, each with `generator`."""
    random = np.random.default_rng(seed)
    for case in range(count):
        generator = case % 3 == 0
        length = int(random.integers(1, 80 if generator else 19))
        rows = int(random.integers(1, 13 if generator else length + 2))
        matrix = random.random((rows, length)) < random.choice([0.15, 0.3, 0.5, 0.5])
        if case % 5 == 0:
            matrix[0] = True
        elif case % 5 == 1 and length >= 6:
            blocks = matrix[0, : length // 2 * 2].reshape(2, -1)
            matrix = np.array([np.roll(blocks, i, axis=1).ravel() for i in range(length // 2)][:12])
        yield matrix.astype(np.uint8), generator


def brute_force(matrix: Bits, generator: bool) -> int | None:
    """The least weight, from every sum of rows or every set of columns."""
    if generator:
        words = np.zeros((1, matrix.shape[1]), np.uint8)
        for row in matrix:
            words = np.vstack([words, words ^ row])
        weights = words.sum(axis=1)
    else:
        syndromes = np.zeros(1, np.int64)
        for column in (1 << np.arange(len(matrix))) @ matrix:
            syndromes = np.append(syndromes, syndromes ^ column)
        weights = np.bitwise_count(np.flatnonzero(syndromes == 0))
    return int(weights[weights > 0].min()) if weights.any() else None
