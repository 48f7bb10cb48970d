"""Checks of the real arrays that users pass to the regression learners."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anova_verify.model.errors import InputError, brief, integer

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]
Names = tuple[str, ...]


class NotNumbersError(InputError, TypeError):
    """An argument is no array of real numbers."""


def refuse_false_numbers(name: str, value: Any) -> None:
    """Refuse what numpy and scikit-learn would turn into floats that mean something else.

    A date becomes a count of whatever tick it is stored in, NaT becomes −2^63, and a mask is lost.
    """
    if np.ma.isMaskedArray(value) and np.ma.is_masked(value):
        raise InputError(f"{name} has masked entries: drop or fill them")
    array = np.asarray(value)
    kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    # Some data frames have already made floats of their dates in `array`.
    columns = set(value.dtypes) if hasattr(value, "columns") and hasattr(value, "dtypes") else ()
    if re.search("(?i)date|time|duration|period|nattype", " ".join(map(str, [*kinds, *columns]))):
        raise NotNumbersError(
            f"{name} holds dates or durations, which are numbers only in a unit: convert them, "
            "as in (dates - start) / np.timedelta64(1, 'D')"
        )


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn a library's complaint about an argument into an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise NotNumbersError(f"cannot use {name}: {error}") from None


def reals(name: str, value: Any) -> Reals:
    """`value` as an array of floats, without a copy if it is one."""
    with reading(f"{name} as an array of real numbers"):
        refuse_false_numbers(name, value)
        array = np.asarray(value)
        if value is None or array.dtype.kind == "c":
            raise NotNumbersError(f"{name} must be real numbers, not {brief(value)}")
        return array.astype(np.float64, copy=False)


def finite(name: str, value: object) -> Reals:
    """As `reals`, but NaN and infinity are refused, with their place."""
    array = reals(name, value)
    if not np.isfinite(array).all():
        place = np.unravel_index(np.argmin(np.isfinite(array)), array.shape)
        entry = f"{name}[{', '.join(map(str, place))}]" if place else name
        found = "NaN" if np.isnan(array[place]) else "infinity"
        raise InputError(f"{name} must be finite, and {entry} is {found}")
    return array


def rows(name: str, value: ArrayLike, d: int | None = None) -> Reals:
    """`value` as a finite (n, d) array."""
    array = finite(name, value)
    if array.ndim != 2 or array.shape[1] == 0 or d not in (None, array.shape[1]):
        raise InputError(f"{name} must have shape (n, {d or 'd'}), not {array.shape}")
    return array


def integers(name: str, value: object, count: int, most: int | None = None) -> tuple[int, ...]:
    """`count` positive integers, given as one for all or as one for each."""
    given = np.asarray(value, object)
    if given.shape not in ((), (count,)):
        raise InputError(f"{name} must be one integer or {count}, not {brief(value)}")
    return tuple(integer(name, entry, 1, most) for entry in np.broadcast_to(given, count))


def column_names(points: object) -> Names:
    """The names of the variables in a data frame, or in one row of it. An array has none."""
    return tuple(map(str, points.columns)) if hasattr(points, "columns") else row_names(points)


def row_names(value: object) -> Names:
    """The names in a series or a data frame that has a row for each variable."""
    index = getattr(value, "index", ())
    labels = () if callable(index) else tuple(index)
    return labels if all(isinstance(label, str) for label in labels) else ()


def variable_number(name: str, variable: str | int, names: Names, d: int) -> int:
    """The number of a variable that is given by name or by number."""
    if not isinstance(variable, str):
        return integer(f"a variable's number in {name}", variable, 0, d - 1)
    if variable not in names:
        raise InputError(f"{name}: there is no variable {brief(variable)} in {brief(names)}")
    return names.index(variable)


def check_names(name: str, found: Names, known: Names) -> None:
    """Variables go by position, so refuse names that say otherwise.

    Where none are `known`, names such as x0 and x1 still say where they belong.
    """
    if not known and all(re.fullmatch("[xX]?_?[0-9]+", label) for label in found):
        known = tuple(sorted(found, key=lambda label: int(label.lstrip("xX_"))))
    if found and known and found != known:
        raise InputError(f"the names in {name} are {brief(found)}, and must be {brief(known)}")


def box(domain: object, d: int) -> tuple[Reals, Reals]:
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


def outside(points: Reals, low: Reals, high: Reals, given: object) -> NDArray[np.bool_]:
    """Which coordinates leave the box. `given` is what the user passed as `points`.

    A bound in lower precision is still that bound: the float32 0.1 lies in (0, 0.1).
    """
    short = np.float16 if getattr(given, "dtype", None) == np.float16 else np.float32
    nearest = np.clip(points, low, high)
    with np.errstate(over="ignore"):
        rounded = (nearest.astype(short) == points) | (points.astype(short) == nearest)
    return np.asarray((points != nearest) & ~rounded)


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
