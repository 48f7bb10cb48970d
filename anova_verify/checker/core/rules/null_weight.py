"""Witnesses and refutations for the least weight. docs/rules/null-weight.md has the proofs."""

from anova_verify.checker.core.encodings.null_weight import light_vector
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.core.words import SUBSPACE, flaw, read_columns
from anova_verify.model.codes import NullWeight


@rule(NullWeight, "upper", "null-vector", basis="proof", handles=f"{SUBSPACE} syndrome coset count")
def null_vector(session: Session, question: NullWeight, proof: Field) -> Bound:
    support = read_columns(question.length, proof["support"])
    if reason := flaw(question, support, session.tick):
        proof.reject(reason)
    return len(support)


@rule(NullWeight, "lower", "null-weight-lrat", basis="proof", handles=SUBSPACE)
def by_refutation(session: Session, question: NullWeight, proof: Field) -> Bound:
    weight = proof["weight"].integer(1, question.length)
    formula, _ = light_vector(question, weight, session.tick)
    check_refutation(session, formula, proof["refutation"])
    return weight
