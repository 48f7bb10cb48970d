"""A table's oracle takes one query and gives its symbol. A journal holds their places."""

import hashlib
import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Unpack

import numpy as np

from anova_verify.algebra.table import Table
from anova_verify.learners.boolean.table_learner import Ask
from anova_verify.learners.journal import Array
from anova_verify.learners.oracle import Asking, Counted, Kind
from anova_verify.model.errors import InputError, brief

NO_SYMBOL = -1


def one_at_a_time(oracle: Callable[[Any], Any]) -> Callable[[list[Any]], list[Any]]:
    if not callable(oracle):
        raise InputError(f"the oracle must be callable, not {brief(oracle)}")
    return lambda queries: [oracle(query) for query in queries]


@contextmanager
def asking_table(
    oracle: Callable[[list[Any]], Sequence[Any]],
    table: Table,
    adaptive: bool,
    errors: int,
    **asking: Unpack[Asking],
) -> Iterator[Ask]:
    """An oracle of lists of queries, as `Counted` guards it.

    An answer that is none of the table's symbols is a wrong one, if `errors` allows for any.
    """

    def query(point: Array) -> Any:
        return table.queries[point[0]]

    def places(points: Array) -> list[Any]:
        replies = oracle([*map(query, points)])
        found = [table.find("symbol", reply) for reply in replies]
        unknown = [NO_SYMBOL if errors else _Unknown(reply) for reply in replies]
        return [
            other if place is None else place for place, other in zip(found, unknown, strict=True)
        ]

    def read(reply: Any, _points: Array) -> Array:
        return np.array([math.nan if isinstance(x, _Unknown) else int(x) for x in reply])

    fields = table.member_names, table.query_names, table.symbol_names, table.rows
    question = {
        "learner": "learn",
        "d": 1,
        "table": hashlib.sha256(json.dumps(fields).encode()).hexdigest(),
        "adaptive": adaptive or None,
        "errors": errors or None,
    }
    kind = Kind("one of the table's symbols", np.int64, np.copy, read, query, usage="")
    with Counted(places, question, kind, **asking) as counted:
        yield lambda queries: counted(np.array(queries, np.int64)[:, None]).tolist()


class _Unknown:
    """An answer that is no symbol. It is kept to be named in the refusal."""

    def __init__(self, answer: object) -> None:
        self._answer = answer

    def __repr__(self) -> str:
        return repr(self._answer)
