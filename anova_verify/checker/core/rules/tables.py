"""Sets of queries for a table. docs/rules/tables.md proves each rule."""

import math

import numpy as np

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import ANY_TABLE_MODE, rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.questions import TableIdentifies, TableQueries


@rule(TableIdentifies, "refuted", "two-members", basis="proof", handles="errors")
def two_members(session: Session, question: TableIdentifies, proof: Field) -> None:
    table = question.table
    first, second = (proof[key].integer(0, table.size - 1) for key in ("first", "second"))
    proof.require(first != second, "expected two members, found the same one twice")
    differ = int((table.numbers[first] != table.numbers[second])[list(question.queries)].sum())
    most = 2 * question.errors
    proof.require(differ <= most, f"the members differ on {differ} queries, not at most {most}")


@rule(TableIdentifies, "proved", "distinct-rows", basis="proof")
def distinct_rows(session: Session, question: TableIdentifies, proof: Field) -> None:
    answers = question.table.numbers[:, sorted(set(question.queries))]
    distinct = len({row.tobytes() for row in np.ascontiguousarray(answers)}) == len(answers)
    proof.require(distinct, "two members give the same answers")


@rule(TableQueries, "upper", "query-set", basis="proof", handles=ANY_TABLE_MODE)
def query_set(session: Session, question: TableQueries, proof: Field) -> Bound:
    asked = proof["queries"].read(lambda q: TableIdentifies(question.table, q, question.errors))
    once = len(set(asked.queries)) == len(asked.queries)
    proof.require(question.repeats or once, "a query is listed twice")
    session.proved(asked, proof["identifies"])
    return len(asked.queries)


@rule(TableQueries, "lower", "indistinguishable", basis="proof", handles=ANY_TABLE_MODE)
def indistinguishable(session: Session, question: TableQueries, proof: Field) -> Bound:
    everything = tuple(range(len(question.table.query_names)))
    errors = 0 if question.repeats else question.errors
    session.refuted(TableIdentifies(question.table, everything, errors), proof["identifies"])
    return math.inf
