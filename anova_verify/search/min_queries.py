"""The fewest queries that identify every member of a family."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from anova_verify.algebra.arrays import as_bits
from anova_verify.algebra.table import Table
from anova_verify.model.answer import Answer
from anova_verify.model.bits import to_strings
from anova_verify.model.errors import InputError, LimitError, Unfinished, brief, integer
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies, MinQueries, Queries, TableQueries
from anova_verify.runtime.run import Options
from anova_verify.search import identifies
from anova_verify.search.context import Search, checked_proofs
from anova_verify.search.ledger import Evidence
from anova_verify.search.one_shot import methods as one_shot
from anova_verify.search.one_shot.witness import submit_points, submit_queries, table_witness
from anova_verify.search.one_shot.witness import witness as family_witness
from anova_verify.search.solve import choose, solve
from anova_verify.search.table_identifies import places
from anova_verify.search.work import SECOND, Work

REPEATS_HELP = "no query may be asked twice; repeats would solve it (--repeats, or repeats=True)"


def min_queries(
    family: Family | Table,
    adaptive: bool = False,
    allowed: Any = None,
    errors: int = 0,
    method: str = "auto",
    at_most: int | None = None,
    witness: Any = None,
    repeats: bool = False,
    **options: Unpack[Options],
) -> Answer:
    """The least number of queries, among those `allowed`, with up to `errors` wrong answers.

    One-shot, the witness is a least plan: bit strings, or a table's own queries. It asks nothing
    twice, unless `repeats` is set. For `impossible` it is two members that cannot be told apart.
    `method` is "auto", "ilp" or "sat"; if adaptive, "auto", "bounds" or "search". With `at_most`,
    the search stops once so many queries are shown to suffice, or not to. It starts from the plan
    in `witness`, which must identify the members.

    >>> answer = min_queries(Family(6, degree=2, sparsity=1))
    >>> answer.status, answer.upper, len(answer.witness)
    ('optimal', 6, 6)
    >>> min_queries(Table([["a", "x"], ["a", "y"], ["a", "z"]], queries=["left", "right"])).witness
    ('right',)
    """
    if not isinstance(family, Family | Table):
        raise InputError(f"expected a Family or a Table, not {brief(family)}")
    question: Queries
    if isinstance(family, Table):
        table = family if allowed is None else _restricted(family, allowed)
        question = TableQueries(table, adaptive, errors, repeats)
    else:
        question = MinQueries(family, adaptive, None, errors, repeats)
        if allowed is not None:
            points = to_strings(as_bits(allowed, family.d, "the allowed points"))
            question = replace(question, allowed=points)
    search = choose(method, methods_for(question))
    given = None if witness is None else _given(question, witness)
    target = None if at_most is None else integer("at_most", at_most) + 1
    shown = partial(witness_of, question)
    answer = solve(question, search, shown, method, target, given=given, **options)
    if answer.status == "impossible" and _repeats_would_help(question):
        answer = replace(answer, reason=REPEATS_HELP)
    return replace(answer, question=question)


def methods_for(question: Queries) -> Mapping[str, Search[Any]]:
    for_table = isinstance(question, TableQueries)
    if question.adaptive:
        from anova_verify.search.adaptive.methods import METHODS, TABLE_METHODS

        return TABLE_METHODS if for_table else METHODS
    return one_shot.TABLE_METHODS if for_table else one_shot.METHODS


def witness_of(question: Queries, evidence: Evidence) -> Any:
    """An adaptive question has its tree, if the upper bound rests on one."""
    if question.adaptive and "upper" in evidence:
        from anova_verify.search.adaptive.methods import tree_of

        return tree_of(question, evidence)
    if isinstance(question, TableQueries):
        return table_witness(question, evidence)
    return family_witness(question, evidence)


def _restricted(table: Table, allowed: Any) -> Table:
    """The table of these queries alone."""
    kept = sorted(set(places(table, allowed)))
    rows = [[table.symbols[i] for i in row] for row in table.numbers[:, kept].tolist()]
    return Table(rows, table.members, [table.queries[i] for i in kept])


def _given(question: Queries, witness: Any) -> Search[Any]:
    if isinstance(question, TableQueries):
        return partial(submit_queries, places(Table.of(question.table), witness))
    return partial(submit_points, as_bits(witness, question.family.d, "the witness"))


def _repeats_would_help(question: Queries) -> bool:
    """Whether each two members differ somewhere, though some on too few queries."""
    if question.repeats or not question.errors:
        return False
    if isinstance(question, TableQueries):
        return len(set(question.table.rows)) == question.table.size
    if question.allowed is None:
        return True
    with suppress(Unfinished, LimitError), (work := Work()).turn(SECOND):
        apart = Identifies(question.family, question.allowed)
        return "proved" in checked_proofs(apart, identifies.search, work).evidence
    return False
