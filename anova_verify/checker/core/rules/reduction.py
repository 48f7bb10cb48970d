"""Bounds that pass from one `min-queries` question to another. See docs/rules/one-shot.md."""

from dataclasses import replace

from anova_verify.checker.core.certificate import read_question
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import (
    ANY_MODE,
    rule,
    set_fields,
)
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries


def gap(easier: MinQueries, harder: MinQueries) -> int | None:
    """How many queries fewer the easier question surely needs. None if it need not be easier."""
    if not {*set_fields(easier), *set_fields(harder)} <= set(ANY_MODE.split()):
        return None
    d = easier.family.d
    if not _is_subfamily(easier.family, harder.family) or easier.errors > harder.errors:
        return None
    if harder.adaptive and not easier.adaptive:
        return None
    if easier.allowed is not None and (
        harder.allowed is None or not {point[:d] for point in harder.allowed} <= set(easier.allowed)
    ):
        return None
    # Points that are cut to d bits may coincide, and with wrong answers each copy counts.
    if easier.errors and not easier.repeats and (harder.repeats or d < harder.family.d):
        return None
    if harder.adaptive or not easier.family.max_terms:
        return 0
    return 2 * (harder.errors - easier.errors)


def _is_subfamily(part: Family, whole: Family) -> bool:
    if part.d > whole.d or part.max_terms > whole.max_terms:
        return False
    if whole.monomials is None:
        return part.max_degree <= whole.max_degree
    fewer = part.monomial_count <= whole.monomial_count
    return fewer and all(map(whole.allows, part.allowed_monomials))


@rule(MinQueries, "lower", "easier-question", basis="proof", handles=ANY_MODE)
def easier_question(session: Session, question: MinQueries, proof: Field) -> Bound:
    easier = other_question(proof)
    saved = gap(easier, question)
    if saved is None:
        proof.reject("that question need not be easier")
    return session.lower(easier, proof["proof"]) + saved


@rule(MinQueries, "upper", "harder-question", basis="proof", handles=ANY_MODE)
def harder_question(session: Session, question: MinQueries, proof: Field) -> Bound:
    harder = other_question(proof)
    saved = gap(question, harder)
    if saved is None:
        proof.reject("that question need not be harder")
    return session.upper(harder, proof["proof"]) - saved


@rule(MinQueries, "upper", "repeated-queries", basis="proof", handles=ANY_MODE)
def repeated_queries(session: Session, question: MinQueries, proof: Field) -> Bound:
    proof.require(question.repeats, "expected a question that allows repeats")
    truthful = replace(question, errors=0, repeats=None)
    return (2 * question.errors + 1) * session.upper(truthful, proof["proof"])


def other_question(proof: Field) -> MinQueries:
    other = read_question(proof["question"])
    if not isinstance(other, MinQueries):
        proof.reject("expected a question of the kind min-queries")
    return other
