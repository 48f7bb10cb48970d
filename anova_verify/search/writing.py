"""Write a certificate's text."""

import json
from collections.abc import Mapping

from anova_verify.checker.core.certificate import FORMAT, answer_json
from anova_verify.checker.core.fields import Proof
from anova_verify.model.answer import Side, Statement


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def write(statement: Statement, evidence: Mapping[Side, Proof]) -> str:
    """The certificate's text: a line each for the format, question, answer and evidence."""
    return (
        f'{{"format":{FORMAT},\n"question":{statement.question.text},\n'
        f'"answer":{compact(answer_json(statement))},\n'
        f'"evidence":{compact(dict(sorted(evidence.items())))}}}\n'
    )
