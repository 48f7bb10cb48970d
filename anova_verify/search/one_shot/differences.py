"""The differences of members that a set of points misses: the light null vectors of its matrix."""

from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices, extensions, pack
from anova_verify.algebra.gf2 import null_space
from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.model.bits import MAX_CELLS, Bits, Monomial, ball_size, to_strings
from anova_verify.model.errors import within
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import tick
from anova_verify.search.null_weight import light_vectors
from anova_verify.search.one_shot.quick import examine

MAX_MONOMIALS = 2**20
MAX_TABLE = 2**23
MOST = 400
T = TypeVar("T", np.uint8, np.uint64)


class Differences:
    """A difference is a row of monomial numbers in order, padded with the number after the last."""

    def __init__(self, question: MinQueries) -> None:
        self.question, self.family = question, question.family
        self.count, self.terms = self.family.monomial_count, difference_terms(self.family)
        within("monomials to search a query set for", self.count, MAX_MONOMIALS)
        tick()
        self.demand = 2 * question.errors + 1
        self.random = np.random.default_rng(0)
        self.monomials = self.family.allowed_monomials
        tick()
        # Column d of a point counts as 1, and column d + 1 as 0.
        d, width = self.family.d, max(self.family.max_degree, 1)
        padded = [term + (d,) * (width - len(term)) for term in self.monomials]
        self.factors = np.array([*padded, (d + 1,) * width])

    def values(self, points: Bits, numbers: Indices | slice = slice(None)) -> Bits:
        """A row for each of these monomials, the padding too, with its value at each point."""
        factors = self.factors[numbers]
        within("values of monomials", len(factors) * len(points), MAX_CELLS)
        columns = np.ones((self.family.d + 2, len(points)), np.uint8)
        columns[:-2], columns[-1] = points.T, 0
        values: Bits = columns[factors[:, 0]]
        for factor in factors.T[1:]:
            values &= columns[factor]
        return values

    def missed(self, points: Bits) -> Indices:
        """Some differences that are 1 on too few of the points, and none only if there is none."""
        tick()
        values, errors = self.values(points), self.question.errors
        if not errors and self.terms == self.count:
            return self._padded([np.flatnonzero(row) for row in null_space(values[:-1].T)[:MOST]])
        if errors and self._all is not None:
            weights = np.bitwise_count(sums(pack(values), self._all)).sum(axis=1)
            return self._all[self._some(np.flatnonzero(weights < self.demand))]
        if (
            self._members is not None
            and len(self._members) * ball_size(len(points), errors) <= MAX_TABLE
        ):
            return self._collisions(self._members, values)
        light = [] if errors else light_vectors(values[:-1].T, self.terms + 1)
        if light:
            return self._padded([np.array(support) for support in light[:MOST]])
        verdict = examine(self.question, to_strings(points))
        if verdict.side == "proved":
            return self._padded([])
        first, second = (
            {self.numbers[tuple(t)] for t in verdict.proof[k]} for k in ("first", "second")
        )
        return self._padded([np.array(sorted(first ^ second))])

    @cached_property
    def numbers(self) -> dict[Monomial, int]:
        return {term: i for i, term in enumerate(self.monomials)}

    @cached_property
    def _members(self) -> Indices | None:
        table = _subsets(self.count, self.family.max_terms, MAX_TABLE)
        return None if table is None else self.random.permutation(table)

    @cached_property
    def _all(self) -> Indices | None:
        table = _subsets(self.count, self.terms, MAX_TABLE // 8)
        return None if table is None else table[1:]

    def _collisions(self, members: Indices, values: Bits) -> Indices:
        """Members meet when their answers do, with up to E of each changed. Answers are hashed."""
        keys = np.append(self.random.integers(0, 2**64, values.shape[1], np.uint64), np.uint64(0))
        hashes = sums(np.bitwise_xor.reduce(values * keys[:-1], axis=1), members)
        changes = sums(keys, _table(values.shape[1], self.question.errors))
        hashes = (hashes[:, None] ^ changes).ravel()
        # The low bits of a hash give way to its member, since sorting is faster than argsort.
        bits = np.uint64(len(members).bit_length())
        owners = np.arange(len(members), dtype=np.uint64).repeat(len(changes))
        tagged = np.sort(hashes << bits | owners)
        at = self._some(np.flatnonzero((tagged[1:] ^ tagged[:-1]) >> bits == 0))
        pairs = tagged[np.column_stack([at, at + 1])] & (np.uint64(1) << bits) - np.uint64(1)
        both = np.sort(members[pairs].reshape(len(at), 2 * members.shape[1]), axis=1)
        twice = both[:, 1:] == both[:, :-1]
        both[:, 1:][twice] = both[:, :-1][twice] = self.count
        found = np.sort(both, axis=1)[:, : self.terms]
        # Shortened hashes can agree by chance.
        real: Indices = found[
            (sums(values, found).sum(axis=1) < self.demand) & (found[:, 0] < self.count)
        ]
        return real

    def _some(self, places: Indices) -> Indices:
        return places if len(places) <= MOST else self.random.choice(places, MOST, replace=False)

    def _padded(self, supports: list[Indices]) -> Indices:
        table = np.full((len(supports), self.terms), self.count)
        for row, support in zip(table, supports, strict=True):
            row[: len(support)] = support
        return table


def sums(values: NDArray[T], table: Indices) -> NDArray[T]:
    """For each row of the table, the sum over GF(2) of the values that it names."""
    total = np.zeros((len(table), *values.shape[1:]), values.dtype)
    for column in table.T:
        total ^= values.take(column, axis=0)
    return total


def _subsets(count: int, most: int, limit: int) -> Indices | None:
    small = most < limit.bit_length() and most * ball_size(count, most) <= limit
    return _table(count, most) if small else None


def _table(count: int, most: int) -> Indices:
    """Every set of at most `most` numbers below `count`, a row each, padded with `count`."""
    levels = [np.full((1, most), count)]
    for size, (rest, last) in enumerate(extensions(count, most)):
        levels.append(levels[-1][rest])
        levels[-1][:, size] = last
    return np.concatenate(levels)
