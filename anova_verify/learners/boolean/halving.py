"""Learn few terms of low degree one by one: find a point where the guess is wrong, and halve it.

The residual is the oracle plus the terms found so far. From a point where it is 1, binary searches
lead to one of its terms, with certainty. Chance enters only where random points all agree with the
guess, and the learner stops short of the sparsity. docs/proofs.md has the proofs.
"""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from anova_verify.algebra.arrays import Indices, Words, cube, pack, unpack
from anova_verify.algebra.bounds import floor_log2
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.boolean import plans
from anova_verify.learners.oracle import values_at
from anova_verify.model.bits import Bits, Monomial
from anova_verify.model.errors import NoFitError
from anova_verify.model.family import Family

# e^−29 is less than a third of 1e-12, and e^0.7 is more than 2.
SURPRISE, LN_2 = 29, Fraction(7, 10)


def most_queries(family: Family) -> int:
    """The most that `learn` asks, for a family with a term of degree 1 or more."""
    d, degree, terms = family.d, family.max_degree, family.max_terms
    last = 2 + degree * _search_cost(d)
    if terms == 1:
        return last
    each = _narrowing_cost(d, degree, terms, degree) + _derivatives_cost(d, degree)
    each = min(each, _narrowing_cost(d, degree, terms, degree * terms))
    return _Sample.size_for(degree, terms) + (terms - 1) * each + last


def learn(oracle: Callable[[Bits], Bits], family: Family, seed: int) -> Polynomial:
    residual = _Residual(oracle, family.d)
    sample = _Sample(residual, family, seed)
    everything = np.arange(family.d)
    while (left := family.max_terms - residual.guess.sparsity) > 0:
        # A single term is 1 where all variables are.
        ones = sample.miss() if left > 1 else everything if residual.at(everything) else None
        if ones is None:
            break
        before = residual.guess.sparsity
        found = Polynomial(family.d, _terms_below(residual, ones, family, left))
        residual.guess += found
        # The terms of a member are each found once.
        if not found.sparsity or residual.guess.sparsity != before + found.sparsity:
            raise plans.no_fit(family)
    if not (residual.guess.belongs_to(family) and residual.vanishes_where_asked()):
        raise plans.no_fit(family)
    return residual.guess


class _Residual:
    """The oracle plus the guess. No point is asked twice."""

    def __init__(self, oracle: Callable[[Bits], Bits], d: int) -> None:
        self._oracle, self.d = oracle, d
        self._answers: dict[bytes, int] = {}
        self.guess = Polynomial(d)

    def __call__(self, points: Bits) -> Bits:
        keys = [row.tobytes() for row in pack(points)]
        if new := {key: row for row, key in enumerate(keys) if key not in self._answers}:
            answers = self._oracle(points[list(new.values())])
            self._answers.update(zip(new, answers.tolist(), strict=True))
        return np.array([self._answers[key] for key in keys], np.uint8) ^ self.guess(points)

    def on(self, variables: Indices, values: Bits, ones: Indices | None = None) -> Bits:
        """With each row of values for the variables, 1 for the `ones`, and 0 for the rest."""
        points = np.zeros((len(values), self.d), np.uint8)
        points[:, variables] = values
        if ones is not None:
            points[:, ones] = 1
        return self(points)

    def at(self, ones: Indices) -> bool:
        return bool(self.on(ones, np.ones((1, len(ones)), np.uint8))[0])

    def vanishes_where_asked(self) -> bool:
        points = np.frombuffer(b"".join(self._answers), np.uint64).reshape(len(self._answers), -1)
        return np.array_equal(values_at(self.guess, points, self.d), list(self._answers.values()))


class _Sample:
    """Random points, enough that every sum of some of the oracle's terms is 1 at one of them.

    They are drawn and asked only when those in hand all agree with the guess.
    """

    def __init__(self, residual: _Residual, family: Family, seed: int) -> None:
        self._residual, self._generator = residual, np.random.default_rng([seed, 1])
        self._zero, hit = self._chances(family.max_degree, family.max_terms)
        self._size = self.size_for(family.max_degree, family.max_terms)
        self._first = math.ceil(1 / hit)
        self._points: Words = residual.guess.masks
        self._answers: Bits = np.empty(0, np.uint8)

    @staticmethod
    def _chances(degree: int, terms: int) -> tuple[Fraction, Fraction]:
        """The chance of a zero in a point, and then the least chance that a residual is 1."""
        j = floor_log2(terms)
        uniform = Fraction(1, 2), Fraction(1, 2**degree)
        if j >= degree:
            return uniform
        zero = Fraction(j, j + degree)
        return max(uniform, (zero, zero**j * (1 - zero) ** degree), key=lambda pair: pair[1])

    @classmethod
    def size_for(cls, degree: int, terms: int) -> int:
        return math.ceil((SURPRISE + terms * LN_2) / cls._chances(degree, terms)[1])

    def miss(self) -> Indices | None:
        """The ones of a point at which the guess is wrong."""
        d, guess = self._residual.d, self._residual.guess
        while not (wrong := self._answers ^ values_at(guess, self._points, d)).any():
            count = min(max(self._first, len(wrong)), self._size - len(wrong), 2**24 // d)
            if not count:
                return None
            draws = self._generator.integers(
                self._zero.denominator, size=(count, d), dtype=np.int16
            )
            points = (draws >= self._zero.numerator).view(np.uint8)
            self._points = np.concatenate([self._points, pack(points)])
            self._answers = np.concatenate([self._answers, self._residual(points) ^ guess(points)])
        return np.flatnonzero(unpack(self._points[wrong.argmax()], d))


def _terms_below(residual: _Residual, ones: Indices, family: Family, left: int) -> list[Monomial]:
    """Some terms of the residual, which has at most `left`, and is 1 at the point of these ones."""
    d, degree = family.d, family.max_degree

    def value(kept: Indices, others: Indices) -> bool:
        return residual.at(np.concatenate([kept, others]))

    def derivative(kept: Indices, others: Indices) -> bool:
        return bool(residual.on(kept, cube(len(kept)), others).sum() % 2)

    # Narrowing mostly ends within `degree` variables. If not, the cheaper sure way goes on.
    by_derivatives = _narrowing_cost(d, degree, left, degree) + _derivatives_cost(d, degree)
    sure = left == 1 or _narrowing_cost(d, degree, left, degree * left) <= by_derivatives
    kept, others = _narrow(value, ones, degree * left if sure else degree)
    if len(others) and not sure:
        kept, others = _narrow(derivative, np.concatenate([others, kept]), degree)
    elif len(kept) and not len(others) and left > 1:
        inside = Family(len(kept), degree=degree, sparsity=left)
        try:
            part = plans.learn_in_one_shot(lambda values: residual.on(kept, values), inside)
        except NoFitError:
            raise plans.no_fit(family) from None
        return [tuple(kept[list(term)].tolist()) for term in part.monomials]
    if len(others):
        raise plans.no_fit(family)
    return [tuple(kept.tolist())]


def _narrow(
    test: Callable[[Indices, Indices], bool], others: Indices, most: int
) -> tuple[Indices, Indices]:
    """Keep variables that matter, `most` at most, and drop others until none is left.

    `test(kept, others)` holds throughout. A binary search finds a variable at which it turns true
    along the prefixes of `others`. That one is kept, and those after it are dropped.
    """
    kept = others[:0]
    while not test(kept, others[:0]):
        if len(kept) == most:
            return kept, others
        false, true = 0, len(others)
        while true - false > 1:
            middle = (false + true) // 2
            false, true = (false, middle) if test(kept, others[:middle]) else (middle, true)
        kept, others = np.append(kept, others[false]), others[:false]
    return kept, others[:0]


def _search_cost(d: int) -> int:
    """The tests that find one variable, and the one that asks whether it was the last."""
    return (d - 1).bit_length() + 1


def _narrowing_cost(d: int, degree: int, terms: int, most: int) -> int:
    kept = min(d, most)
    inside = Family(kept, degree=degree, sparsity=terms)
    return 1 + kept * _search_cost(d) + plans.plan_size(inside)


def _derivatives_cost(d: int, degree: int) -> int:
    """With t variables kept a test costs 2^t queries."""
    return ((1 << degree) - 1) * _search_cost(d) + (1 << degree)
