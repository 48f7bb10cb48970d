"""Find the BCH bound of a cyclic code, which may be shortened or extended.

Column j stands for x^j. The code is then the multiples of one polynomial, and the bound comes from
the longest arithmetic progression among the exponents of that polynomial's roots.
"""

from dataclasses import dataclass

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.bch import field_tables
from anova_verify.checker.core.fields import Proof
from anova_verify.checker.theorems.bch import remainder
from anova_verify.model.bits import MAX_CELLS, monomial_mask
from anova_verify.runtime.run import tick
from anova_verify.search.null_weight.space import Space

MOST_DEGREE = 16
MOST_ROOTS = 2**12
# A random vector passes a test that the code fails with a chance of a half at most.
SAMPLES = 64


@dataclass(frozen=True)
class Roots:
    """β^e is a root for each e of `exponents`, where β^i is `powers[i]` in the field `modulus`."""

    modulus: int
    powers: Indices
    exponents: Indices


def may_be_cyclic(space: Space, word: list[int]) -> bool:
    """Whether a shift of this word passes the checks. That takes no elimination."""
    for moving in _layouts(space.length):
        inside = (moving[0] <= np.array(word)) & (word <= moving[-1])
        step = 1 if moving[-1] not in word else -1 if moving[0] not in word else 0
        if not len(space.matrix.failed((word + step * inside).tolist())):
            return True
    return False


def bch_proof(space: Space, least_redundancy: int = 2) -> Proof | None:
    """The best proof by the rule `bch`, if the columns are in a cyclic order."""
    if not space.small or space.length > 2**MOST_DEGREE or len(space.question.rows) > MOST_ROOTS:
        return None
    if not (space.dimension and least_redundancy <= space.redundancy <= MOST_ROOTS):
        return None
    proofs = [
        _proof(space, moving, roots)
        for moving in _layouts(space.length)
        if (len(moving) == space.length or space.divisor > 1) and _shifts_stay(space, moving)
        if (roots := _roots(_least_polynomial(space, moving), len(moving)))
    ]
    return max(proofs, key=lambda proof: proof["weight"], default=None)


def _layouts(length: int) -> list[Indices]:
    """The columns that a shift moves: all, or all but a parity column at either end."""
    columns = np.arange(length)
    return [moving for moving in (columns, columns[:-1], columns[1:]) if len(moving)]


def _shifts_stay(space: Space, moving: Indices) -> bool:
    """Whether x times a vector of the code is in it, whenever the product still fits."""
    code, random = space.code, np.random.default_rng(0)

    def sample() -> set[int]:
        return set(code.support(np.flatnonzero(random.integers(2, size=space.dimension))))

    first, last = int(moving[0]), int(moving[-1])
    for _ in range(SAMPLES):
        tick("looking for a cyclic structure")
        one, other = sample(), sample()
        fitting = next(vector for vector in (one, other, one ^ other) if last not in vector)
        shifted = sorted(j + 1 if first <= j < last else j for j in fitting)
        if code.support(np.flatnonzero(np.isin(code.information, shifted))) != shifted:
            return False
    return True


def _least_polynomial(space: Space, moving: Indices) -> Indices:
    """The exponents of the code's generator polynomial: its vector of least degree."""
    code = space.code_on(np.append(moving[::-1], np.setdiff1d(np.arange(space.length), moving)))
    support = np.intersect1d(code.support([code.information.argmin()]), moving)
    return np.asarray(support - moving[0], np.intp)


def _roots(polynomial: Indices, length: int) -> Roots | None:
    """The roots in the least field that has them all, as powers of an element of order ≥ length."""
    divisor = monomial_mask(polynomial.tolist())
    for degree in range(max(length.bit_length(), 2), MOST_DEGREE + 1):
        size = 2**degree - 1
        for order in (length, size):
            if size % order == 0 and remainder(1 << order | 1, divisor) == 0:
                elements, _ = field_tables(degree)
                powers, values = elements[:: size // order], np.zeros(order, np.intp)
                for exponent in polynomial:
                    values ^= powers[np.arange(order) * exponent % order]
                return Roots(
                    1 << degree | int(elements[degree]), powers, np.flatnonzero(values == 0)
                )
    return None


def _proof(space: Space, moving: Indices, roots: Roots) -> Proof:
    """The column outside `moving`, if any, is the parity of the others. Its locator is 0."""
    order, extended = len(roots.powers), len(moving) < space.length
    best = 0, 0, 1
    # The parity check is the sum for the power 0, so there the progression starts at 0.
    for start in [0] if extended else roots.exponents.tolist():
        steps = (roots.exponents - start) % order
        steps = np.append(1, steps[order // np.gcd(steps, order) >= len(moving)])
        count = 1
        while count < len(moving):
            longer = steps[np.isin((start + count * steps) % order, roots.exponents)]
            if not len(longer):
                break
            steps, count = longer, count + 1
        best = max(best, (count, start, int(steps[0])))
    count, start, step = best
    locators, multipliers = np.zeros(space.length, np.intp), np.ones(space.length, np.intp)
    locators[moving] = roots.powers[np.arange(len(moving)) * step % order]
    multipliers[moving] = roots.powers[np.arange(len(moving)) * start % order]
    most = MAX_CELLS // (space.length * roots.modulus.bit_length())
    return {
        "rule": "bch",
        "weight": 1 + min(count, most, space.length - 1),
        "modulus": roots.modulus,
        "locators": locators.tolist(),
        "multipliers": multipliers.tolist(),
    }
