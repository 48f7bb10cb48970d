"""One variable of an ANOVA model: its levels, how a table is read between them, and its law.

A table is read as a sum of coefficients times basis functions, which add up to 1 everywhere.
So the mean products of the basis functions give every mean and variance exactly.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from anova_verify.learners.real.columns import Column, Label, labels_of
from anova_verify.learners.real.inputs import Integers, Reals, reals
from anova_verify.model.errors import InputError, brief

Interpolation = Literal["nearest", "linear", "cubic"]
# For each point, as columns: the few basis functions that are not 0 there, and their values.
Stencil = tuple[Integers, Reals]


@dataclass(frozen=True, eq=False)
class Axis:
    """A numeric variable has increasing `levels`, and a categorical one has `labels`.

    A variable that was learned from samples has one `spare` level more, for a missing number or
    an unknown category. Its `moments` hold the samples' mean of each basis function times itself
    (row 0) and times the next (row 1). Without them the variable is uniform.
    """

    name: str
    kind: Interpolation | Literal["category"]
    levels: Reals
    labels: tuple[Label, ...] = ()
    spare: bool = False
    moments: Reals | None = None

    @property
    def size(self) -> int:
        """The length of a table along this axis."""
        return len(self.labels) + len(self.levels) + self.spare

    def locate(self, column: Column) -> Stencil:
        """Where each value lies. A number beyond the levels counts as the nearest of them."""
        if self.kind == "category":
            return self._categories(column)[None], np.ones((1, len(column)))
        values = reals(self.name, column)
        missing = np.isnan(values)
        if np.isinf(values).any() or (missing.any() and not self.spare):
            raise InputError(f"{self.name} must be finite, and holds NaN or infinity")
        low, high = self.levels[0], self.levels[-1]
        places, weights = self._between(np.where(missing, low, values).clip(low, high))
        places[:, missing] = self.size - 1
        return places, weights

    def _categories(self, column: Column) -> Integers:
        known = {label: place for place, label in enumerate(self.labels)}
        places = np.array([known.get(label, len(known)) for label in labels_of(column)], np.int64)
        if not self.spare and (unknown := places == len(known)).any():
            found = column.tolist()[unknown.argmax()]
            raise InputError(f"{self.name} must be one of {brief(self.labels)}, not {brief(found)}")
        return places

    def _between(self, values: Reals) -> Stencil:
        levels, cells = self.levels, len(self.levels) - 1
        if not cells or not len(values):
            return np.zeros((1, len(values)), np.int64), np.ones((1, len(values)))
        if self.kind == "nearest":
            step = (levels[-1] - levels[0]) / cells
            places = np.rint((values - levels[0]) / step).astype(np.int64)
            return places[None], np.ones((1, len(values)))
        if self.kind == "linear":
            below = np.minimum(np.searchsorted(levels, values, "right") - 1, cells - 1)
            share = (values - levels[below]) / np.diff(levels)[below]
            return np.array([below, below + 1]), np.array([1 - share, share])
        spline = self._spline(levels, 0)
        design = spline.design_matrix(values, spline.t, spline.k)
        shape = len(values), spline.k + 1
        return design.indices.reshape(shape).T.astype(np.int64), design.data.reshape(shape).T

    def _spline(self, table: Reals, along: int) -> Any:
        from scipy.interpolate import make_interp_spline

        return make_interp_spline(self.levels, table, min(3, len(self.levels) - 1), axis=along)

    def coefficients(self, table: Reals, along: int) -> Reals:
        """From a table's values at the levels, its coefficients. Only a spline's are different."""
        if self.kind != "cubic":
            return table
        return np.moveaxis(np.asarray(self._spline(table, along).c, np.float64), 0, along)

    @cached_property
    def _bands(self) -> Reals:
        """Entry (k, a) is the mean product of the basis functions a and a + k."""
        if self.moments is not None:
            return self.moments
        if self.kind == "category" or self.size == 1:
            return np.full((1, self.size), 1 / self.size)
        # Four Gauss points in a cell are exact for a product of cubics, and two lie in each half.
        nodes, weights = np.polynomial.legendre.leggauss(4)
        widths = np.diff(self.levels)[:, None]
        points = self.levels[:-1, None] + widths * (nodes + 1) / 2
        return self.mean_products(self._between(points.ravel()), (widths * weights).ravel())

    def mean_products(self, stencil: Stencil, weights: Reals) -> Reals:
        """The `moments` of weighted points."""
        places, values = stencil
        bands = np.zeros((len(places), self.size))
        for k, band in enumerate(bands):
            for a in range(len(places) - k):
                band += np.bincount(places[a], weights * values[a] * values[a + k], self.size)
        return np.asarray(bands / weights.sum())

    def weighted(self, coefficients: Reals, along: int) -> Reals:
        """The mean product of the function with each basis function of this axis."""
        table = np.moveaxis(coefficients, along, -1)
        result: Reals = table * self._bands[0]
        for k, band in enumerate(self._bands[1:], 1):
            result[..., :-k] += band[:-k] * table[..., k:]
            result[..., k:] += band[:-k] * table[..., :-k]
        return np.moveaxis(result, -1, along)

    @cached_property
    def masses(self) -> Reals:
        """The mean of each basis function."""
        return self.weighted(np.ones(self.size), 0)

    def mean(self, table: Reals, along: int) -> Reals:
        """The table's mean over this variable, as a table of the others."""
        return np.asarray(np.moveaxis(self.coefficients(table, along), along, -1) @ self.masses)
