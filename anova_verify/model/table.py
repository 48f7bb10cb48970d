"""A table: any finite problem, as the answer of each member to each query."""

from collections import Counter
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from anova_verify.model.bits import sequence
from anova_verify.model.errors import InputError, brief, many, within

MAX_ANSWERS = 2**25
MAX_NAMES = 2**19
DIGITS = "0123456789abcdef"


@dataclass(frozen=True, repr=False, eq=False)
class WrittenTable:
    """A table as a certificate holds it.

    A member's row has the place in `symbol_names` of its answer to each query, in hexadecimal
    digits of one width.
    """

    member_names: tuple[str, ...]
    query_names: tuple[str, ...]
    symbol_names: tuple[str, ...]
    rows: tuple[str, ...]

    def __post_init__(self) -> None:
        members, queries = _names("member", self.member_names), _names("query", self.query_names)
        symbols, rows = _names("symbol", self.symbol_names), sequence("rows", self.rows)
        if not members or len(rows) != len(members):
            raise InputError("a table needs at least one member, and a row for each")
        within("answers in a table", len(members) * len(queries), MAX_ANSWERS)
        length = len(queries) * len(digit_shifts(len(symbols)))
        for row in rows:
            if not isinstance(row, str) or len(row) != length or row.strip(DIGITS):
                raise InputError(f"a row must be {length} hexadecimal digits, not {brief(row)}")
        vars(self).update(
            member_names=members, query_names=queries, symbol_names=symbols, rows=rows
        )
        if self.numbers.max(initial=-1) >= len(symbols):
            raise InputError("a row has an answer that is no symbol's place")

    @property
    def size(self) -> int:
        """The number of members."""
        return len(self.rows)

    @cached_property
    def numbers(self) -> NDArray[np.int32]:
        """Member m answers query q with `symbol_names[numbers[m, q]]`."""
        shifts = digit_shifts(len(self.symbol_names))
        text = np.frombuffer("".join(self.rows).encode(), np.uint8)
        digits = (text & 15) + (text >> 6) * np.uint8(9)
        digits = digits.reshape(self.size, len(self.query_names), len(shifts))
        numbers: NDArray[np.int32] = (digits << shifts).sum(axis=2, dtype=np.int32)
        numbers.flags.writeable = False
        return numbers

    @cached_property
    def codes(self) -> NDArray[np.int32]:
        """As `numbers`, but each query counts only the symbols in its own column."""
        order = np.argsort(self.numbers, axis=0)
        ascending = np.take_along_axis(self.numbers, order, axis=0)
        ranks = np.cumsum(np.diff(ascending, axis=0, prepend=ascending[:1]) > 0, 0, np.int32)
        codes = np.empty_like(ranks)
        np.put_along_axis(codes, order, ranks, axis=0)
        codes.flags.writeable = False
        return codes

    @cached_property
    def arities(self) -> NDArray[np.int32]:
        """How many different answers each query has."""
        return np.asarray(self.codes.max(axis=0) + 1)

    @property
    def arity(self) -> int:
        """The most answers of any query, and at least 2."""
        return int(self.arities.max(initial=2))

    def __eq__(self, other: object) -> bool:
        """A subclass may keep more than the fields. That makes it no other table."""
        return isinstance(other, WrittenTable) and all(
            getattr(self, item.name) == getattr(other, item.name) for item in fields(self)
        )

    def __hash__(self) -> int:
        return hash(self.rows)

    def __str__(self) -> str:
        shape = f"{self.size} x {len(self.query_names)}"
        return f"{many(self.size, 'member')} of the listed {shape} table"

    def __repr__(self) -> str:
        return f"<Table: {self.size} x {len(self.query_names)}>"


def digit_shifts(symbols: int) -> NDArray[np.int32]:
    """The place of each hexadecimal digit of a symbol's number, the highest first."""
    return 4 * np.arange(len(f"{max(symbols - 1, 0):x}"), dtype=np.int32)[::-1]


def _names(kind: str, value: object) -> tuple[str, ...]:
    names = sequence(f"{kind} names", value)
    within(f"{kind} names", len(names), MAX_NAMES)
    texts = tuple(name for name in names if isinstance(name, str))
    if len(texts) < len(names):
        raise InputError(f"a {kind} name must be text")
    for name, count in Counter(texts).items():
        if count > 1:
            raise InputError(f"the {kind} {brief(name)} is listed twice")
    return texts
