"""For each column of samples: its lattice, and tables on it from the smoothest to the roughest."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from anova_verify.learners.real.axis import Axis
from anova_verify.learners.real.columns import Column, Label, labels_of
from anova_verify.learners.real.inputs import Integers, Reals

MOST_CATEGORIES = 1000
MOST_LEVELS = 192


@dataclass(frozen=True, eq=False)
class Basis:
    """Row k of `tables` has mean 0, and swings about `frequency[k]` times. Likely ones come first.

    `strength` says how large an effect each is expected to carry. Sample r lies `share[r]` of the
    way from level `below[r]` to the next.
    """

    axis: Axis
    tables: Reals
    frequency: Reals
    strength: Reals
    below: Integers
    share: Reals

    def at_samples(self, count: int, rows: slice) -> Reals:
        """The first tables' values, as rows."""
        below = self.below[rows].astype(np.intp)
        values = self._slopes[:count].take(below, axis=1)
        values *= self.share[rows]
        values += self.tables[:count].take(below, axis=1)
        return np.asarray(values)

    @cached_property
    def _slopes(self) -> Reals:
        return np.diff(self.tables, append=0)

    def sums(self, weights: Reals) -> Reals:
        """The samples' weights, shared among the levels."""
        size, upper = self.axis.size, weights * self.share
        lower = np.bincount(self.below, weights - upper, size)
        return np.asarray(lower + np.roll(np.bincount(self.below, upper, size), 1))


def basis(name: str, column: Column, weights: Reals, categorical: bool) -> Basis:
    if categorical:
        axis, tables = _categories(name, column, weights)
        frequency = np.ones(len(tables))
    else:
        axis, tables, frequency = _numbers(name, column, weights)
    places, values = axis.locate(column)
    share = np.where(places[-1] > places[0], values[-1], 0)
    found = Basis(axis, tables, frequency, frequency, places[0].astype(np.int16), share)
    masses = found.sums(weights) / weights.sum()
    # What no sample shows has the mean effect, which is 0.
    tables = (tables - (tables @ masses)[:, None]) * (masses > 0)
    spread = np.sqrt(tables**2 @ masses)
    strength = (spread / max(spread.max(initial=0), 1e-9) if categorical else spread) / frequency
    kept = np.argsort(-strength.round(9), kind="stable")[: np.count_nonzero(spread > 1e-4)]
    return replace(found, tables=tables[kept], frequency=frequency[kept], strength=strength[kept])


def _categories(name: str, column: Column, weights: Reals) -> tuple[Axis, Reals]:
    """The commonest categories get a level each, and the rest share the spare one."""
    totals: Counter[Label] = Counter()
    for label, weight in zip(labels_of(column), weights.tolist(), strict=True):
        totals[label] += weight
    ranked = sorted(totals, key=lambda label: (-round(totals[label], 9), str(label)))
    labels = sorted(ranked[:MOST_CATEGORIES], key=lambda label: (str(type(label)), label))
    axis = Axis(name, "category", np.zeros(0), tuple(labels), spare=True)
    return axis, np.eye(axis.size)


def _numbers(name: str, column: Reals, weights: Reals) -> tuple[Axis, Reals, Reals]:
    """The modes of a cubic spline, on a scale halfway between the values and their ranks."""
    known = ~np.isnan(column)
    values, places = np.unique(column[known], return_inverse=True)
    if len(values) < 2:
        axis = Axis(name, "linear", np.r_[values, 0.0][:1], spare=True)
        return axis, np.eye(2)[1:], np.ones(1)
    masses = np.bincount(places, weights[known])
    ranks = ((np.cumsum(masses) - masses / 2) / masses.sum()).round(12)
    low, high = np.interp([0.01, 0.99], ranks, values)
    # Outliers must not squeeze all the other values together.
    fenced = values.clip(2 * low - high, 2 * high - low) if low < high else values
    linear = (fenced - fenced[0]) / (fenced[-1] - fenced[0])
    scale = (linear + ranks) / 2
    most = int(np.clip(round(2 * weights.sum() ** 0.5, 6), 16, MOST_LEVELS))
    chosen = np.arange(len(values))
    if len(values) > most:
        wanted = np.linspace(scale[0], scale[-1], most)
        chosen = np.unique(np.interp(wanted, scale, chosen).round().astype(int))
    u, line = (_standard(x[chosen]) for x in (scale, linear))
    curved = np.linalg.qr(np.c_[np.ones(len(u)), u], "complete").Q[:, 2:]
    sizes, modes = np.linalg.eigh(curved.T @ abs(u[:, None] - u) ** 3 @ curved)
    sizes, modes = sizes[::-1].clip(1e-12), (curved @ modes[:, ::-1]).T * len(u) ** 0.5
    # The second table lets a straight line in the values be as smooth as one in the scale.
    tables = np.vstack([u, line - u * np.mean(line * u), modes, np.zeros(len(u))])
    tables = np.c_[tables, np.zeros(len(tables))]
    tables[-1, -1] = 2
    frequency = np.r_[1, 1, 2 * (sizes.max(initial=0) / sizes) ** 0.25, 1]
    return Axis(name, "linear", values[chosen], spare=True), tables, frequency


def _standard(values: Reals) -> Reals:
    return np.asarray((values - values.mean()) / values.std())
