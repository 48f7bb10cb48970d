"""Closed forms for the least number of queries. docs/rules/one-shot.md proves them."""

import math
from bisect import bisect_left

from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import ANY_MODE, FAMILY, ONE_SHOT, rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.theorems.linear_codes import griesmer_length
from anova_verify.model.bits import ball_size
from anova_verify.model.errors import within
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries

MAX_ERRORS = 1000


def counting_bound(question: MinQueries) -> int:
    """The least n for which the members, with all their wrong answers, fit in 2^n answers."""
    family, errors = question.family, question.errors
    if not errors and family.max_terms == family.monomial_count:
        return family.monomial_count
    within("wrong answers", errors, MAX_ERRORS)
    size = family.size
    lengths = range(2 * size.bit_length() + 10 * errors)
    return bisect_left(lengths, True, key=lambda n: size * ball_size(n, errors) <= 1 << n)


def griesmer_bound(question: MinQueries) -> int:
    return griesmer_length(difference_terms(question.family), 2 * question.errors + 1)


def sparse_radius(family: Family) -> int:
    """The most zeros of a point whose indicator is as short as a difference."""
    return difference_terms(family).bit_length() - 1


def compressed_bound(family: Family) -> Bound:
    """A(r, degree), for the redundancy r of a BCH code that corrects a member's variables."""
    weight, bits = family.max_degree * family.max_terms, family.d.bit_length()
    if not 0 < 2 * weight < family.d:
        return math.inf
    roots = {(odd << i) % (2**bits - 1) for odd in range(1, 2 * weight, 2) for i in range(bits)}
    return ball_size(len(roots), family.max_degree)


@rule(
    MinQueries,
    "upper",
    "monomial-points",
    basis="theorem",
    handles=f"{FAMILY} adaptive",
    theorem="theorem-2",
)
def monomial_points(session: Session, question: MinQueries, proof: Field) -> Bound:
    return question.family.monomial_count


@rule(
    MinQueries, "upper", "ball", basis="theorem", handles=f"{FAMILY} adaptive", theorem="theorem-4"
)
def ball(session: Session, question: MinQueries, proof: Field) -> Bound:
    return ball_size(question.family.d, sparse_radius(question.family))


@rule(
    MinQueries,
    "upper",
    "compressed-ball",
    basis="theorem",
    handles=f"{FAMILY} adaptive",
    theorem="theorem-2",
)
def compressed_ball(session: Session, question: MinQueries, proof: Field) -> Bound:
    bound = compressed_bound(question.family)
    proof.require(bound < math.inf, "expected members that use fewer than half the variables")
    return bound


@rule(MinQueries, "lower", "counting", basis="theorem", handles=ANY_MODE, theorem="theorem-3")
def counting(session: Session, question: MinQueries, proof: Field) -> Bound:
    return counting_bound(question)


@rule(
    MinQueries, "lower", "rare-term", basis="theorem", handles=f"{FAMILY} adaptive allowed errors"
)
def rare_term(session: Session, question: MinQueries, proof: Field) -> Bound:
    family, terms = question.family, proof["terms"].monomials(question.family.d)
    proof.require(len(terms) == 1 and family.has(terms), "expected a member with one term")
    rare = 1 << family.d - len(terms[0]) <= 2 * question.errors
    proof.require(rare, f"the term is 1 on more than {2 * question.errors} points")
    return math.inf


@rule(MinQueries, "lower", "griesmer", basis="theorem", handles=ONE_SHOT, theorem="theorem-2")
def griesmer(session: Session, question: MinQueries, proof: Field) -> Bound:
    return griesmer_bound(question)


@rule(
    MinQueries, "lower", "forced-ball", basis="theorem", handles=ONE_SHOT, theorem="one-shot-tight"
)
def forced_ball(session: Session, question: MinQueries, proof: Field) -> Bound:
    family = question.family
    proof.require(family.monomial_count == 1 << family.d, "some monomials are not allowed")
    return ball_size(family.d, sparse_radius(family))
