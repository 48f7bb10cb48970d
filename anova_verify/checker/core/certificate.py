"""The certificate format: a question, the answer, and the evidence for each side of it."""

import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Counted, Session, Shown
from anova_verify.model import codes, no_code, questions
from anova_verify.model.answer import BASES, Side, Statement, Status
from anova_verify.model.errors import Rejected, brief
from anova_verify.model.family import Family
from anova_verify.model.questions import Decision, Optimum, Parity, Question
from anova_verify.model.table import WrittenTable

FORMAT = 1
KINDS = {
    kind.kind: kind
    for kind in (
        codes.NullWeight,
        codes.CssDistance,
        no_code.NoCode,
        questions.BallWeight,
        questions.Identifies,
        questions.MinQueries,
        questions.TableIdentifies,
        questions.TableQueries,
        questions.OddCover,
        questions.WorstOddCover,
        questions.NoFunction,
    )
}


def check_certificate(top: Field, session: Session) -> tuple[Statement, dict[Side, Shown]]:
    """The statement that the certificate proves, and what each side of its evidence shows."""
    top.require(top.get("format"), "this is no certificate, since it has no key 'format'")
    version = top["format"].integer()
    top.require(version == FORMAT, f"format {brief(version)} is not known; {FORMAT} is")
    known = {"format", "question", "answer", "evidence"}
    top.require(set(top.keys()) <= known, f"expected no keys but {sorted(known)}")
    question, answer, evidence = read_question(top["question"]), top["answer"], top["evidence"]
    given = [side for side in sides(question) if evidence.get(side)]
    evidence.require(len(given) == len(evidence.keys()), f"expected {sides(question)} alone")
    evidence.require(given, "there is none, so nothing is proved")

    shown = {side: session.apply(question, side, evidence[side]) for side in given}
    statement = conclude(question, shown)

    expected = answer_json(statement)
    answer.require(set(answer.keys()) == set(expected), f"expected the keys {list(expected)}")
    for key in sorted(expected, key=lambda key: key == "status"):
        stated, value = answer[key], expected[key]
        stated.require(
            type(stated.value) is type(value) and stated.value == value,
            f"it states {brief(stated.value)}, but the evidence proves {brief(value)}",
        )
    return statement, shown


def sides(question: Question) -> tuple[Side, Side]:
    return ("lower", "upper") if isinstance(question, Optimum) else ("proved", "refuted")


def conclude(question: Question, shown: Mapping[Side, Shown]) -> Statement:
    """The statement that follows from what each side shows."""
    status: Status = "unknown"
    lower = upper = count = None
    if isinstance(question, Optimum):
        low = shown["lower"].bound if "lower" in shown else 0
        high = shown["upper"].bound if "upper" in shown else math.inf
        if low is None or high is None or low > high:
            raise Rejected("the lower bound is above the upper bound")
        if low == high:
            status = "impossible" if low == math.inf else "optimal"
            count = low.count if isinstance(low, Counted) else None
        lower, upper = (None if bound == math.inf else int(bound) for bound in (low, high))
    elif len(shown) == 2:
        raise Rejected("the evidence both proves and refutes")
    elif shown:
        status = "proved" if "proved" in shown else "refuted"
    rules = [rule for side in shown.values() for rule in side.rules]
    names = tuple(sorted({rule.name for rule in rules}))
    theorems = tuple(sorted({rule.theorem for rule in rules if rule.theorem}))
    basis = {
        side: max((rule.basis for rule in shown[side].rules), key=BASES.index)
        for side in sorted(shown)
    }
    return Statement(question, status, lower, upper, names, theorems, basis, count=count)


def answer_json(statement: Statement) -> dict[str, Any]:
    if isinstance(statement.question, Decision):
        return {"status": statement.status}
    answer = {"status": statement.status, "lower": statement.lower, "upper": statement.upper}
    counts = getattr(statement.question, "count", None)
    return answer | {"count": statement.count} if counts else answer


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
        elif key == "table":
            given[key] = _build(WrittenTable, field[key])
        elif key in ("all_of", "any_of"):
            given[key] = [_build(Parity, parity) for parity in field[key].items()]
        else:
            given[key] = field[key].value
    try:
        return field.read(lambda _: kind(**given))
    except TypeError as error:
        field.reject(f"a key is missing: {error}")
