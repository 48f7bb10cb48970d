"""Bit arrays: a user's rows checked, rows packed into words, and the standard sets of points."""

import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.model.bits import MAX_CELLS, MAX_D, Bits, Monomial, ball_size, sequence
from anova_verify.model.errors import InputError, brief, integer, within

# Bit i of a packed row is bit i % 64 of its word i // 64.
Words = NDArray[np.uint64]
Indices = NDArray[np.intp]

VARIABLE = re.compile(r"x[_ .]?([0-9]{1,9})", re.IGNORECASE)


def variable_columns(
    names: Sequence[object], d: int | None, first: int | None = None
) -> list[int] | None:
    """The column of each variable, or None if no name is a variable's.

    The names count from `first`, which by default is 0 or 1, as they show.

    >>> variable_columns(["id", "X2", "X1"], 2)
    [2, 1]
    """
    matches = (VARIABLE.fullmatch(str(name).strip()) for name in names)
    found = sorted((int(match[1]), j) for j, match in enumerate(matches) if match)
    if not found:
        return None
    d = d or len(found)
    first = min(found[0][0], 1) if first is None else first
    if [i for i, _ in found] != list(range(first, first + d)):
        raise InputError(
            f"the header must name each of x{first} to x{first + d - 1} once, but it has "
            f"{len(found)} variables, from x{found[0][0]} to x{found[-1][0]}"
        )
    return [j for _, j in found]


def as_matrix(rows: Any, name: str) -> Bits:
    """As `as_bits`, of any width. A flat list of bits is one row.

    >>> as_matrix([1, 0, 1], "the matrix").tolist()
    [[1, 0, 1]]
    """
    if hasattr(rows, "toarray") and rows.ndim == 1:
        rows = rows.reshape(1, -1)
    if not hasattr(rows, "shape"):
        rows = sequence(name, rows)
    first = next(iter(rows), "") if len(getattr(rows, "shape", [0])) == 1 else ""
    flat = not isinstance(first, str) and not np.iterable(first)
    return as_bits([rows] if flat else rows, None, name)


def as_bits(rows: Any, width: int | None, name: str) -> Bits:
    """An array, nested lists, bit strings or a scipy sparse matrix as an (n, width) uint8 array.

    With no `width`, the first row sets it. The result may share memory with `rows`. In a data
    frame of points, columns named x0, x1, … are those variables, wherever they stand.

    >>> as_bits(["01", [1, True]], 2, "points").tolist()
    [[0, 1], [1, 1]]
    """
    if width and hasattr(rows, "columns") and not callable(rows.columns):
        names = list(rows.columns)
        if columns := variable_columns(names, width):
            rows = rows[[names[j] for j in columns]]
    if hasattr(rows, "toarray"):
        within(f"entries in {name}", int(rows.shape[0]) * int(rows.shape[-1]), MAX_CELLS)
        rows = rows.toarray()
    if hasattr(rows, "__array__") and np.ndim(rows) == 2:
        array = _plain_array(rows, name)
        if width is not None and array.shape[1] != width:
            raise InputError(f"{name}: each row must be {width} bits, not {array.shape[1]}")
        return _zeros_and_ones(array, name)
    checked: list[Bits] = []
    for number, row in enumerate(sequence(name, rows)):
        checked.append(as_vector(row, width, f"{name}, row {number}"))
        width = len(checked[-1])
    if width is None:
        raise InputError(f"{name} has no rows")
    return np.array(checked, np.uint8).reshape(len(checked), width)


def as_vector(values: Any, length: int | None, name: str) -> Bits:
    """One row of bits (a point, a truth table, an oracle's answers) as a uint8 array."""
    if isinstance(values, str):
        if rest := values.lstrip("01"):
            place = len(values) - len(rest)
            raise InputError(f"{name}: entry {place} must be 0 or 1, not {rest[0]!r}")
        array = np.frombuffer(values.encode(), np.uint8) & 1
    elif hasattr(values, "__array__"):
        array = _plain_array(values, name)
    elif isinstance(values, set | frozenset):
        raise InputError(f"{name} must be a list of bits, not a set")
    else:
        items = sequence(name, values)
        plain = all(issubclass(kind, int | np.integer | np.bool) for kind in set(map(type, items)))
        array = np.array(items) if plain else np.fromiter(items, object)
    if array.ndim != 1:
        raise InputError(f"{name} must be a list of bits, not an array of shape {array.shape}")
    if length is not None and len(array) != length:
        raise InputError(f"{name} must be {length:,} bits, not {len(array):,}")
    return _zeros_and_ones(array, name)


def _plain_array(value: Any, name: str) -> NDArray[Any]:
    if type(value) is not np.ndarray and np.ma.is_masked(value):
        raise InputError(f"{name} must have no masked entries")
    # The galois package keeps the field on the array's class.
    if hasattr(type(value), "characteristic") and type(value).order != 2:
        raise InputError(f"{name} must be over GF(2), not GF({type(value).order})")
    return np.asarray(value)


def _zeros_and_ones(array: NDArray[Any], name: str) -> Bits:
    # A negative integer has high bits set, so one pass finds every entry that is no bit.
    if array.dtype.kind in "biu" and 0 <= np.bitwise_or.reduce(array, axis=None) <= 1:
        return np.ascontiguousarray(array, np.uint8)
    if array.dtype.kind in "iuf":
        good = (array == 0) | (array == 1)
    else:
        good = np.fromiter(map(_is_bit, array.flat), bool).reshape(array.shape)
    if not good.all():
        place = np.unravel_index(np.argmin(good), good.shape)
        row = f", row {place[0]}" if array.ndim == 2 else ""
        found = brief(array.item(place))
        raise InputError(f"{name}{row}: entry {place[-1]} must be 0 or 1, not {found}")
    return np.ascontiguousarray(array, np.uint8)


def _is_bit(value: object) -> bool:
    return not isinstance(value, Sized) and value in {0, 1}


def word_count(width: int) -> int:
    return -(-width // 64)


def pack(bits: Bits) -> Words:
    """The last axis in 64-bit words, padded with zeros."""
    packed = np.packbits(bits, axis=-1, bitorder="little")
    padded = np.zeros((*bits.shape[:-1], 8 * word_count(bits.shape[-1])), np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


def pack_masks(masks: Iterable[int], width: int) -> Words:
    """A read-only packed row, of at least one word, for each integer."""
    words = max(word_count(width), 1)
    packed = b"".join(mask.to_bytes(8 * words, "little") for mask in masks)
    return np.frombuffer(packed, np.uint64).reshape(-1, words)


def unpack(words: Words, width: int) -> Bits:
    packed = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(packed, axis=-1, count=width, bitorder="little")


def row_keys(words: Words) -> NDArray[Any]:
    """Each packed row as one item, for sorting and looking up. They sort as their bytes do."""
    if words.shape[1] == 1:
        return words[:, 0].byteswap()
    return np.ascontiguousarray(words).view(f"V{8 * words.shape[1]}")[:, 0]


def places_of_ones(words: Words) -> Indices:
    """Row after row. Only nonzero bytes are unpacked, since rows may be long."""
    packed = np.ascontiguousarray(words).view(np.uint8)
    # numpy finds the true entries of a flat array of booleans several times faster than any others.
    octets = np.flatnonzero(packed != 0)
    bits = np.flatnonzero(np.unpackbits(packed.take(octets), bitorder="little").view(bool))
    places: Indices = (8 * (octets % packed.shape[1])).take(bits >> 3) + (bits & 7)
    return places


def degrees(masks: Words) -> Indices:
    counts: Indices = np.einsum("ij->i", np.bitwise_count(masks), dtype=np.intp)
    return counts


def listed_terms(masks: Words) -> tuple[list[Monomial], Indices]:
    """Distinct packed terms as tuples, by degree and then in dictionary order, and their rows."""
    sizes = degrees(masks)
    rows = [np.flatnonzero(sizes == 0)]
    terms: list[Monomial] = [()] * len(rows[0])
    for degree in sorted(set(sizes.tolist()) - {0}):
        level = np.flatnonzero(sizes == degree)
        # numpy sorts 16-bit keys by radix, and no variable's number is larger.
        columns = places_of_ones(masks[level]).astype(np.int16).reshape(-1, degree).T
        order = np.lexsort(columns[::-1])
        terms += zip(*columns[:, order].tolist(), strict=True)
        rows.append(level[order])
    return terms, np.concatenate(rows)


def cube(d: int) -> Bits:
    """All 2^d points, in the order of a truth table."""
    d = integer("d", d, 0, MAX_D)
    within("bits in the list of points", d << d, MAX_CELLS)
    return unpack(np.arange(1 << d, dtype=np.uint64)[:, None], d)


def ball(d: int, k: int) -> Bits:
    """The points with at most k zeros, fewest first. Their complements have at most k ones.

    >>> ball(3, 1).tolist()
    [[1, 1, 1], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
    """
    d, k = integer("d", d, 0, MAX_D), integer("ball", k)
    within("bits in the list of points", d * ball_size(d, k), MAX_CELLS)
    return unpack(~np.concatenate(subsets(d, k)), d)


def extensions(d: int, k: int) -> Iterator[tuple[Indices, Indices]]:
    """For each size from 1 to k, the subsets of d variables in the order of their masks.

    A subset is a pair: the place among the smaller subsets of all but its last variable, and that
    variable. The subsets of the first c variables always come first.
    """
    for size in range(1, min(k, d) + 1):
        counts = np.array([comb(last, size - 1) for last in range(d)])
        starts = (counts.cumsum() - counts).repeat(counts)
        yield np.arange(len(starts)) - starts, np.arange(d).repeat(counts)


def subsets(d: int, k: int) -> list[Words]:
    """For each size from 0 to k, the packed subsets, in the order of `extensions`."""
    levels = [np.zeros((1, word_count(d)), np.uint64)]
    for rest, last in extensions(d, k):
        level = levels[-1].take(rest, axis=0)
        level[np.arange(len(last)), last >> 6] |= np.uint64(1) << (last & 63).astype(np.uint64)
        levels.append(level)
    return levels
