"""A table: any finite problem, as the answer of each member to each query."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.model.bits import sequence
from anova_verify.model.errors import InputError, brief, many, within
from anova_verify.model.symbols import frame_rows, name_of, names_of, numbered, plain

MAX_ANSWERS = 2**25
MAX_NAMES = 2**19
DIGITS = "0123456789abcdef"


@dataclass(frozen=True, init=False, repr=False)
class Table:
    """`answers` has a row for each member and a column for each query, and holds any symbols.

    Members and queries are numbered from 0, unless they are given or a data frame names them. The
    fields are the table as a certificate holds it: a row has each answer's place in
    `symbol_names`, in hexadecimal digits of one width.

    >>> table = Table([["hot", 1], ["hot", 2], ["cold", 2]], queries=["touch", "count"])
    >>> table.size, table.answer(2, "touch"), table.rows
    (3, 'cold', ('01', '02', '32'))
    """

    member_names: tuple[str, ...]
    query_names: tuple[str, ...]
    symbol_names: tuple[str, ...]
    rows: tuple[str, ...]

    def __init__(
        self,
        answers: Any,
        members: Iterable[Any] | None = None,
        queries: Iterable[Any] | None = None,
    ) -> None:
        within("answers in a table", math.prod(getattr(answers, "shape", ())), MAX_ANSWERS)
        if hasattr(answers, "columns"):
            members = getattr(answers, "index", None) if members is None else members
            queries = answers.columns if queries is None else queries
            answers = frame_rows(answers)
        symbols, numbers = numbered(answers)
        members = sequence("members", range(len(numbers)) if members is None else members)
        queries = sequence("queries", range(numbers.shape[1]) if queries is None else queries)
        if numbers.shape != (len(members), len(queries)):
            named = f"{len(members)} members and {len(queries)} queries"
            raise InputError(f"{len(numbers)} x {numbers.shape[1]} answers do not suit {named}")
        digits = numbers.astype(np.int32)[:, :, None] >> _shifts(len(symbols)) & 15
        rows = [row.tobytes().decode() for row in np.frombuffer(DIGITS.encode(), np.uint8)[digits]]
        written = Table.written(names_of(members), names_of(queries), names_of(symbols), rows)
        vars(self).update(vars(written), members=members, queries=queries, symbols=symbols)

    @staticmethod
    def from_function(
        members: Iterable[Any], queries: Iterable[Any], answer: Callable[[Any, Any], Any]
    ) -> "Table":
        """The table of `answer(member, query)`, which may be any hashable value."""
        members, queries = tuple(members), tuple(queries)
        within("answers in a table", len(members) * len(queries), MAX_ANSWERS)
        return Table([[answer(m, q) for q in queries] for m in members], members, queries)

    @staticmethod
    def written(member_names: Any, query_names: Any, symbol_names: Any, rows: Any) -> "Table":
        """The table with these fields. Its members, queries and symbols are their names."""
        members, queries = _names("member", member_names), _names("query", query_names)
        symbols, rows = _names("symbol", symbol_names), sequence("rows", rows)
        if not members or len(rows) != len(members):
            raise InputError("a table needs at least one member, and a row for each")
        within("answers in a table", len(members) * len(queries), MAX_ANSWERS)
        length = len(queries) * len(_shifts(len(symbols)))
        for row in rows:
            if not isinstance(row, str) or len(row) != length or row.strip(DIGITS):
                raise InputError(f"a row must be {length} hexadecimal digits, not {brief(row)}")
        table = object.__new__(Table)
        vars(table).update(member_names=members, query_names=queries, symbol_names=symbols)
        vars(table).update(rows=rows)
        if table.numbers.max(initial=-1) >= len(symbols):
            raise InputError("a row has an answer that is no symbol's place")
        return table

    @cached_property
    def members(self) -> tuple[Any, ...]:
        return self.member_names

    @cached_property
    def queries(self) -> tuple[Any, ...]:
        return self.query_names

    @cached_property
    def symbols(self) -> tuple[Any, ...]:
        return self.symbol_names

    @property
    def size(self) -> int:
        """The number of members."""
        return len(self.rows)

    @cached_property
    def numbers(self) -> NDArray[np.int32]:
        """Member m answers query q with `symbols[numbers[m, q]]`."""
        shifts = _shifts(len(self.symbol_names))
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

    def answer(self, member: Any, query: Any) -> Any:
        return self.symbols[self.numbers[self.place("member", member), self.place("query", query)]]

    def find(self, kind: str, value: Any) -> int | None:
        """The place of a "member", "query" or "symbol", given as itself or by its name."""
        by_value, by_name = self._places[kind]
        return by_value.get(_key(value), by_name.get(name_of(value)))

    def place(self, kind: str, value: Any) -> int:
        """As `find`, for a value that must be there."""
        if (found := self.find(kind, value)) is None:
            raise InputError(f"the table has no {kind} {brief(value)}")
        return found

    @cached_property
    def _places(self) -> dict[str, tuple[dict[Any, int], dict[str, int]]]:
        kinds = {
            "member": (self.members, self.member_names),
            "query": (self.queries, self.query_names),
            "symbol": (self.symbols, self.symbol_names),
        }
        return {
            kind: ({_key(v): i for i, v in enumerate(values)}, {n: i for i, n in enumerate(names)})
            for kind, (values, names) in kinds.items()
        }

    def __str__(self) -> str:
        shape = f"{self.size} x {len(self.query_names)}"
        return f"{many(self.size, 'member')} of the listed {shape} table"

    def __repr__(self) -> str:
        return f"<Table: {self.size} x {len(self.query_names)}>"


def _shifts(symbols: int) -> NDArray[np.int32]:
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


def _key(value: Any) -> Any:
    """What to look a value up by."""
    try:
        hash(key := plain(value))
    except TypeError:
        return name_of(value)
    return key
