"""Cells chosen from the samples: where each axis is cut, and how often. No unit enters either."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from anova_verify.learners.real.inputs import Integers, Reals

# The numbers of cells that the search tries along an axis: 1, 2, 3, 4, 6, 8, 11, 16, …
_LADDER = sorted({round(2 ** (half / 2)) for half in range(25)})
# A step of the search must explain this share of the variance.
_LEAST_GAIN = 1e-6
_MOST_PAIRS = 5000
_MOST_CLASSES = 16


def some_rows(n: int, most: int) -> Integers | slice:
    """All rows, or a fixed random choice: a stride could fall in step with the data."""
    return slice(None) if n <= most else np.random.default_rng(0).choice(n, most, replace=False)


def fences(table: Reals) -> tuple[Reals, Reals]:
    """For each column, the limits past which a value is an outlier.

    They lie two lengths beyond the range of the middle 90%. If that has no length, there are none.
    """
    ordered = np.sort(table[some_rows(len(table), 1024)], axis=0)
    tail = math.ceil(len(ordered) / 20) if len(ordered) >= 8 else 0
    low, high = ordered[tail], ordered[-1 - tail]
    with np.errstate(over="ignore"):
        margin = np.where(high > low, 2 * (high - low), np.inf)
        return low - margin, high + margin


class Ranks:
    """The samples along one axis, placed from 0 to 1 by their order alone.

    A value's place is the mean of its rank among all samples and among distinct values. So cells
    of equal length hold about equally many samples, and a rare level still has room for its own.
    """

    def __init__(self, column: Reals) -> None:
        self._values, index, ties = np.unique(column, return_inverse=True, return_counts=True)
        shares = ties / len(column) + 1 / len(ties)
        self._places = (np.cumsum(shares) - shares / 2) / 2
        self.places = self._places[index]

    def edges(self, count: int) -> Reals:
        """The edges between `count` cells, each halfway between two values. Ties leave fewer."""
        last = np.flatnonzero(np.diff((self._places * count).astype(np.int64)))
        below, above = self._values[last], self._values[last + 1]
        return np.maximum(below / 2 + above / 2, np.nextafter(below, above))


@dataclass(frozen=True)
class UnevenGrid:
    """Each axis cut at its `edges`. Calling it labels each point's cell, as for a `Grid`."""

    edges: list[Reals]

    @property
    def counts(self) -> Integers:
        return np.array([len(edges) + 1 for edges in self.edges])

    def __call__(self, points: Reals) -> Integers:
        labels = np.zeros(len(points), np.int64)
        for column, edges in zip(points.T, self.edges, strict=True):
            if len(edges):
                labels *= len(edges) + 1
                labels += np.searchsorted(edges, column, "right")
        return labels[:, None]


def targets(values: Reals, classes: bool) -> Reals:
    """What the cells should explain, a row each, with mean 0 and a total sum of squares of 1."""
    table = values.reshape(len(values), -1)
    if classes:
        indicators = []
        for column in table.T:
            labels, counts = np.unique(column, return_counts=True)
            commonest = labels[np.argsort(-counts, kind="stable")[:_MOST_CLASSES]]
            indicators.append(column == commonest[:, None])
        found = np.vstack(indicators).astype(np.float64)
    else:
        # Halves cannot overflow when subtracted. Each output then counts alike, in any unit.
        table = np.clip(table, *fences(table)) / 2
        spread = np.ptp(table, axis=0)
        found = np.ascontiguousarray(((table - table[0]) / np.where(spread, spread, 1)).T)
    found -= found.mean(axis=1, keepdims=True)
    return np.asarray(found / (np.linalg.norm(found) or 1))


def choose_counts(places: list[Reals], wanted: Reals, n: int) -> Integers:
    """The cells along each axis, by greedy descent on the leave-one-out error of the cell mean.

    `places` has each axis's coordinates, from 0 to 1, for some of the n samples.
    """
    size, squares = len(places[0]), (wanted**2).sum(axis=0)

    @lru_cache(64)
    def cells(axis: int, count: int) -> Integers:
        return np.minimum((places[axis] * count).astype(np.int64), count - 1)

    @cache
    def error(cuts: tuple[tuple[int, int], ...]) -> float:
        if math.prod(count for _, count in cuts) > 8 * size:
            return math.inf
        labels = np.zeros(size, np.int64)
        for axis, count in cuts:
            labels *= count
            labels += cells(axis, count)
        return _left_out_error(labels, wanted, squares)

    def error_of(rungs: dict[int, int]) -> float:
        return error(tuple((axis, _LADDER[rung]) for axis, rung in sorted(rungs.items()) if rung))

    def improved(rungs: dict[int, int]) -> dict[int, int] | None:
        for moves in (_small_moves, _large_moves):
            tried = (rungs | move for move in moves(rungs, len(places)))
            best = min((new for new in tried if max(new.values()) < len(_LADDER)), key=error_of)
            if error_of(best) < error_of(rungs) - _LEAST_GAIN:
                return {axis: rung for axis, rung in best.items() if rung}
        return None

    rungs: dict[int, int] = {}
    while (better := improved(rungs)) is not None:
        rungs = better
    # With k axes cut, bias and variance stay in balance if each count grows as n^(1/(k+2)).
    counts = np.ones(len(places), np.int64)
    for axis, rung in rungs.items():
        counts[axis] = round(_LADDER[rung] * (n / size) ** (1 / (len(rungs) + 2)))
    return counts


def _small_moves(rungs: dict[int, int], d: int) -> Iterator[dict[int, int]]:
    """One axis goes up or down the ladder. Two cells alone would miss a symmetric effect."""
    for axis in range(d):
        rung = rungs.get(axis, 0)
        for new in (0, max(rung - 1, 0), rung + 1, rung + 2):
            yield {axis: new}


def _large_moves(rungs: dict[int, int], d: int) -> Iterator[dict[int, int]]:
    """Ways past a dead end: a fast oscillation, a better use of cells, a pure interaction."""
    for rung in range(1, len(_LADDER), 2):
        yield dict.fromkeys(range(d), rung)
    for axis in range(d):
        rung = rungs.get(axis, 0)
        yield from ({axis: rung + jump} for jump in (4, 7, 10))
        yield from ({other: rungs[other] - 1, axis: rung + 1} for other in rungs)
    if math.comb(d, 2) <= _MOST_PAIRS:
        for pair in combinations(range(d), 2):
            yield {axis: rungs.get(axis, 0) + 2 for axis in pair}


def _left_out_error(labels: Integers, wanted: Reals, squares: Reals) -> float:
    """The squared error when each sample is predicted from the others in its cell.

    Leaving out one of m samples multiplies its residual by m / (m − 1). A sample alone in its cell
    gets the mean of all others, and the mean of all is 0.
    """
    members = np.bincount(labels)
    shared = members > 1
    explained = sum(np.bincount(labels, row) ** 2 for row in wanted) / np.maximum(members, 1)
    residual = np.bincount(labels, squares) - explained * shared
    group = np.where(shared, members, max(len(labels), 2))
    return float((residual * (group / (group - 1)) ** 2).sum())
