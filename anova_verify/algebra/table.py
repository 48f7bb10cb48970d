"""A table of the user's own members, queries and answers, which are any values."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np

from anova_verify.algebra.symbols import (
    frame_members,
    frame_rows,
    name_of,
    names_of,
    numbered,
    plain,
)
from anova_verify.model.bits import sequence
from anova_verify.model.errors import InputError, brief, within
from anova_verify.model.table import DIGITS, MAX_ANSWERS, WrittenTable, digit_shifts


class Table(WrittenTable):
    """`answers` has a row for each member and a column for each query, and holds any symbols.

    Members and queries are numbered from 0, unless they are given or a data frame names them.

    >>> table = Table([["hot", 1], ["hot", 2], ["cold", 2]], queries=["touch", "count"])
    >>> table.size, table.answer(2, "touch"), table.rows
    (3, 'cold', ('01', '02', '32'))
    """

    members: tuple[Any, ...]
    queries: tuple[Any, ...]
    symbols: tuple[Any, ...]

    def __init__(
        self,
        answers: Any,
        members: Iterable[Any] | None = None,
        queries: Iterable[Any] | None = None,
    ) -> None:
        within("answers in a table", math.prod(getattr(answers, "shape", ())), MAX_ANSWERS)
        if hasattr(answers, "columns"):
            frame, answers = answers, frame_rows(answers)
            members = frame_members(frame) if members is None else members
            queries = frame.columns if queries is None else queries
        symbols, numbers = numbered(answers)
        members = sequence("members", range(len(numbers)) if members is None else members)
        queries = sequence("queries", range(numbers.shape[1]) if queries is None else queries)
        if numbers.shape != (len(members), len(queries)):
            named = f"{len(members)} members and {len(queries)} queries"
            raise InputError(f"{len(numbers)} x {numbers.shape[1]} answers do not suit {named}")
        digits = numbers.astype(np.int32)[:, :, None] >> digit_shifts(len(symbols)) & 15
        rows = [row.tobytes().decode() for row in np.frombuffer(DIGITS.encode(), np.uint8)[digits]]
        super().__init__(names_of(members), names_of(queries), names_of(symbols), tuple(rows))
        vars(self).update(members=members, queries=queries, symbols=symbols)

    @staticmethod
    def from_function(
        members: Iterable[Any], queries: Iterable[Any], answer: Callable[[Any, Any], Any]
    ) -> "Table":
        """The table of `answer(member, query)`, which may be any hashable value."""
        members, queries = tuple(members), tuple(queries)
        within("answers in a table", len(members) * len(queries), MAX_ANSWERS)
        return Table([[answer(m, q) for q in queries] for m in members], members, queries)

    @staticmethod
    def of(written: WrittenTable) -> "Table":
        """A question's table. If it came from a certificate, its values are their names."""
        if isinstance(written, Table):
            return written
        table = object.__new__(Table)
        vars(table).update(
            vars(written),
            members=written.member_names,
            queries=written.query_names,
            symbols=written.symbol_names,
        )
        return table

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


def _key(value: Any) -> Any:
    """What to look a value up by."""
    try:
        hash(key := plain(value))
    except TypeError:
        return name_of(value)
    return key
