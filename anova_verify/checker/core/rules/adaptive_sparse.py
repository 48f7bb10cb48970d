"""Bounds on adaptive queries that come from sparsity, and list no family."""

from itertools import product

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.adaptive_members import require_adaptive
from anova_verify.checker.core.session import Bound, Session, rule
from anova_verify.model.bits import Monomial, ball_size
from anova_verify.model.errors import within
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries

MAX_INDICATOR_BITS = 2**22


def flats_bound(family: Family) -> int:
    j = max(family.max_terms - 1, 0).bit_length()
    return ball_size(family.d, j) + family.d - j


def must_ask_ball_bound(family: Family) -> int:
    d, terms = family.d, family.max_terms
    around_product = ball_size(d, (terms + 1).bit_length() - 1) if terms else 0
    return max(around_product, ball_size(d, 2) + d - 2 if terms >= 4 else 0)


@rule(MinQueries, "upper", "flats")
def flats(session: Session, question: MinQueries, proof: Field) -> Bound:
    """Ball j leaves at most two polynomials of up to 2^j terms, or parallel flats."""
    require_adaptive(question, proof)
    proof.require(question.allowed is None, "this rule needs every point to be allowed")
    return flats_bound(question.family)


@rule(MinQueries, "lower", "must-ask-ball")
def must_ask_ball(session: Session, question: MinQueries, proof: Field) -> Bound:
    """`must-ask` in closed form: around the product of all variables, and around zero."""
    require_adaptive(question, proof)
    family = question.family
    proof.require(family.monomial_count == 1 << family.d, "this rule needs every monomial")
    return must_ask_ball_bound(family)


@rule(MinQueries, "lower", "must-ask")
def must_ask(session: Session, question: MinQueries, proof: Field) -> Bound:
    """The adversary answers as the centre does, except at the last of `points` to be asked."""
    require_adaptive(question, proof)
    family = question.family
    centre = set(proof["centre"].monomials(family.d))
    proof.require(family.has(centre), "the centre is no member")
    points, further = proof["points"].points(family.d), proof["further"].points(family.d)
    listed = points + further
    proof.require(len(set(listed)) == len(listed), "a point is listed twice")
    bits = family.d * sum(1 << point.count("0") for point in listed)
    within("bits in the indicators' terms", bits, MAX_INDICATOR_BITS)
    flips = [_indicator(point) for point in further]
    counts = []
    for point in points:
        session.spend(100 * (bits + family.d * len(centre) * len(listed)))
        session.tick("checking the points that must be asked")
        member = centre ^ _indicator(point)
        proof.require(family.has(member), f"the centre changed at {point} is no member")
        counts.append(sum(family.has(member ^ flip) for flip in flips))
    return len(points) + min(counts, default=0)


def _indicator(point: str) -> set[Monomial]:
    """The terms of the function that is 1 at this point alone."""
    choices = [[True] if bit == "1" else [False, True] for bit in point]
    return {tuple(i for i, has in enumerate(term) if has) for term in product(*choices)}
