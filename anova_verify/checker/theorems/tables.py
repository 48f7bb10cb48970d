"""The counting bound for a table. docs/rules/tables.md proves it."""

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import ANY_TABLE_MODE, rule
from anova_verify.checker.core.rules.adaptive_members import MAX_LIES, counted_queries
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.errors import within
from anova_verify.model.questions import TableQueries


def table_counting_bound(question: TableQueries) -> int:
    within("wrong answers", question.errors, MAX_LIES)
    return counted_queries([question.table.size] * (question.errors + 1), question.table.arity)


@rule(
    TableQueries, "lower", "counting", basis="theorem", handles=ANY_TABLE_MODE, theorem="theorem-3"
)
def counting(session: Session, question: TableQueries, proof: Field) -> Bound:
    return table_counting_bound(question)
