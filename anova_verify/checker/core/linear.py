"""Plain linear algebra over GF(2): elimination on rows held as integers."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.session import Monitor
from anova_verify.model.bits import Bits, to_mask
from anova_verify.model.errors import within
from anova_verify.model.sparse import Row

Indices = NDArray[np.intp]

MAX_ELIMINATED = 2**31


def masks(matrix: Bits) -> list[int]:
    """Each row as an integer whose bit i is column i."""
    packed = np.packbits(matrix, 1, "little")
    data, size = packed.tobytes(), packed.shape[1]
    return [int.from_bytes(data[i * size : (i + 1) * size], "little") for i in range(len(matrix))]


def packed_rows(rows: Collection[int], length: int) -> NDArray[np.uint8]:
    """Bit i of each row is bit i % 8 of its byte i // 8."""
    size = -(-length // 8)
    data = b"".join([row.to_bytes(size, "little") for row in rows])
    return np.frombuffer(data, np.uint8).reshape(len(rows), size)


def triangular(rows: Iterable[int], tick: Monitor) -> dict[int, int]:
    """A basis of the rows' span, by the index of each row's highest bit: its *pivot*."""
    basis: dict[int, int] = {}
    for number, row in enumerate(rows):
        while (pivot := row.bit_length() - 1) in basis:
            row ^= basis[pivot]
        if row:
            basis[pivot] = row
        if number % 32 == 31:
            tick("eliminating")
    return basis


def echelon(rows: Iterable[int], tick: Monitor) -> dict[int, int]:
    """The same, reduced: no row has another's pivot."""
    basis, lower_pivots = triangular(rows, tick), 0
    for number, pivot in enumerate(sorted(basis)):
        while others := basis[pivot] & lower_pivots:
            basis[pivot] ^= basis[others.bit_length() - 1]
        lower_pivots |= 1 << pivot
        if number % 32 == 31:
            tick("eliminating")
    return basis


class Span:
    """The span of some rows of a question, each with `length` entries."""

    def __init__(self, rows: Sequence[Row], length: int, tick: Monitor) -> None:
        within("entries to eliminate", min(len(rows), length) * length, MAX_ELIMINATED)
        self.basis = echelon(map(row_mask, rows), tick)
        self.pivots = row_mask(list(self.basis))

    def holds(self, vector: int) -> bool:
        while pivots := vector & self.pivots:
            vector ^= self.basis[pivots.bit_length() - 1]
        return vector == 0


def row_mask(row: str | Sequence[int]) -> int:
    """A bit string, or distinct columns, as an integer whose bit i is column i."""
    if isinstance(row, str):
        return to_mask(row)
    if len(row) <= 32:  # For a long row, so many long sums would be slow.
        return sum([1 << int(column) for column in row])
    packed = bytearray(max(row, default=0) // 8 + 1)
    for column in row:
        packed[column // 8] |= 1 << column % 8
    return int.from_bytes(packed, "little")
