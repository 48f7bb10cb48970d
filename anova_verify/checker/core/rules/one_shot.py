"""Bounds on the least number of queries. docs/rules/one-shot.md proves each rule.

A one-shot set identifies the family exactly when every *difference*, a nonzero sum of at most
`difference_terms` allowed monomials, is 1 on more than 2E of its points.
"""

import math

from anova_verify.checker.core.encodings.min_queries import query_matrix
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.registry import ANY_MODE, FAMILY, rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.core.symmetry import exchange, is_symmetry
from anova_verify.model.bits import to_string
from anova_verify.model.errors import within
from anova_verify.model.questions import Identifies, MinQueries

MAX_CUBE = 2**16


def usable_points(question: MinQueries) -> tuple[str, ...]:
    """The allowed points in the question's order, or all points in that of a truth table."""
    if question.allowed is not None:
        return question.allowed
    within("points to choose from", 1 << question.family.d, MAX_CUBE)
    return tuple(to_string(mask, question.family.d) for mask in range(1 << question.family.d))


@rule(MinQueries, "upper", "query-set", basis="proof", handles=ANY_MODE)
def query_set(session: Session, question: MinQueries, proof: Field) -> Bound:
    points = proof["points"].points(question.family.d)
    proof.require(question.repeats or len(set(points)) == len(points), "a point is listed twice")
    allowed = points if question.allowed is None else question.allowed
    proof.require(set(points) <= set(allowed), "a point is not allowed")
    session.proved(Identifies(question.family, points, question.errors), proof["identifies"])
    return len(points)


@rule(MinQueries, "lower", "indistinguishable", basis="proof", handles=ANY_MODE)
def indistinguishable(session: Session, question: MinQueries, proof: Field) -> Bound:
    errors = 0 if question.repeats else question.errors
    everything = Identifies(question.family, usable_points(question), errors)
    session.refuted(everything, proof["identifies"])
    return math.inf


@rule(MinQueries, "lower", "query-matrix", basis="proof", handles=f"{FAMILY} allowed errors")
def no_query_matrix(session: Session, question: MinQueries, proof: Field) -> Bound:
    d = question.family.d
    proof.require(question.family.max_terms, "expected a family with a nonzero member")
    rows = proof["queries"].integer(
        1, 1 << d if question.allowed is None else len(question.allowed)
    )
    swaps = proof["swaps"].monomials(d)
    for swap in swaps:
        session.tick("checking symmetries")
        symmetric = len(swap) == 2 and is_symmetry(question, exchange(d, *swap))
        proof.require(symmetric, f"{swap} is no symmetry")
    check_refutation(session, query_matrix(question, rows, swaps)[0], proof["refutation"])
    return rows + 1
