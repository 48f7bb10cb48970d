"""Bits as we hand them to a user's code: in arrays on which arithmetic does not wrap."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.model.bits import Bits

Integers = NDArray[np.integer[Any]]

# A number of this many bits is exact in int64, and in the float64 that int64 and uint64 make.
EXACT_BITS = 53

# A bound on the size of a result, from those of its operands and the length of their last axes.
_RESULT_SIZE: dict[np.ufunc, Callable[[int, int, int], int]] = {
    np.add: lambda a, b, length: a + b,
    np.subtract: lambda a, b, length: a + b,
    np.multiply: lambda a, b, length: a * b,
    np.matmul: lambda a, b, length: a * b * length,
    np.left_shift: lambda a, b, length: a << min(b, 64),
    np.power: lambda a, b, length: a ** min(b, 64),
}


def as_integers(bits: Bits) -> Integers:
    """A copy in int64. If the bits of a row, read as a number, could overflow, it is `Widening`."""
    integers = bits.astype(np.int64)
    return integers if bits.shape[-1] <= EXACT_BITS else integers.view(Widening)


class Widening(np.ndarray[Any, np.dtype[np.integer[Any]]]):
    """An array whose entries come out as Python's integers, and whose arithmetic widens.

    A result is held in int64 where it is below 2^53, and otherwise in Python's integers. A cast to
    another type gives a plain array. Words of uint64 wrap as in numpy, as hash functions want.

    >>> row = np.ones(70, np.uint8).view(Widening)
    >>> sum(b << i for i, b in enumerate(row)) == (row << np.arange(70)).sum() == 2**70 - 1
    True
    """

    def __getitem__(self, key: Any) -> Any:
        item = super().__getitem__(key)
        return int(item) if isinstance(item, np.integer) and self._widens else item

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist()) if self.ndim == 1 and self._widens else super().__iter__()

    def astype(self, dtype: Any, *arguments: Any, **options: Any) -> Any:
        array = np.asarray(self).astype(dtype, *arguments, **options)
        return array.view(Widening) if array.dtype == np.int64 else array

    def __neg__(self) -> Any:
        return 0 - self

    def dot(self, other: Any, out: Any = None) -> Any:
        if out is None and self.ndim <= 2 and np.ndim(other) in (1, 2):
            return self @ other
        return np.asarray(self).dot(other, out)

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **options: Any) -> Any:
        operands = [_plain(operand) for operand in inputs]
        if "out" in options:
            options["out"] = tuple(map(_plain, options["out"]))
        if "where" in options:
            options["where"] = _plain(options["where"])
        if self._widens and method == "__call__" and ufunc in _RESULT_SIZE and not options:
            operands = _widened(ufunc, operands)
        result = getattr(ufunc, method)(*operands, **options)
        integers = isinstance(result, np.ndarray) and result.dtype.kind in "iu"
        return result.view(Widening) if integers else result

    @property
    def _widens(self) -> bool:
        return self.dtype.kind in "iu" and self.dtype != np.uint64


def _plain(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, Widening) else value


def _widened(ufunc: np.ufunc, operands: list[Any]) -> list[Any]:
    """Two operands, in a type that holds the result if both are integers."""
    # numpy would read a list of large integers as floats.
    arrays = [np.array(x, object) if isinstance(x, list) else np.asarray(x) for x in operands]
    if not all(map(_holds_integers, arrays)):
        return operands
    left, right = (max(int(x.max(initial=0)), -int(x.min(initial=0))) for x in arrays)
    size = _RESULT_SIZE[ufunc](left, right, max(arrays[0].shape[-1:], default=1))
    # A sum along an axis must still fit.
    kind = np.int64 if max(size, left, right) < 2**EXACT_BITS else object
    return [x.astype(kind, copy=False) for x in arrays]


def _holds_integers(array: NDArray[Any]) -> bool:
    if array.dtype == object:
        return all(isinstance(entry, int) for entry in array.flat)
    return array.dtype.kind in "iub"
