"""Points and monomials in their three forms.

A bit string has `x0` first, a bit array has a row per point, and bit i of a mask is `xi`.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeGuard

import numpy as np
from numpy.typing import NDArray

from anova_verify.model.errors import InputError, brief, integer, within

Bits = NDArray[np.uint8]
Monomial = tuple[int, ...]

MAX_D = 10_000
MAX_CELLS = 2**28


def ball_size(d: int, k: int) -> int:
    """A(d, k): the number of subsets of at most k out of d elements."""
    if k >= d:
        return 1 << d
    total, term = 0, 1
    for i in range(k + 1):
        total += term
        term = term * (d - i) // (i + 1)
    return total


def sequence(name: str, value: object) -> tuple[object, ...]:
    """The items of a list-like argument. Text and mappings are no lists."""
    scalar = isinstance(value, str | bytes | dict) or getattr(value, "ndim", 1) == 0
    if scalar or not isinstance(value, Iterable):
        raise InputError(f"{name} must be a list, not {brief(value)}")
    return tuple(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool):
        raise InputError(f"{name} must be true or false, not {brief(value)}")
    return bool(value)


def monomial(variables: object, d: int) -> Monomial:
    """A set of variable numbers below d, as a sorted tuple."""
    numbers = sequence("a set of variables", variables)
    return tuple(sorted({integer("a variable number", i, 0, d - 1) for i in numbers}))


def distinct_monomials(items: object, d: int) -> tuple[Monomial, ...]:
    """The monomials in the standard order. A repeated one is refused."""
    found: set[Monomial] = set()
    for item in sequence("a collection of sets", items):
        variables = monomial(item, d)
        if variables in found:
            raise InputError(f"the set {brief(list(variables))} is given twice")
        found.add(variables)
    return by_degree(found)


def by_degree(monomials: Iterable[Monomial]) -> tuple[Monomial, ...]:
    """In the standard order: by degree, then as in a dictionary."""
    return tuple(sorted(sorted(monomials), key=len))


def is_bit_string(row: object, width: int) -> TypeGuard[str]:
    if not isinstance(row, str) or len(row) != width:
        return False
    return row.isascii() and not row.encode().translate(None, b"01")


def bit_strings(name: str, rows: object, width: int) -> tuple[str, ...]:
    """The rows, each checked to be text of `width` bits."""
    checked = []
    for number, row in enumerate(sequence(name, rows)):
        if not is_bit_string(row, width):
            raise InputError(f"{name}: row {number} must be {width} bits, not {brief(row)}")
        checked.append(row)
    return tuple(checked)


def to_mask(bits: str) -> int:
    return int(bits[::-1], 2)


def to_string(mask: int, width: int) -> str:
    return format(mask, f"0{width}b")[::-1]


def monomial_mask(variables: Iterable[int]) -> int:
    return sum(1 << i for i in variables)


def mask_monomial(mask: int) -> Monomial:
    variables = []
    while mask:
        variables.append(mask.bit_length() - 1)
        mask ^= 1 << variables[-1]
    return tuple(variables[::-1])


def to_array(rows: Sequence[str], width: int) -> Bits:
    digits = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), width)
    return np.asarray(digits & 1, np.uint8)


def to_strings(array: Bits) -> tuple[str, ...]:
    text, width = (array.astype(np.uint8) + ord("0")).tobytes().decode(), array.shape[1]
    return tuple([text[i * width : (i + 1) * width] for i in range(len(array))])


def evaluation_matrix(points: Bits, monomials: Sequence[Monomial]) -> Bits:
    """The thesis's matrix A: entry (i, j) is the value of monomial j at point i."""
    within("matrix entries", len(points) * len(monomials), MAX_CELLS)
    columns = np.ascontiguousarray(points.T, np.uint8)
    matrix = np.ones((len(monomials), len(points)), np.uint8)
    start = 0
    for _, run in groupby(monomials, len):
        variables = np.array(list(run), np.intp)
        for factor in variables.T:
            matrix[start : start + len(variables)] &= columns[factor]
        start += len(variables)
    return matrix.T
