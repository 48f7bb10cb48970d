"""An exhaustive search for a query matrix, a column at a time. docs/rules/one-shot.md proves it.

A column is an integer with a bit for each query. A node is the columns chosen so far and the set
of candidates for the next, as a bit for each vector. Nodes are handled in batches.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from anova_verify.model.bits import Monomial, ball_size, to_mask
from anova_verify.model.errors import within
from anova_verify.model.family import Family

MAX_ROWS, MAX_COLUMNS, MAX_MONOMIALS, MAX_PLACED = 13, 64, 2**12, 8
Vectors = NDArray[np.uint16]
Sets = NDArray[np.uint64]
Places = NDArray[np.intp]


class ColumnSearch:
    """Finds a column of `rows` bits for each variable, such that the rows identify the family.

    If the monomials are just the variables, the unit vectors are taken first. `heavy` reverses
    the order of weights in which columns are tried. The rows must be `among` these points, if
    some are given and no unit vectors are taken.
    """

    def __init__(self, family: Family, rows: int, heavy: bool, among: Sequence[str] = ()) -> None:
        within("queries in a column search", rows, MAX_ROWS)
        within("columns in a column search", family.d, MAX_COLUMNS)
        within("monomials in a column search", family.monomial_count, MAX_MONOMIALS)
        self.family, self.rows = family, rows
        linear = family.monomials == tuple((i,) for i in range(family.d))
        complete = family.monomial_count == ball_size(family.d, family.max_degree) > 1
        self.symmetric = family.max_terms > 0 and (linear or complete)
        self.fixed = min(rows, family.d) if linear else 0
        self.among = None
        if among and not linear:
            within("columns to reorder", family.d, MAX_PLACED)
            self.among = np.isin(np.arange(1 << family.d), [to_mask(point) for point in among])
            moves = permutations(range(family.d)) if self.symmetric else [range(family.d)]
            self.moves = np.array(list(moves))
        vectors = np.arange(1 << rows, dtype=np.uint16)
        weights = np.bitwise_count(~vectors if heavy else vectors)
        self.order = vectors[np.argsort(weights, kind="stable")]
        self.rank = np.argsort(self.order)
        # A set of vectors fills whole words. Its padding is never a candidate.
        places = np.arange(max(64, 1 << rows), dtype=np.uint16)
        self.all = _pack(places < 1 << rows)[None]
        self.later = _pack(places > vectors[:, None])
        self.ones = self.zeros = self.all  # Row m: the vectors that are 1, or 0, on all of m.
        for row in range(rows):
            plane = _pack(np.resize(self.order, len(places)) >> row & 1 == 1)
            self.ones = np.vstack([self.ones, self.ones & plane])
            self.zeros = np.vstack([self.zeros, self.zeros & ~plane])
        self.levels: dict[int, tuple[list[Monomial], Places]] = {}

    def run(self, spend: Callable[[int], None], part: int = 0, parts: int = 1) -> list[int] | None:
        """A solution from this part of the search. If no part has one, there is none."""

        def visit(columns: Vectors, candidates: Sets) -> Iterator[list[int]]:
            depth, size = columns.shape
            if depth == self.family.d:
                yield from self._placed(columns, spend)
                return
            cost = (len(self._level(depth)[1]) + 64) * self.all.size
            for start in range(0, size, step := 1 + 2**22 // cost):
                keep = np.arange(start, min(start + step, size))
                spend(500_000 + 3 * len(keep) * cost)
                keep = keep[self._least(columns[self.fixed :, keep])]
                if depth == self.fixed + 4:
                    keep = keep[keep % parts == part]
                some = columns[:, keep]
                for batch in self._children(some, self._narrow(some, candidates[keep])):
                    yield from visit(*batch)

        return next(visit(np.zeros((0, 1), np.uint16), self.all), None)

    def _placed(self, columns: Vectors, spend: Callable[[int], None]) -> Iterator[list[int]]:
        """These solutions, in each order of their columns that makes all their rows allowed."""
        if self.among is None:
            yield from columns.T.tolist()
            return
        for some in np.array_split(columns.T, 1 + columns.size * len(self.moves) // 2**19):
            spend(20_000 + 2 * self.rows * some.size * len(self.moves))
            masks = (1 << self.moves) @ (some[:, :, None] >> np.arange(self.rows) & 1)
            for solution, move in np.argwhere(self.among[masks].all(axis=2)):
                yield some[solution, np.argsort(self.moves[move])].tolist()

    def _children(self, columns: Vectors, candidates: Sets) -> Iterator[tuple[Vectors, Sets]]:
        depth = len(columns)
        if depth < self.fixed:
            yield np.vstack([columns, np.array([1 << depth], np.uint16)]), candidates
            return
        needed = self.family.d - depth if self.symmetric else 1
        counts = np.bitwise_count(candidates).sum(axis=1, dtype=np.intp)
        live = np.flatnonzero(counts >= needed)
        node, place = np.divmod(_members(candidates[live]), 64 * self.all.size)
        node, vector, free = live[node], self.order[place], columns[self.fixed :]
        enough = np.append(node, np.full(needed, -1))[needed - 1 : -1] == node
        # Where two neighbouring rows agree so far, the next column has no 0 before a 1.
        apart = np.bitwise_or.reduce(free ^ free >> 1, axis=0)[node]
        good = np.flatnonzero(enough & (vector >> 1 & ~vector & ~apart == 0))
        # Every level holds a batch with all its candidates, so those set the size of a batch.
        widest = counts.max(initial=self.all.size) if self.symmetric else 64 * self.all.size
        for start in range(0, len(good), step := 2**17 // widest):
            some = good[start : start + step]
            rest = candidates[node[some]] & self.later[place[some]] if self.symmetric else self.all
            longer = np.vstack([columns[:, node[some]], vector[some]])
            yield longer, np.broadcast_to(rest, (len(some), self.all.size))

    def _narrow(self, columns: Vectors, candidates: Sets) -> Sets:
        """Drop each candidate v on which a difference f + v g vanishes: there, v & g equals f."""
        depth, size = columns.shape
        monomials, sums = self._level(depth)
        values = np.zeros((2, len(monomials) + 1, size), np.uint16)
        for i, monomial in enumerate(monomials):
            factors = columns[[j for j in monomial if j < depth]]
            product = np.bitwise_and.reduce(factors, axis=0, initial=(1 << self.rows) - 1)
            values[int(depth in monomial), i] = product
        f, g = (half.T.ravel() for half in np.bitwise_xor.reduce(values[:, sums.T], axis=1))
        at = np.flatnonzero(f & ~g == 0)
        node, first = np.unique(at // max(1, len(sums)), return_index=True)
        lost = self.ones.take(f[at], axis=0) & self.zeros.take(f[at] ^ g[at], axis=0)
        candidates[node] &= ~np.bitwise_or.reduceat(lost, first)
        return candidates

    def _level(self, depth: int) -> tuple[list[Monomial], Places]:
        """The monomials up to this column, and their differences that are not yet dealt with."""
        if depth not in self.levels:
            monomials = [m for m in self.family.allowed_monomials if max(m, default=0) <= depth]
            count, terms = len(monomials), min(2 * self.family.max_terms, len(monomials))
            within("differences", ball_size(count, terms), 2**24 // (self.all.size + 16))
            chosen = (c for size in range(terms + 1) for c in combinations(range(count), size))
            sums = np.array([c + (count,) * (terms - len(c)) for c in chosen], np.intp)
            for column in {depth, max(0, depth - self.symmetric)}:
                sums = sums[np.array([column in m for m in [*monomials, ()]])[sums].any(axis=1)]
            self.levels[depth] = monomials, sums
        return self.levels[depth]

    def _least(self, columns: Vectors) -> Places:
        """The nodes but those that reordering columns and rows turns into an earlier node."""
        depth, keep = len(columns), np.arange(columns.shape[1])
        # A node's ranks are compared as the digits of one signed 64-bit integer.
        if not (self.symmetric and 2 <= depth <= min(5, 63 // self.rows)):
            return keep
        places = np.arange(depth, dtype=np.uint8)[::-1, None, None]
        digits, powers = 1 << self.rows * np.arange(depth)[::-1], 1 << np.arange(self.rows)[::-1]
        bits = (columns[:, :, None] >> np.arange(self.rows) & 1).astype(np.uint8)
        own = digits @ self.rank[columns]
        for order in permutations(range(depth)):
            rows = np.sort((bits[list(order)] << places).sum(axis=0, dtype=np.uint16), axis=1)
            good = digits @ self.rank[(rows >> places & 1) @ powers] >= own
            keep, bits, own = keep[good], bits[:, good], own[good]
        return keep


def _members(sets: Sets) -> Places:
    return np.flatnonzero(np.unpackbits(sets.view(np.uint8), bitorder="little").view(bool))


def _pack(bits: NDArray[np.bool_]) -> Sets:
    return np.packbits(bits, axis=-1, bitorder="little").view(np.uint64)
