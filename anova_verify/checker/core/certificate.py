"""The certificate format: a question, the answer, and the evidence for each side of it."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from anova_verify.checker.core.fields import Field, Proof
from anova_verify.checker.core.session import Bound, Side
from anova_verify.model.answer import Statement, Status
from anova_verify.model.errors import Rejected, brief
from anova_verify.model.family import Family
from anova_verify.model.questions import Decision, Optimum, Parity, Question

FORMAT = 1
KINDS = {kind.kind: kind for kind in (*Optimum.__subclasses__(), *Decision.__subclasses__())}


def sides(question: Question) -> tuple[Side, Side]:
    return ("lower", "upper") if isinstance(question, Optimum) else ("proved", "refuted")


def conclude(question: Question, proven: Mapping[Side, Bound | None], rules: set[str]) -> Statement:
    """The statement that follows from what each side's rule returned."""
    status: Status = "unknown"
    lower = upper = None
    if isinstance(question, Optimum):
        low, high = (proven.get("lower", 0), proven.get("upper", math.inf))
        if low is None or high is None or low > high:
            raise Rejected("the lower bound is above the upper bound")
        if low == high:
            status = "impossible" if low == math.inf else "optimal"
        lower, upper = (None if bound == math.inf else int(bound) for bound in (low, high))
    elif len(proven) == 2:
        raise Rejected("the evidence both proves and refutes")
    elif proven:
        status = "proved" if "proved" in proven else "refuted"
    return Statement(question, status, lower, upper, tuple(sorted(rules)))


def answer_json(statement: Statement) -> dict[str, Any]:
    bounds = {"lower": statement.lower, "upper": statement.upper}
    return {"status": statement.status} | (
        bounds if isinstance(statement.question, Optimum) else {}
    )


def question_text(question: Question) -> str:
    """The one way to write this question. Fields that are None are left out."""
    return compact({"kind": question.kind} | _given(question))


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=_given)


def write(statement: Statement, evidence: Mapping[Side, Proof]) -> str:
    """The certificate's text: a line each for the format, question, answer and evidence."""
    return (
        f'{{"format":{FORMAT},\n"question":{question_text(statement.question)},\n'
        f'"answer":{compact(answer_json(statement))},\n'
        f'"evidence":{compact(dict(sorted(evidence.items())))}}}\n'
    )


def read_question(field: Field) -> Question:
    """The model's constructors validate each field. A key that they do not know is refused."""
    kind = field["kind"].text()
    field.require(kind in KINDS, f"there is no question of kind {brief(kind)}")
    rest = {key: value for key, value in field.value.items() if key != "kind"}
    question: Question = _build(KINDS[kind], Field(rest, field.path))
    return question


def _build(kind: Any, field: Field) -> Any:
    given = {}
    for key in field.keys():  # noqa: SIM118
        known = any(key == item.name for item in fields(kind))
        field.require(known, f"the key {brief(key)} has no meaning here")
        if key == "family":
            given[key] = _build(Family, field[key])
        elif key in ("all_of", "any_of"):
            given[key] = [_build(Parity, parity) for parity in field[key].items()]
        else:
            given[key] = field[key].value
    try:
        return field.read(lambda _: kind(**given))
    except TypeError as error:
        field.reject(f"a key is missing: {error}")


def _given(data: Any) -> dict[str, Any]:
    values = {item.name: getattr(data, item.name) for item in fields(data)}
    return {name: value for name, value in values.items() if value is not None}
