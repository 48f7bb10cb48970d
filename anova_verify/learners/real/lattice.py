"""`LatticeRegressor`: the estimator of Proposition 8, with scikit-learn's conventions.

It inherits nothing from scikit-learn, which is therefore not needed to use it.
"""

import inspect
import math
import sys
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.learners.real.arrays import (
    Integers,
    Reals,
    box,
    finite,
    most_cells,
    responses,
    rows,
)
from anova_verify.learners.real.grid import Grid
from anova_verify.learners.real.locality import Aggregate, LocalModel, fit_cells
from anova_verify.model.errors import InputError, brief, integer

MAX_RESOLUTION = 2**40


class LatticeRegressor:
    """Predict the mean of the samples in a point's lattice cell; in an empty cell, of all samples.

    resolution: cells along each axis, one number or one for each. By default n^(1/(d+2)),
        rounded, with which the risk tends to 0 as n grows.
    domain: the box that is cut, as one (low, high) pair or one for each variable. By default the
        unit cube if it holds all samples, else their bounding box. `fit` refuses a sample outside
        it, and `predict` uses the nearest cell.
    basis: d vectors as rows. The cells are then the parallelepipeds of `basis / resolution`, and
        `domain` is in coordinates of the basis. By default it is the unit cube in those
        coordinates, grown by whole cells until it holds all samples.
    aggregate: "mean", "median", "majority", or a function of a cell's values.

    >>> model = LatticeRegressor(resolution=4).fit([[0.1], [0.2], [1.0]], [1, 2, 6])
    >>> model.predict([[0.0], [0.3], [0.8]]).tolist()
    [1.5, 3.0, 6.0]
    """

    def __init__(
        self,
        resolution: int | Sequence[int] | None = None,
        *,
        domain: ArrayLike | None = None,
        basis: ArrayLike | None = None,
        aggregate: Aggregate = "mean",
    ) -> None:
        self.resolution = resolution
        self.domain = domain
        self.basis = basis
        self.aggregate = aggregate

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from an (n, d) array and n values, or n rows of them. A failure changes nothing."""
        points = rows("X", X)
        n, d = points.shape
        values = responses("y", y, n)
        resolution = self._resolution(n, d)
        inverse = None if self.basis is None else _inverse(self.basis, d)
        if inverse is not None:
            points = _coordinates(finite("X", points), inverse)
        grid = Grid(*box((0, 1) if self.domain is None else self.domain, d), np.full(d, resolution))
        labels, inside = grid.locate(points, strict=True)
        if not inside:
            grid = self._grid_around(points, grid)
            labels = grid(points)
        self._model = LocalModel(d, *fit_cells(grid, labels, values, self.aggregate))
        self._inverse = inverse
        self.resolution_ = resolution
        self.domain_ = np.column_stack([grid.low, grid.high])
        self.n_features_in_ = d
        self.n_occupied_cells_ = len(self._model.root.estimates)
        vars(self).pop("feature_names_in_", None)
        if names := _column_names(X):
            self.feature_names_in_ = np.array(names, object)
        return self

    def predict(self, X: ArrayLike) -> Reals:
        if not hasattr(self, "_model"):
            # Whoever catches scikit-learn's error has loaded its module. Both are ValueErrors.
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", InputError)
            raise error("this LatticeRegressor is not fitted yet: call fit first")
        names, fitted = _column_names(X), list(getattr(self, "feature_names_in_", []))
        if names and fitted and names != fitted:
            raise InputError(f"X has the columns {brief(names)}, but fit had {brief(fitted)}")
        points = rows("X", finite("X", X), self.n_features_in_, type(self).__name__)
        return self._model(points if self._inverse is None else _coordinates(points, self._inverse))

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R², averaged over the outputs. A constant output scores 1 if it is met, else 0."""
        predicted = self.predict(X)
        n = len(predicted)
        values = responses("y", finite("y", y), n).reshape(n, -1)
        if values.size != predicted.size:
            raise InputError(f"y has {values.shape[1]} outputs, but fit had {predicted[0].size}")
        weights = np.ones(n) if sample_weight is None else finite("sample_weight", sample_weight)
        if weights.shape != (n,) or weights.min() < 0 or not weights.any():
            raise InputError(f"sample_weight must be {n} numbers, none negative and not all 0")
        if n == 1:
            return np.nan
        residual = weights @ (values - predicted.reshape(n, -1)) ** 2
        spread = weights @ (values - np.average(values, axis=0, weights=weights)) ** 2
        unexplained = np.divide(residual, spread, out=np.sign(residual), where=spread > 0)
        return float(1 - unexplained.mean())

    def _resolution(self, n: int, d: int) -> int | Integers:
        if self.resolution is None:
            return round(math.pow(n, 1 / (d + 2)))
        given = np.asarray(self.resolution, object)
        if given.shape not in ((), (d,)):
            raise InputError(f"resolution must be one integer or {d}, not {brief(self.resolution)}")
        counts = [integer("resolution", count, 1, MAX_RESOLUTION) for count in given.flat]
        return np.array(counts) if given.ndim else counts[0]

    def _grid_around(self, points: Reals, first_try: Grid) -> Grid:
        low, high, counts = first_try.low, first_try.high, first_try.counts
        least, greatest = _corners(points)
        reach = abs(np.r_[least, greatest]).max()
        if not np.isfinite(reach):
            finite("X" if self.basis is None else "X in the basis", points)
        if self.domain is not None:
            row, axis = np.argwhere((points < low) | (points > high))[0]
            raise InputError(
                f"sample {row} is outside the domain: its coordinate {axis} is "
                f"{points[row, axis]}, not from {low[axis]} to {high[axis]}"
            )
        if self.basis is None:
            return Grid(least, greatest, np.minimum(counts, most_cells(least, greatest)))
        if reach > MAX_RESOLUTION / counts.max():
            raise InputError(f"the samples lie over {MAX_RESOLUTION:,} cells from the origin")
        first = np.floor(np.minimum(least, 0) * counts)
        last = np.ceil(np.maximum(greatest, 1) * counts)
        return Grid(first / counts, last / counts, (last - first).astype(np.int64))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        if unknown := sorted(params.keys() - self.get_params()):
            raise InputError(f"no parameter {unknown[0]}: there are {', '.join(self.get_params())}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if repr(getattr(self, name)) != repr(parameter.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this."""
        from sklearn.utils import RegressorTags, Tags, TargetTags

        target = TargetTags(required=True, multi_output=True)
        return Tags("regressor", target_tags=target, regressor_tags=RegressorTags())


def _column_names(table: object) -> list[str]:
    names = list(getattr(table, "columns", []))
    return names if all(isinstance(name, str) for name in names) else []


def _corners(points: Reals) -> tuple[Reals, Reals]:
    """The bounding box. numpy reduces long rows far faster than short ones, so join them first."""
    n, d = points.shape
    joined = n - n % 256 if points.flags.c_contiguous else 0
    if joined:
        wide = points[:joined].reshape(-1, 256 * d)
        points = np.vstack(
            [wide.min(0).reshape(-1, d), wide.max(0).reshape(-1, d), points[joined:]]
        )
    return points.min(axis=0), points.max(axis=0)


def _inverse(basis: ArrayLike, d: int) -> Reals:
    vectors = finite("basis", basis)
    if vectors.shape != (d, d):
        raise InputError(f"basis must have shape ({d}, {d}), a vector a row, not {vectors.shape}")
    if np.linalg.matrix_rank(vectors) < d:
        raise InputError("basis is singular: its vectors must be linearly independent")
    return np.asarray(np.linalg.inv(vectors), np.float64)


def _coordinates(points: Reals, inverse: Reals) -> Reals:
    """`points @ inverse`, rounded alike whatever other rows are there, which BLAS does not do."""
    total = np.zeros(points.shape[::-1])
    for column, row in zip(points.T, inverse, strict=True):
        total += row[:, None] * column
    return total.T
