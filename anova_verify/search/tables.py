"""The library's questions about a table, in the user's own members and queries."""

from dataclasses import replace
from typing import Any, Unpack

from anova_verify.model.answer import Answer
from anova_verify.model.bits import sequence
from anova_verify.model.errors import InputError
from anova_verify.model.questions import TableIdentifies, TableQueries
from anova_verify.model.table import Table
from anova_verify.runtime.run import Options
from anova_verify.search.context import Context, Search
from anova_verify.search.ledger import Evidence
from anova_verify.search.one_shot.pairs import Pairs, identifies
from anova_verify.search.solve import solve


def table_identifies(table: Table, queries: Any, errors: int, **options: Unpack[Options]) -> Answer:
    question = TableIdentifies(table, tuple(places(table, queries)), errors)
    answer = solve(question, identifies, lambda proofs: _pair(table, proofs), **options)
    return replace(answer, question=question)


def places(table: Table, queries: Any) -> list[int]:
    return [table.place("query", query) for query in sequence("the queries", queries)]


def restricted(table: Table, allowed: Any) -> Table:
    """The table of these queries alone."""
    kept = sorted(set(places(table, allowed)))
    rows = [[table.symbols[i] for i in row] for row in table.numbers[:, kept].tolist()]
    return Table(rows, table.members, [table.queries[i] for i in kept])


def starting_from(queries: list[int], search: Search[TableQueries]) -> Search[TableQueries]:
    """The search, after the user's own plan. One that does not work is bad input."""

    def started(question: TableQueries, context: Context) -> None:
        if len(set(queries)) < len(queries) and not question.repeats:
            raise InputError("the witness lists a query twice")
        pairs = Pairs(question, context)
        if pair := _pair(question.table, pairs.identification(queries, question.errors)):
            raise InputError(f"the witness does not tell {pair[0]} from {pair[1]}")
        pairs.submit(pairs.usable[queries])
        search(question, context)

    return started


def table_witness(question: TableQueries, evidence: Evidence) -> tuple[Any, ...] | None:
    """The queries of a one-shot plan, or for `impossible` two members."""
    table, lower, upper = question.table, evidence.get("lower", {}), evidence.get("upper", {})
    if lower.get("rule") == "indistinguishable":
        return _pair(table, {"refuted": lower["identifies"]})
    return tuple(table.queries[i] for i in upper["queries"]) if "queries" in upper else None


def _pair(table: Table, evidence: Evidence) -> tuple[Any, Any] | None:
    proof = evidence.get("refuted")
    return (table.members[proof["first"]], table.members[proof["second"]]) if proof else None
