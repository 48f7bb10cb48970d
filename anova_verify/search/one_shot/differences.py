"""The differences of members that a set of points misses: the light null vectors of its matrix."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, combinations, islice

import numpy as np

from anova_verify.algebra.arrays import Indices, pack
from anova_verify.algebra.gf2 import null_space
from anova_verify.algebra.subset_sums import matching_rows, over_subsets, subset_table, sums_of
from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.rules.one_shot import usable_points
from anova_verify.model.bits import MAX_CELLS, Bits, Monomial, ball_size, to_array, to_strings
from anova_verify.model.errors import within
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import tick
from anova_verify.search.context import Context
from anova_verify.search.null_weight.hunt import light_vectors
from anova_verify.search.one_shot.sets import identification, submit_set
from anova_verify.search.symmetry import Symmetries

MAX_MONOMIALS = 2**20
MAX_TABLE = 2**23
MAX_SEEDS = 2**12
MOST = 400  # Differences to report at a time.
# The work of a call, of an entry in an elimination, of a word in a sum, of a hash that is sorted,
# and of an entry in a matrix whose light null vectors are sampled.
CALL_WORK, ELIMINATION_WORK, SUM_WORK, HASH_WORK, SAMPLING_WORK = 60_000, 20, 3, 20, 500


class Differences:
    """A difference is a row of monomial numbers in order, padded with the number after the last.

    `method` is how a set is proved to identify the family.
    """

    def __init__(self, question: MinQueries, context: Context, method: str = "auto") -> None:
        self.question, self.family, self.context = question, question.family, context
        self.method, self.no_points = method, np.zeros((0, self.family.d), np.uint8)
        self.count, self.terms = self.family.monomial_count, difference_terms(self.family)
        within("monomials to search a query set for", self.count, MAX_MONOMIALS)
        tick()
        self.demand = 2 * question.errors + 1
        # Whether every null vector is a difference, and one query is enough to meet it.
        self.is_linear = self.terms == self.count and not question.errors
        self.random = np.random.default_rng(0)
        self.monomials = self.family.allowed_monomials
        tick()
        # Column d of a point counts as 1, and column d + 1 as 0.
        d, width = self.family.d, max(self.family.max_degree, 1)
        padded = [term + (d,) * (width - len(term)) for term in self.monomials]
        self.factors = np.array([*padded, (d + 1,) * width])

    @property
    def width(self) -> int:
        """The number of points that may be asked."""
        allowed = self.question.allowed
        return 1 << self.family.d if allowed is None else len(allowed)

    @cached_property
    def usable(self) -> Bits:
        return to_array(usable_points(self.question), self.family.d)

    @cached_property
    def symmetries(self) -> Symmetries:
        return Symmetries(self.question, usable_points(self.question))

    def supports(self, missed: Indices) -> Bits:
        """The value of each of these differences at each usable point."""
        return sums_of(self._usable_values, missed)

    def submit(self, points: Bits) -> None:
        submit_set(self.question, self.context, points, self.method)

    def written(self, missed: Indices) -> Proof:
        terms = ([self.monomials[i] for i in row if i < self.count] for row in missed.tolist())
        return {"differences": [list(map(list, row)) for row in terms]}

    def lightest(self, most: int) -> Indices:
        """Differences with few ones: the subcubes, or if all can be listed, the lightest of all."""
        if self._all is None or len(self._all) * self.width > MAX_CELLS:
            return self.seeds()
        self.context.work.spend(SUM_WORK * self._all.size * (self.width // 64 + 1))
        weights = np.bitwise_count(sums_of(pack(self._usable_values), self._all)).sum(axis=1)
        return self._all[np.argsort(weights, kind="stable")[:most]]

    def seeds(self) -> Indices:
        """The first rows of an LP."""
        return self._padded([np.sort(row) for row in islice(self._subcubes(), MAX_SEEDS)])

    def _subcubes(self) -> Iterator[list[int]]:
        """Products of variables and their complements: the differences with the fewest ones."""
        most = self.terms.bit_length() - 1
        for term in reversed(self.monomials):
            tick()
            if self.family.monomials is None and len(term) < self.family.max_degree:
                return
            for flipped in _parts(term, most):
                parts = (tuple(sorted(set(term) - set(gone))) for gone in _parts(flipped, most))
                if -1 not in (row := [self.numbers.get(part, -1) for part in parts]):
                    yield row

    @cached_property
    def _usable_values(self) -> Bits:
        return self.values(self.usable)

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
        spend, errors = self.context.work.spend, self.question.errors
        spend(CALL_WORK + self.factors.size * len(points))
        values = self.values(points)
        if self.is_linear:
            spend(self.count * len(points) * (ELIMINATION_WORK + len(points) // 64))
            return self._padded([np.flatnonzero(row) for row in null_space(values[:-1].T)[:MOST]])
        if errors and self._all is not None:
            spend(SUM_WORK * self._all.size * (len(points) // 64 + 1))
            weights = np.bitwise_count(sums_of(pack(values), self._all)).sum(axis=1)
            return self._all[self._some(np.flatnonzero(weights < self.demand))]
        if self._members is not None:
            hashes = len(self._members) * ball_size(len(points), errors)
            if hashes <= MAX_TABLE:
                spend(HASH_WORK * hashes)
                return self._collisions(self._members, values)
        if not errors:
            spend(SAMPLING_WORK * self.count * len(points))
            if light := light_vectors(values[:-1].T, self.terms + 1):
                return self._padded([np.array(support) for support in light[:MOST]])
        pair = identification(self.question, self.context, to_strings(points)).get("refuted")
        if pair is None:
            return self._padded([])
        first, second = ({self.numbers[tuple(t)] for t in pair[k]} for k in ("first", "second"))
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
        keys = self.random.integers(0, 2**64, values.shape[1], np.uint64)
        hashes = sums_of(np.bitwise_xor.reduce(values * keys, axis=1), members)
        changes = np.concatenate(over_subsets(keys, self.question.errors))
        pairs = matching_rows(hashes[:, None] ^ changes)
        pairs = pairs[self._some(np.arange(len(pairs)))]
        both = np.sort(members[pairs].reshape(len(pairs), 2 * members.shape[1]), axis=1)
        twice = both[:, 1:] == both[:, :-1]
        both[:, 1:][twice] = both[:, :-1][twice] = self.count
        found = np.sort(both, axis=1)[:, : self.terms]
        # Shortened hashes can agree by chance.
        real: Indices = found[
            (sums_of(values, found).sum(axis=1) < self.demand) & (found[:, 0] < self.count)
        ]
        return real

    def _some(self, places: Indices) -> Indices:
        return places if len(places) <= MOST else self.random.choice(places, MOST, replace=False)

    def _padded(self, supports: list[Indices]) -> Indices:
        table = np.full((len(supports), self.terms), self.count)
        for row, support in zip(table, supports, strict=True):
            row[: len(support)] = support
        return table


def _subsets(count: int, most: int, limit: int) -> Indices | None:
    small = most < limit.bit_length() and most * ball_size(count, most) <= limit
    return subset_table(count, most) if small else None


def _parts(term: Monomial, most: int) -> Iterator[Monomial]:
    return chain.from_iterable(combinations(term, size) for size in range(min(most, len(term)) + 1))
