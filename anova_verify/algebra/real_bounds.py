"""Query counts and error bounds for real functions: section 2.4 and chapter 3 of the thesis.

Counts are exact. A bound with roots or exponentials is found by interval arithmetic.
"""

import math
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, Self

from mpmath import iv

from anova_verify.model.bits import MAX_D
from anova_verify.model.errors import InputError, brief, integer


class Enclosure(float):
    """A real number rounded up, so safe as an upper bound. `lower` is the number rounded down."""

    lower: float

    @classmethod
    def of(cls, interval: Any) -> Self:
        """From an interval of mpmath. One more step outwards covers overflow and underflow."""
        lower, upper = float(interval.a), float(interval.b)
        enclosure = cls(upper if upper >= interval.b else math.nextafter(upper, math.inf))
        enclosure.lower = lower if lower <= interval.a else math.nextafter(lower, -math.inf)
        return enclosure


def magnitude(name: str, value: object) -> Any:
    """A finite number that is not negative, as an interval of mpmath. It may be one already."""
    if isinstance(value, iv.mpf) and value.a >= 0:
        return value
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= _exact(value) < math.inf:
        raise InputError(f"{name} must be a finite number, at least 0, not {brief(value)}")
    fraction = Fraction(_exact(value))
    return iv.mpf(fraction.numerator) / fraction.denominator


def _exact(value: Real) -> Fraction | float:
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return float(value)


def lattice_queries(d: int, order: int, resolution: int) -> int:
    """A(d, k, s): the points of the s-scaled lattice with at most k nonzero coordinates.

    >>> lattice_queries(50, 2, 8)
    78801
    """
    d, s = integer("d", d, 1, MAX_D), integer("resolution", resolution, 1)
    total = term = 1
    for i in range(min(integer("order", order), d)):
        term = term * s * (d - i) // (i + 1)
        total += term
    return total


def lattice_query_bounds(d: int, order: int, resolution: int) -> tuple[int, Fraction]:
    """Proposition 7: a lower and an upper bound on A(d, k, s). It needs s(d − k + 1) > k.

    >>> lattice_query_bounds(4, 1, 2)
    (8, Fraction(64, 7))
    """
    d, s = integer("d", d, 1, MAX_D), integer("resolution", resolution, 1)
    k = integer("order", order, 0, d)
    growth = s * (d - k + 1)
    if growth <= k:
        raise InputError(f"Proposition 7 needs s(d − k + 1) > k, and here {growth} ≤ {k}")
    last = s**k * math.comb(d, k)
    return last, Fraction(last * growth, growth - k)


def reconstruction_weights(d: int, order: int) -> list[int]:
    """Lemma 5: entry j is the weight of each value of f at which j coordinates are kept.

    >>> reconstruction_weights(50, 2)
    [1176, -48, 1]
    """
    d = integer("d", d, 1, MAX_D)
    k = integer("order", order, 0, d)
    # (−1)^i C(d − k − 1 + i, i) by its ratios, which also give C(−1, 0) = 1 at k = d.
    weights = [1]
    for i in range(1, k + 1):
        weights.append(-weights[-1] * (d - k - 1 + i) // i)
    return weights[::-1]


def nearest_point_bound(d: int, resolution: int, *, lipschitz: float = 1) -> Enclosure:
    """Lemma 6: M√d / 2s, the error of predicting at the nearest lattice point of [0, 1]^d.

    >>> nearest_point_bound(4, 8)
    0.125
    """
    d, s = integer("d", d, 1, MAX_D), integer("resolution", resolution, 1)
    return Enclosure.of(magnitude("lipschitz", lipschitz) * iv.sqrt(d) / (2 * s))


def partition_risk_bound(
    n: int, cells: int, *, cell_diameter: float, diameter: float, lipschitz: float, noise: float
) -> Enclosure:
    """(3.1): a bound on E|f(x) − f̂(x)| for the cell mean, at every x.

    The n samples are uniform on a region of this `diameter`, which is cut into `cells` of equal
    volume. The noise has mean 0, is independent of the samples and is at most `noise` in size.

    >>> bound = partition_risk_bound(1000, 10, cell_diameter=0.1, diameter=1, lipschitz=1, noise=1)
    >>> round(bound, 4)
    0.2941
    """
    size, k, near, far, z = _terms(n, cells, cell_diameter, diameter, lipschitz, noise)
    spread = z * iv.sqrt(2 * iv.pi)
    empty = (far + spread / iv.sqrt(size)) * _decay(size / k)
    return Enclosure.of(
        empty + near + spread * (_decay(size / (2 * k**2)) + iv.sqrt(k / (2 * size)))
    )


def sharp_risk_bound(
    n: int, cells: int, *, cell_diameter: float, diameter: float, lipschitz: float, noise: float
) -> Enclosure:
    """A smaller bound than (3.1), under its assumptions. docs/proofs.md has the proof.

    >>> round(sharp_risk_bound(1000, 10, cell_diameter=0.1, diameter=1, lipschitz=1, noise=1), 4)
    0.2414
    """
    size, k, near, far, z = _terms(n, cells, cell_diameter, diameter, lipschitz, noise)
    # −ln(1 − 1/k) lies between 1/k and 1/(k − 1), which is the tighter enclosure for large k.
    rate = -iv.log(1 - 1 / k) if cells < 2**26 else 1 / (k - iv.mpf([0, 1]))
    empty = _decay(size * rate)
    return Enclosure.of(
        (far + z / iv.sqrt(size)) * empty + near * (1 - empty) + z * iv.sqrt(2 * k / (size + 1))
    )


def _terms(
    n: int, cells: int, cell_diameter: float, diameter: float, lipschitz: float, noise: float
) -> tuple[Any, Any, Any, Any, Any]:
    """n, k, the most that f varies in a cell and in the region, and z₀, as intervals."""
    slope = magnitude("lipschitz", lipschitz)
    return (
        iv.mpf(integer("n", n, 1)),
        iv.mpf(integer("cells", cells, 1)),
        slope * magnitude("cell_diameter", cell_diameter),
        slope * magnitude("diameter", diameter),
        magnitude("noise", noise),
    )


def lattice_risk_bound(
    d: int, resolution: int, *, epsilon: float, lipschitz: float, noise: float
) -> Enclosure:
    """(3.5): (3.1) for the q^d cubic cells of [0, 1]^d and at least q^((2 + ε)d) samples.

    >>> round(lattice_risk_bound(1, 10, epsilon=1, lipschitz=1, noise=1), 4)
    0.2941
    """
    d, q = integer("d", d, 1, MAX_D), integer("resolution", resolution, 1)
    excess = magnitude("epsilon", epsilon)
    if not 0 < epsilon <= 100:
        raise InputError(f"epsilon must be above 0 and at most 100, not {brief(epsilon)}")
    k = iv.mpf(q) ** d
    far = magnitude("lipschitz", lipschitz) * iv.sqrt(d)
    spread = magnitude("noise", noise) * iv.sqrt(2 * iv.pi)
    empty = (far + spread * k ** (-(2 + excess) / 2)) * _decay(k ** (1 + excess))
    crowded = _decay(k**excess / 2) + k ** (-(1 + excess) / 2) / iv.sqrt(2)
    return Enclosure.of(empty + far / q + spread * crowded)


def _decay(rate: Any) -> Any:
    """e^−rate. Past the range of floats an enclosure does, and spares mpmath a huge exponent."""
    return iv.exp(-rate) if rate.a < 10**6 else iv.mpf([0, iv.exp(-(10**6)).b])
