"""Checks of the real arrays that users pass to the regression learners."""

import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anova_verify.model.errors import InputError

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]


class NotNumbersError(InputError, TypeError):
    """An argument is no array of real numbers."""


def reals(name: str, value: Any) -> Reals:
    """`value` as an array of floats, without a copy if it is one."""
    # A sparse matrix can only exist once scipy.sparse is loaded.
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value):
        raise NotNumbersError(f"{name} is sparse, which is not supported: pass {name}.toarray()")
    if value is None:
        raise NotNumbersError(f"{name} should be a 1d array or a table of numbers, not None")
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked entries: drop or fill them")
    try:
        array = np.asarray(value)
        if array.dtype.kind != "c":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise NotNumbersError(f"{name} must be an array of real numbers: {error}") from None
    raise NotNumbersError(f"Complex data not supported: {name} must be real")


def finite(name: str, value: object) -> Reals:
    """As `reals`, but NaN and infinity are refused, with their place."""
    array = reals(name, value)
    if not np.isfinite(array).all():
        place = np.unravel_index(np.argmin(np.isfinite(array)), array.shape)
        entry = f"{name}[{', '.join(map(str, place))}]" if place else name
        found = "NaN" if np.isnan(array[place]) else "infinity"
        raise InputError(f"{name} must be finite, and {entry} is {found}")
    return array


def rows(name: str, value: ArrayLike, d: int | None = None, reader: str = "the model") -> Reals:
    """`value` as an (n, d) array. The messages have the wording that scikit-learn's checks want."""
    array = reals(name, value)
    if array.ndim != 2:
        raise InputError(
            f"{name} must have shape (n, {d or 'd'}), not {array.shape}. Reshape your data: "
            "reshape(-1, 1) makes one variable, reshape(1, -1) one point"
        )
    width = array.shape[1]
    if width == 0:
        raise InputError(
            f"{name} has 0 feature(s) (shape={array.shape}) while a minimum of 1 is required."
        )
    if d is not None and width != d:
        raise InputError(
            f"{name} has {width} features, but {reader} is expecting {d} features as input"
        )
    return array


def responses(name: str, value: ArrayLike, n: int) -> Reals:
    """One number, or one row of them, for each of n ≥ 1 samples."""
    array = reals(name, value)
    if n == 0:
        raise InputError("there must be at least one sample, and there are none")
    if array.ndim not in (1, 2) or len(array) != n or array.size == 0:
        raise InputError(f"{name} must have shape ({n},) or ({n}, outputs), not {array.shape}")
    return array


def box(domain: ArrayLike, d: int) -> tuple[Reals, Reals]:
    """The lower and the upper corner, from one (low, high) pair or a pair for each variable."""
    sides = finite("domain", domain)
    if sides.shape not in ((2,), (d, 2)):
        raise InputError(
            f"domain must be one (low, high) pair or {d} of them, not of shape {sides.shape}"
        )
    low, high = np.broadcast_to(sides, (d, 2)).T.copy()
    if (low >= high).any():
        i = np.argmax(low >= high)
        raise InputError(f"domain needs low < high, and x{i} has ({low[i]}, {high[i]})")
    return low, high


def most_cells(low: Reals, high: Reals) -> Integers:
    """For each axis, how many cells floats can tell apart."""
    least = np.maximum(8 * np.spacing(np.maximum(abs(low), abs(high))), 1e-300)
    return np.asarray(np.maximum(high / least - low / least, 1), np.int64)


def steps(low: Reals, high: Reals, counts: Integers | int) -> Reals:
    """The width of a cell along each axis, which floats must be able to resolve."""
    with np.errstate(over="ignore"):
        step = (high - low) / counts
    bad = np.isinf(step) | (counts > most_cells(low, high))
    if bad.any():
        i = np.argmax(bad)
        raise InputError(
            f"floats cannot cut the range ({low[i]}, {high[i]}) of x{i} into "
            f"{np.broadcast_to(counts, bad.shape)[i]:,} cells: rescale it"
        )
    return step
