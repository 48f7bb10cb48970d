"""The one-shot queries that a certificate proves to identify a family or a table."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from anova_verify.algebra.table import Table
from anova_verify.checker.verify import check_text, text_of
from anova_verify.model.bits import to_array
from anova_verify.model.errors import InputError
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies, MinQueries, TableIdentifies, TableQueries
from anova_verify.runtime.jobs import local_session


class Certified(NamedTuple):
    """The `queries` are rows of bits for a family, and a list of places for a table."""

    problem: Family | Table
    queries: Any
    errors: int


def read_certified(path: Path) -> Certified:
    """Check a certificate of one-shot `min-queries` or of `identifies`, and take its queries."""
    from anova_verify.search.one_shot.witness import table_witness, witness

    text = text_of(path)
    statement = check_text(text, local_session())
    question, evidence = statement.question, json.loads(text)["evidence"]
    match question:
        case Identifies() if statement.status == "proved":
            points = to_array(question.points, question.family.d)
            return Certified(question.family, points, question.errors)
        case TableIdentifies() if statement.status == "proved":
            return Certified(Table.of(question.table), list(question.queries), question.errors)
        case MinQueries(adaptive=False) if statement.upper is not None:
            if not isinstance(listed := witness(question, evidence), tuple):
                raise InputError(f"{path} has too many queries to list: {statement.upper}")
            return Certified(question.family, to_array(listed, question.family.d), question.errors)
        case TableQueries(adaptive=False) if statement.upper is not None:
            table, queries = Table.of(question.table), table_witness(question, evidence) or ()
            return Certified(table, [table.place("query", q) for q in queries], question.errors)
    raise InputError(f"{path} gives no one-shot queries. It says: {statement}")
