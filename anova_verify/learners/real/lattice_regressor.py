"""`LatticeRegressor`: the estimator of Proposition 8."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from anova_verify.learners.real.cell_choice import (
    Ranks,
    UnevenGrid,
    choose_counts,
    fences,
    some_rows,
    targets,
)
from anova_verify.learners.real.grid import Grid
from anova_verify.learners.real.inputs import (
    Integers,
    Reals,
    box,
    check_names,
    column_names,
    finite,
    integers,
    most_cells,
    outside,
    reading,
    reals,
    refuse_false_numbers,
    row_names,
    steps,
)
from anova_verify.learners.real.locality import Aggregate, LocalModel, fit_cells
from anova_verify.model.errors import InputError

MAX_RESOLUTION = 2**40


class LatticeRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predict the mean of the samples in a point's cell; in an empty cell, of all samples.

    With a resolution and a domain it is the thesis's estimator. With neither, each axis is cut
    at quantiles of its samples, so units and outliers do not matter.

    resolution: cells along each axis, one number or one for each. By default each axis gets its
        own, by leave-one-out error, and an axis that does not help is not cut.
    domain: the box that is cut into equal cells, as one (low, high) pair or one for each variable.
        `fit` refuses a sample outside it, and `predict` uses the nearest cell. If only a resolution
        is given, it is the bounding box of the samples, outliers aside.
    basis: d vectors as rows, in whose coordinates all cutting is done. With a resolution the cells
        are the parallelepipeds of `basis / resolution`, and the default domain is the unit cube,
        grown by whole cells until it holds all samples.
    aggregate: "mean", "median", "majority", or a function of a cell's values. With "majority" an
        empty cell predicts the commonest of all values.

    >>> model = LatticeRegressor(4, domain=(0, 1)).fit([[0.1], [0.2], [1.0]], [1, 2, 6])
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
        with reading("X and y"):
            refuse_false_numbers("X", X)
            refuse_false_numbers("y", y)
            # Labelling the points and adding up the values find NaN without another pass.
            points = check_array(X, ensure_all_finite=False)
            if y is None:
                raise InputError("fit requires y to be passed, but the target y is None")
            values = check_array(y, ensure_all_finite=False, ensure_2d=False)
        points, values = reals("X", points), reals("y", values)
        n, d = points.shape
        if values.shape[:1] != (n,):
            raise InputError(f"y must have shape ({n},) or ({n}, outputs), not {values.shape}")
        if names := column_names(X):
            check_names("resolution", row_names(self.resolution), names)
            if self.domain is not None and finite("domain", self.domain).ndim == 2:
                check_names("domain", row_names(self.domain), names)
        inverse = None if self.basis is None else _inverse(self.basis, d)
        if inverse is not None:
            points = _coordinates(finite("X", points), inverse)
        grid: Grid | UnevenGrid
        if self.domain is None:
            grid, domain = self._cells_around(points, values)
            labels = grid(points)
        else:
            grid, labels = self._cells_in_domain(points, values, X)
            domain = grid.low, grid.high
        model = LocalModel(d, *fit_cells(grid, labels, values, self.aggregate), names)
        with reading("X"):
            validate_data(self, X, skip_check_array=True)
        self._model, self._grid, self._inverse = model, grid, inverse
        counts = grid.counts if self.resolution is None else self._counts(d)
        one_for_all = self.resolution is not None and not np.ndim(self.resolution)
        self.resolution_ = int(counts[0]) if one_for_all else counts
        self.domain_ = np.column_stack(domain)
        self.n_occupied_cells_ = model.root.occupied
        return self

    def predict(self, X: ArrayLike) -> Reals:
        check_is_fitted(self)
        with reading("X"):
            refuse_false_numbers("X", X)
            points = check_array(X, ensure_all_finite=False, ensure_min_samples=0)
            validate_data(self, X, reset=False, skip_check_array=True)
        # scikit-learn compares only names that are strings.
        if self._model.names:
            check_names("X", column_names(X), self._model.names)
        points = finite("X", points)
        if self._inverse is not None:
            points = _coordinates(points, self._inverse)
        return self._model.predict(points)

    @property
    def edges_(self) -> list[Reals]:
        """For each axis, the edges between its cells."""
        return self._grid.edges

    def _counts(self, d: int) -> Integers:
        return np.array(integers("resolution", self.resolution, d, MAX_RESOLUTION))

    def _search_sample(self, points: Reals, values: Reals) -> tuple[Reals, Reals]:
        """The points and targets from which a resolution is chosen. More axes get fewer rows."""
        n, d = points.shape
        rows = some_rows(n, min(max(2**18 // d, 2**12), 2**15))
        return points[rows], targets(finite("y", values)[rows], self.aggregate == "majority")

    def _cells_in_domain(self, points: Reals, values: Reals, X: object) -> tuple[Grid, Integers]:
        """Equal cells of the given domain, and the samples' labels."""
        n, d = points.shape
        low, high = box(self.domain, d)
        if self.resolution is None:
            sample, wanted = self._search_sample(finite("X", points), values)
            places = (sample.clip(low, high) - low) / steps(low, high, 1)
            counts = np.minimum(choose_counts(list(places.T), wanted, n), most_cells(low, high))
        else:
            counts = self._counts(d)
        grid = Grid(low, high, counts)
        labels, complete = grid.locate(points, strict=True)
        if complete:
            return grid, labels
        if (beyond := outside(finite("X", points), low, high, X)).any():
            row, axis = np.argwhere(beyond)[0]
            raise InputError(
                f"sample {row} is outside the domain: its coordinate {axis} is "
                f"{points[row, axis]}, not from {low[axis]} to {high[axis]}"
            )
        return grid, grid(points)

    def _cells_around(
        self, points: Reals, values: Reals
    ) -> tuple[Grid | UnevenGrid, tuple[Reals, Reals]]:
        """Cells for samples that came without a domain, and the box that they cut."""
        n, d = points.shape
        low, high = _corners(points)
        reach = abs(np.r_[low, high]).max()
        if not np.isfinite(reach):
            finite("X" if self.basis is None else "X in the basis", points)
        if self.resolution is None:
            sample, wanted = self._search_sample(points, values)
            axes = [Ranks(column) for column in sample.T]
            counts = choose_counts([axis.places for axis in axes], wanted, n)
            return UnevenGrid(list(map(Ranks.edges, axes, counts))), (low, high)
        counts = self._counts(d)
        if self.basis is None:
            least, greatest = fences(points)
            for axis in np.flatnonzero((low < least) | (high > greatest)):
                column = points[:, axis]
                usual = column[(least[axis] <= column) & (column <= greatest[axis])]
                low[axis], high[axis] = usual.min(), usual.max()
            return Grid(low, high, np.minimum(counts, most_cells(low, high))), (low, high)
        if reach > MAX_RESOLUTION / counts.max():
            raise InputError(f"the samples lie over {MAX_RESOLUTION:,} cells from the origin")
        first = np.floor(np.minimum(low, 0) * counts)
        last = np.ceil(np.maximum(high, 1) * counts)
        low, high = first / counts, last / counts
        return Grid(low, high, (last - first).astype(np.int64)), (low, high)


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
