"""The questions about light vectors: of a code, outside a subspace, in a coset, of a CSS code."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anova_verify.model.bits import bit_strings, flag
from anova_verify.model.errors import InputError, integer, within
from anova_verify.model.questions import MAX_LENGTH, Optimum
from anova_verify.model.sparse import Rows, Sparse, checked_rows

VARIANTS = ("outside", "observables", "syndrome", "coset")
MAX_STEPS = 2**30


@dataclass(frozen=True)
class NullWeight(Optimum):
    """The *code* is the null space of `rows`, or with `generator` their span.

    A *word* is a nonzero vector of the code, unless one of the `VARIANTS` is set. Then it is a
    vector of the code that is not in the span of `outside`, or on which some row of `observables`
    is odd; or any x with rows @ x = `syndrome`; or the sum of `coset` and a vector of the code.
    With `count`, the answer also says how many words are lightest.
    """

    kind = "null-weight"
    length: int
    rows: Rows
    generator: bool = False
    outside: Rows | None = None
    observables: Rows | None = None
    syndrome: str | None = None
    coset: str | None = None
    count: bool | None = None

    def __post_init__(self) -> None:
        length = integer("length", self.length, 1, MAX_LENGTH)
        rows = checked_rows("the matrix", self.rows, length)
        self._keep(length=length, rows=rows, generator=flag("generator", self.generator))
        given = [name for name in VARIANTS if getattr(self, name) is not None]
        if len(given) > 1:
            raise InputError(f"give {given[0]} or {given[1]}, not both")
        if self.outside is not None:
            self._keep(outside=checked_rows("outside", self.outside, length))
        if self.observables is not None:
            self._keep(observables=checked_rows("observables", self.observables, length))
        if self.syndrome is not None:
            if self.generator:
                raise InputError("a syndrome needs a matrix of checks; with generators give coset")
            bit_strings("the syndrome", [self.syndrome], len(rows))
        if self.coset is not None:
            if not self.generator:
                raise InputError("a coset needs a matrix of generators; with checks give syndrome")
            bit_strings("the coset", [self.coset], length)
        if self.count is not None:
            self._keep(count=flag("count", self.count) or None)

    @cached_property
    def matrix(self) -> Sparse:
        return Sparse.from_rows(self.rows, self.length)

    @cached_property
    def overlap(self) -> tuple[int, int] | None:
        """A row and a row of `outside` that share an odd number of columns, if there are such."""
        return odd_overlap(self.matrix, Sparse.from_rows(self.outside or (), self.length))

    @property
    def otherwise(self) -> str:
        plain = all(getattr(self, name) is None for name in VARIANTS)
        return "that space has no nonzero vector" if plain else "there is no such vector"

    def __str__(self) -> str:
        matrix = f"the listed {len(self.rows)} x {self.length} matrix over GF(2)"
        space = f"the {'row' if self.generator else 'null'} space of {matrix}"
        if self.outside is not None:
            other = f"the listed {len(self.outside)} x {self.length} matrix `outside`"
            word = f"vector in {space} and not in the row space of {other}"
        elif self.observables is not None:
            other = f"the listed {len(self.observables)} x {self.length} matrix of observables"
            word = f"vector in {space} and not in the null space of {other}"
        elif self.syndrome is not None:
            word = f"vector that has the listed syndrome under {matrix}"
        elif self.coset is not None:
            word = f"sum of the listed vector and a vector in {space}"
        else:
            word = f"nonzero vector in {space}"
        return f"the least weight of a {word}"


@dataclass(frozen=True)
class CssDistance(Optimum):
    """The lesser of the values of its two sides."""

    kind = "css-distance"
    otherwise = "the code has no logical qubit"
    length: int
    hx: Rows
    hz: Rows

    def __post_init__(self) -> None:
        length = integer("length", self.length, 1, MAX_LENGTH)
        hx, hz = checked_rows("HX", self.hx, length), checked_rows("HZ", self.hz, length)
        self._keep(length=length, hx=hx, hz=hz)
        if pair := odd_overlap(self.sides["Z"].matrix, self.sides["X"].matrix):
            raise InputError(
                f"the checks do not commute: row {pair[0]} of HX and row {pair[1]} of HZ share an "
                "odd number of qubits"
            )
        for side in self.sides.values():
            side._keep(overlap=None)

    @cached_property
    def sides(self) -> dict[str, NullWeight]:
        """A logical operator of type X passes the checks of HZ, and is no product of HX's."""
        return {
            "X": NullWeight(self.length, self.hz, outside=self.hx),
            "Z": NullWeight(self.length, self.hx, outside=self.hz),
        }

    def __str__(self) -> str:
        return (
            f"the distance of the CSS code with the listed {len(self.hx)} x {self.length} matrix "
            f"HX and {len(self.hz)} x {self.length} matrix HZ"
        )


def odd_overlap(first: Sparse, second: Sparse) -> tuple[int, int] | None:
    """A row of each that share an odd number of columns, if there are such."""
    steps = (len(first.items) + len(first) + second.width) * (len(second) // 64)
    within("steps to compare the checks", steps, MAX_STEPS)
    bits = np.uint64(1) << (second.owners % 64).astype(np.uint64)
    running = np.zeros(len(first.items) + 1, np.uint64)
    for start in range(0, len(second), 64):
        # Each column of 64 rows is one word. Add up the words at the ones of each first row.
        block = slice(second.edges[start], second.edges[min(start + 64, len(second))])
        columns = np.zeros(second.width, np.uint64)
        np.add.at(columns, second.items[block], bits[block])
        np.bitwise_xor.accumulate(columns[first.items], out=running[1:])
        odd = running[first.edges[1:]] ^ running[first.edges[:-1]]
        for row in np.flatnonzero(odd):
            return int(row), start + int(odd[row]).bit_length() - 1
    return None
