"""Closed forms for adaptive queries. docs/rules/adaptive.md proves them."""

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.rules.adaptive_members import require_adaptive
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.bits import ball_size
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries


def flats_bound(family: Family) -> int:
    j = max(family.max_terms - 1, 0).bit_length()
    return ball_size(family.d, j) + family.d - j


def must_ask_ball_bound(family: Family) -> int:
    d, terms = family.d, family.max_terms
    around_product = ball_size(d, (terms + 1).bit_length() - 1) if terms else 0
    return max(around_product, ball_size(d, 2) + d - 2 if terms >= 4 else 0)


@rule(
    MinQueries,
    "upper",
    "flats",
    basis="theorem",
    handles=f"{FAMILY} adaptive",
    theorem="adaptive-upper",
)
def flats(session: Session, question: MinQueries, proof: Field) -> Bound:
    """Ball j leaves at most two polynomials of up to 2^j terms, or parallel flats."""
    require_adaptive(question, proof)
    return flats_bound(question.family)


@rule(
    MinQueries,
    "lower",
    "must-ask-ball",
    basis="theorem",
    handles=f"{FAMILY} adaptive allowed",
    theorem="adaptive-lower",
)
def must_ask_ball(session: Session, question: MinQueries, proof: Field) -> Bound:
    """`must-ask` in closed form: around the product of all variables, and around zero."""
    require_adaptive(question, proof)
    family = question.family
    proof.require(family.monomial_count == 1 << family.d, "this rule needs every monomial")
    return must_ask_ball_bound(family)
