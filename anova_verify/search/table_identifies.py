"""Whether given queries tell all members of a table apart, also if some answers are wrong."""

from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from anova_verify.algebra.answers import close_pairs
from anova_verify.algebra.table import Table
from anova_verify.model.answer import Answer
from anova_verify.model.bits import sequence
from anova_verify.model.questions import TableIdentifies
from anova_verify.runtime.run import Options, tick
from anova_verify.search.context import Context
from anova_verify.search.ledger import Evidence
from anova_verify.search.solve import solve


def table_identifies(table: Table, queries: Any, errors: int, **options: Unpack[Options]) -> Answer:
    question = TableIdentifies(table, tuple(places(table, queries)), errors)
    answer = solve(question, compare_rows, partial(confused_members, table), **options)
    return replace(answer, question=question)


def places(table: Table, queries: Any) -> list[int]:
    return [table.place("query", query) for query in sequence("the queries", queries)]


def compare_rows(question: TableIdentifies, context: Context) -> None:
    """Equal rows are named before any others."""
    codes = question.table.codes[:, list(question.queries)]
    if len(equal := close_pairs(codes, 0, 1, np.random.default_rng(0), tick)):
        pair = equal[0].tolist()
    else:
        rule = "all-pairs" if question.errors else "distinct-rows"
        pair = context.submit("proved", {"rule": rule})
    context.submit("refuted", {"rule": "two-members", "first": min(pair), "second": max(pair)})


def confused_members(table: Table, evidence: Evidence) -> tuple[Any, Any] | None:
    proof = evidence.get("refuted")
    return (table.members[proof["first"]], table.members[proof["second"]]) if proof else None
