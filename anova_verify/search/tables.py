"""What `min_queries` takes and gives for a table, in the user's own members and queries."""

from typing import Any

from anova_verify.algebra.table import Table
from anova_verify.model.errors import InputError
from anova_verify.model.questions import TableQueries
from anova_verify.search.context import Context, Search
from anova_verify.search.ledger import Evidence
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.table_identifies import confused_members, places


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
        evidence = pairs.identification(queries, question.errors)
        if pair := confused_members(Table.of(question.table), evidence):
            raise InputError(f"the witness does not tell {pair[0]} from {pair[1]}")
        pairs.submit(pairs.usable[queries])
        search(question, context)

    return started


def table_witness(question: TableQueries, evidence: Evidence) -> tuple[Any, ...] | None:
    """The queries of a one-shot plan, or for `impossible` two members."""
    table = Table.of(question.table)
    lower, upper = evidence.get("lower", {}), evidence.get("upper", {})
    if lower.get("rule") == "indistinguishable":
        return confused_members(table, {"refuted": lower["identifies"]})
    return tuple(table.queries[i] for i in upper["queries"]) if "queries" in upper else None
