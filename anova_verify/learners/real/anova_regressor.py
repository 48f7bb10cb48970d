"""`AnovaRegressor`: the scikit-learn estimator that fits an `AnovaModel` to samples."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from anova_verify.learners.real.columns import is_categorical, read_columns, refuse_numbers_as_text
from anova_verify.learners.real.from_samples import fit_model
from anova_verify.learners.real.inputs import (
    Names,
    Reals,
    column_names,
    finite,
    reading,
    reals,
    refuse_false_numbers,
    variable_number,
)
from anova_verify.model.errors import InputError, brief, integer


class AnovaRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A sum of lattice tables on at most `order` variables each, by penalised least squares.

    It chooses its components, resolutions and smoothing. After `fit`, `model_` is the `AnovaModel`.
    NaN and None are missing values. A column of words, or of a categorical type, holds categories.

    categorical: the names or numbers of further columns whose numbers are codes of categories.

    >>> X = np.random.default_rng(0).uniform(-1, 1, (500, 4))
    >>> list(AnovaRegressor().fit(X, X[:, 0] * X[:, 3]).model_.sobol().sets)[0]
    (0, 3)
    """

    def __init__(self, order: int = 2, *, categorical: Sequence[str | int] | None = None) -> None:
        self.order = order
        self.categorical = categorical

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from n rows and n values. A failure changes nothing."""
        order = integer("order", self.order, 1)
        columns = read_columns("X", _checked(X))
        if y is None:
            raise InputError("fit requires y to be passed, but the target y is None")
        with reading("y"):
            refuse_false_numbers("y", y)
            target = finite("y", column_or_1d(y, warn=True))
        if not columns or not len(target) or len(columns[0]) != len(target):
            raise InputError(f"X needs a column, and a row for each of the {len(target)} values")
        given = column_names(X) if hasattr(X, "columns") else ()
        weights = _weights(sample_weight, len(target))
        coded = self._coded(given, len(columns))
        coded |= {i for i, dtype in enumerate(getattr(X, "dtypes", ())) if is_categorical(dtype)}
        for i, column in enumerate(columns):
            if i not in coded:
                refuse_numbers_as_text(given[i] if given else f"x{i}", column)
        model = fit_model(columns, target, weights, order, given, coded)
        with reading("X"):
            validate_data(self, X, skip_check_array=True)
        self.model_ = model
        return self

    def predict(self, X: ArrayLike) -> Reals:
        check_is_fitted(self)
        table = _checked(X)
        with reading("X"):
            validate_data(self, X, reset=False, skip_check_array=True)
        return self.model_(table)

    @property
    def feature_importances_(self) -> Reals:
        """The total Sobol index of each column."""
        check_is_fitted(self)
        return self.model_.sobol().total

    def _coded(self, names: Names, d: int) -> set[int]:
        listed = () if self.categorical is None else self.categorical
        if isinstance(listed, str) or not np.iterable(listed):
            raise InputError(f"categorical must be a list of columns, not {brief(listed)}")
        return {variable_number("categorical", column, names, d) for column in listed}


def _checked(X: Any) -> Any:
    """A data frame as it is, and anything else as an array that scikit-learn accepts."""
    if hasattr(X, "columns"):
        return X
    with reading("X"):
        X = np.array(X, object) if isinstance(X, list | tuple) else X
        refuse_false_numbers("X", X)
        return check_array(X, dtype=None, ensure_all_finite=False)


def _weights(given: ArrayLike | None, n: int) -> Reals:
    weights = np.ones(n) if given is None else reals("sample_weight", given)
    if weights.shape not in ((), (n,)):
        raise InputError(f"sample_weight must have shape ({n},), not {weights.shape}")
    if finite("sample_weight", weights).min() < 0 or not weights.any():
        raise InputError("sample_weight must not be negative, nor all weights be zero")
    return np.broadcast_to(weights, n)
