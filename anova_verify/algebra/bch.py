"""Binary BCH codes: few parities of a sparse vector, from which its support can be read."""

from functools import cache, cached_property

import numpy as np

from anova_verify.algebra.arrays import Indices, pack_masks, unpack
from anova_verify.model.bits import Bits, monomial_mask


class Bch:
    """Parity checks that tell apart the vectors of this `length` with at most `weight` ones.

    A vector is read as a polynomial, and its syndrome is the remainder by the polynomial with
    the roots α, α², … α^(2 weight) and their conjugates, where α generates GF(2^m).

    >>> code = Bch(15, 2)
    >>> code.redundancy, code.locate(code.columns[3] ^ code.columns[11]).tolist()
    (8, [3, 11])
    """

    def __init__(self, length: int, weight: int) -> None:
        self.length, self.weight = length, weight
        self._m = length.bit_length()
        self._period = (1 << self._m) - 1
        odd = np.arange(1, 2 * min(weight, length), 2)
        self._roots = sorted(set(((odd[:, None] << np.arange(self._m)) % self._period).flat))
        self.redundancy = len(self._roots)

    @cached_property
    def columns(self) -> Bits:
        """Row i is the syndrome of the vector with a single one, at place i."""
        powers, _ = field_tables(self._m)
        product = np.ones(1, np.intp)
        for root in self._roots:
            product = np.append(0, product) ^ np.append(self._times(product, powers[root]), 0)
        modulus = monomial_mask(np.flatnonzero(product).tolist())
        return unpack(
            pack_masks(_remainders(modulus, self.length), self.redundancy), self.redundancy
        )

    def locate(self, syndrome: Bits) -> Indices:
        """The support of the light vector with this syndrome. If there is none, any few places."""
        powers, logs = field_tables(self._m)
        ones = np.flatnonzero(syndrome)
        sums = np.array(
            [
                np.bitwise_xor.reduce(powers[ones * exponent % self._period])
                for exponent in range(1, 2 * self.weight + 1)
            ]
        )
        # Berlekamp and Massey: the shortest recurrence of the power sums has the roots α^(−place).
        locator = np.zeros(len(sums) + 1, np.intp)
        locator[0], size = 1, 0
        correction = locator
        for step in range(len(sums)):
            correction = np.append(0, correction[:-1])
            miss = np.bitwise_xor.reduce(self._times(locator[: step + 1], sums[step::-1]))
            updated = locator ^ self._times(correction, miss)
            if miss and 2 * size <= step:
                correction = self._times(locator, powers[-logs[miss] % self._period])
                size = step + 1 - size
            locator = updated
        places = np.arange(self.length)
        values = np.zeros(self.length, np.intp)
        for degree in range(size + 1):
            values ^= self._times(powers[-places * degree % self._period], locator[degree])
        return np.flatnonzero(values == 0)

    def _times(self, left: Indices, right: Indices) -> Indices:
        powers, logs = field_tables(self._m)
        return np.where(left * right, powers[(logs[left] + logs[right]) % self._period], 0)


def _remainders(modulus: int, count: int) -> list[int]:
    """The first powers of x, modulo a polynomial over GF(2)."""
    remainders = [1]
    while len(remainders) < count:
        shifted = remainders[-1] << 1
        remainders.append(min(shifted, shifted ^ modulus))
    return remainders


@cache
def field_tables(m: int) -> tuple[Indices, Indices]:
    """The powers of a generator of GF(2^m), and the logarithms of the nonzero elements."""
    period = (1 << m) - 1
    cycles = (_remainders(modulus, period) for modulus in range(period + 2, 2 << m, 2))
    powers = np.array(next(cycle for cycle in cycles if len(set(cycle)) == period))
    return powers, np.append(0, np.argsort(powers))
