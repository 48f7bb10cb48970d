"""The least weight in a null space or a row space. docs/rules/null-weight.md has the proofs."""

from anova_verify.checker.core.encodings.null_weight import light_vector
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.linear import echelon
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.bits import monomial_mask, to_array, to_mask
from anova_verify.model.codes import NullWeight


def read_columns(question: NullWeight, field: Field) -> list[int]:
    columns = [item.integer(0, question.length - 1) for item in field.items()]
    field.require(len(set(columns)) == len(columns), "a column is listed twice")
    return columns


@rule(NullWeight, "upper", "null-vector", basis="proof", handles="length rows generator")
def null_vector(session: Session, question: NullWeight, proof: Field) -> Bound:
    support = read_columns(question, proof["support"])
    proof.require(len(support) > 0, "the vector is zero")
    if question.generator:
        basis = echelon(map(to_mask, question.rows), session.tick)
        inside = basis == echelon([*basis.values(), monomial_mask(support)], session.tick)
    else:
        inside = not (to_array(question.rows, question.length)[:, support].sum(axis=1) % 2).any()
    proof.require(inside, "the vector is not in the space")
    return len(support)


@rule(NullWeight, "lower", "null-weight-lrat", basis="proof", handles="length rows generator")
def by_refutation(session: Session, question: NullWeight, proof: Field) -> Bound:
    weight = proof["weight"].integer(1, question.length)
    formula, _ = light_vector(question, weight, session.tick)
    check_refutation(session, formula, proof["refutation"])
    return weight
