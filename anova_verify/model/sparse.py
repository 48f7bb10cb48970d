"""Matrices over GF(2) that keep only the places of their ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from operator import lt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anova_verify.model.bits import MAX_CELLS, Bits, is_bit_string, sequence, to_array, to_strings
from anova_verify.model.errors import InputError, brief, within

Places = NDArray[np.int64]
# A row in a question: a bit string, or the columns of its ones in ascending order.
Row = str | tuple[int, ...]
Rows = tuple[Row, ...]

MAX_TERMS = 2**25
# A matrix with at most this many entries is always written as bit strings.
SMALL = 2**16


@dataclass(frozen=True, eq=False)
class Sparse:
    """Row i has its ones in the columns `items[edges[i] : edges[i + 1]]`, in ascending order."""

    width: int
    edges: Places
    items: Places

    @staticmethod
    def from_ones(height: int, width: int, rows: ArrayLike, columns: ArrayLike) -> "Sparse":
        """The sum of a one at each (row, column): a place that is given twice cancels."""
        places = np.asarray(rows, np.int64) * width + np.asarray(columns, np.int64)
        places, counts = np.unique(places, return_counts=True)
        return Sparse._from_places(height, width, places[counts % 2 == 1])

    @staticmethod
    def from_bits(bits: Bits) -> "Sparse":
        return Sparse._from_places(len(bits), bits.shape[1], np.flatnonzero(bits != 0))

    @staticmethod
    def _from_places(height: int, width: int, places: Places) -> "Sparse":
        """From the ascending places of the ones, counted row after row."""
        edges = places.searchsorted(np.arange(height + 1) * width)
        return Sparse(width, edges, places % max(width, 1))

    @staticmethod
    def from_rows(rows: Sequence[str | Sequence[int]], width: int) -> "Sparse":
        """From rows that are known to be well formed."""
        texts = [row for row in rows if isinstance(row, str)]
        if len(texts) == len(rows):
            return Sparse.from_bits(to_array(texts, width))
        lists = [_columns(row) for row in rows]
        edges = np.cumsum([0, *map(len, lists)])
        return Sparse(width, edges, np.fromiter(chain.from_iterable(lists), np.int64))

    def __len__(self) -> int:
        return len(self.edges) - 1

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    @property
    def weights(self) -> Places:
        """The number of ones in each row."""
        return self.edges[1:] - self.edges[:-1]

    @cached_property
    def owners(self) -> Places:
        """The row of each item."""
        return np.repeat(np.arange(len(self)), self.weights)

    @cached_property
    def transposed(self) -> "Sparse":
        places = np.sort(self.items * np.int64(len(self)) + self.owners)
        return Sparse._from_places(self.width, len(self), places)

    def lists(self) -> list[tuple[int, ...]]:
        items = self.items.tolist()
        return [tuple(items[start:stop]) for start, stop in pairwise(self.edges.tolist())]

    def bits(self) -> Bits:
        within("matrix entries", len(self) * self.width, MAX_CELLS)
        bits = np.zeros(self.shape, np.uint8)
        bits[self.owners, self.items] = 1
        return bits

    def rows(self) -> Rows:
        """As a question holds it."""
        listed = suits_lists(len(self) * self.width, len(self.items))
        return tuple(self.lists()) if listed else to_strings(self.bits())

    def take(self, rows: ArrayLike) -> "Sparse":
        """These rows, in this order."""
        chosen = np.asarray(rows, np.int64)
        weights = self.weights[chosen]
        edges = np.append(0, np.cumsum(weights))
        places = np.repeat(self.edges[chosen] - edges[:-1], weights) + np.arange(edges[-1])
        return Sparse(self.width, edges, self.items[places])

    def above(self, other: "Sparse") -> "Sparse":
        """Its rows, and then the other's."""
        edges = np.append(self.edges, len(self.items) + other.edges[1:])
        return Sparse(self.width, edges, np.append(self.items, other.items))

    def moved(self, permutation: ArrayLike) -> "Sparse":
        """The matrix whose column j is this one's column permutation[j]."""
        return Sparse.from_ones(*self.shape, self.owners, np.argsort(permutation)[self.items])

    def beside(self, column: ArrayLike) -> "Sparse":
        """With one more column, which has these bits."""
        rows = np.flatnonzero(column)
        edges = self.edges + rows.searchsorted(np.arange(len(self) + 1))
        return Sparse(
            self.width + 1, edges, np.insert(self.items, self.edges[rows + 1], self.width)
        )

    def times(self, other: "Sparse") -> "Sparse":
        """The product: each row says which rows of the other to add."""
        within("terms in a product", int(other.weights[self.items].sum()), MAX_TERMS)
        terms = other.take(self.items)
        return Sparse.from_ones(len(self), other.width, self.owners[terms.owners], terms.items)

    def failed(self, support: Iterable[int]) -> Places:
        """The rows with an odd number of ones in these columns."""
        inside = np.zeros(self.width, bool)
        inside[list(support)] = True
        return np.flatnonzero(np.bincount(self.owners[inside[self.items]]) % 2)


def suits_lists(entries: int, ones: int) -> bool:
    """Whether a matrix is written in lists: if it is large, and at most an eighth of it is ones."""
    return entries > SMALL and 8 * ones <= entries


def checked_rows(name: str, rows: object, width: int) -> Rows:
    """Each row must be `width` bits, or a list of columns in ascending order."""
    if isinstance(rows, _Checked) and rows.width == width:
        return rows
    checked: list[Row] = []
    for number, row in enumerate(sequence(name, rows)):
        if is_bit_string(row, width):
            checked.append(row)
        elif isinstance(row, list | tuple) and _ascending(row, width):
            checked.append(tuple(row))
        else:
            raise InputError(
                f"{name}: row {number} must be {width} bits, or a list of columns below {width} "
                f"in ascending order, not {brief(row)}"
            )
    within("matrix entries", sum(map(len, checked)), MAX_CELLS)
    result = _Checked(checked)
    result.width = width
    return result


class _Checked(tuple[Row, ...]):
    """Rows that `checked_rows` has passed, so that a derived question need not check them again."""

    width: int


def _ascending(row: Sequence[Any], width: int) -> bool:
    return set(map(type, row)) <= {int} and all(map(lt, (-1, *row), (*row, width)))


def _columns(row: str | Sequence[int]) -> Sequence[int]:
    return [j for j, bit in enumerate(row) if bit == "1"] if isinstance(row, str) else row
