"""Boolean functions, balls and odd covers. docs/rules/functions.md proves each rule."""

import math

import numpy as np

from anova_verify.checker.core.encodings import odd_cover
from anova_verify.checker.core.encodings.function import encode, lighter_than
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.bits import monomial, monomial_mask, to_mask
from anova_verify.model.questions import BallWeight, NoFunction, OddCover, Parity, WorstOddCover

CONSTRAINTS = "degree sparsity weight zeros ones all_of any_of points monomials"


@rule(NoFunction, "proved", "lrat", basis="proof", handles=CONSTRAINTS)
def no_model(session: Session, question: NoFunction, proof: Field) -> None:
    check_refutation(session, encode(question).formula, proof["refutation"])


@rule(NoFunction, "refuted", "function", basis="proof", handles=CONSTRAINTS)
def function(session: Session, question: NoFunction, proof: Field) -> None:
    """The polynomial is evaluated term by term, apart from the encoding."""
    terms = set(proof["terms"].monomials(question.d))
    points = np.arange(2**question.d, dtype=np.uint16)
    values = np.zeros(len(points), bool)
    for mask in map(monomial_mask, terms):
        values ^= points & mask == mask

    def holds(parity: Parity) -> bool:
        ones = sum(int(values[to_mask(point)]) for point in parity.points)
        return (ones + len(terms.intersection(parity.monomials))) % 2 == parity.total

    for name, ends, found in (
        ("degree", question.degree, max(map(len, terms), default=0)),
        ("sparsity", question.sparsity, len(terms)),
        ("weight", question.weight, int(values.sum())),
    ):
        proof.require(not ends or ends[0] <= found <= ends[1], f"its {name} is {found}")
    for value, listed in enumerate((question.zeros, question.ones)):
        for point in listed:
            proof.require(values[to_mask(point)] == value, f"its value at {point} is not {value}")
    proof.require(all(map(holds, question.all_of)), "it misses a parity of all_of")
    proof.require(
        not question.any_of or any(map(holds, question.any_of)), "it misses all of any_of"
    )


@rule(BallWeight, "lower", "no-lighter", basis="proof")
def no_lighter(session: Session, question: BallWeight, proof: Field) -> Bound:
    bound = proof["bound"].integer(2)
    session.proved(lighter_than(question, bound), proof["none"])
    return bound if bound <= 2**question.d else math.inf


@rule(OddCover, "lower", "odd-set", basis="proof")
def odd_set(session: Session, question: OddCover, proof: Field) -> Bound:
    chosen = set(proof["set"].read(lambda value: monomial(value, question.d)))
    covered = sum(map(chosen.issuperset, question.sets))
    proof.require(covered % 2, f"the set covers {covered} sets, an even number")
    return len(chosen)


@rule(OddCover, "upper", "lrat", basis="proof")
def no_larger(session: Session, question: OddCover, proof: Field) -> Bound:
    proof.require(question.sets, "the collection is empty, so no set qualifies")
    bound = proof["bound"].integer(0, question.d)
    check_refutation(session, odd_cover.encode(question, bound + 1)[0], proof["refutation"])
    return bound


@rule(WorstOddCover, "upper", "collection", basis="proof")
def collection(session: Session, question: WorstOddCover, proof: Field) -> Bound:
    sets = proof["sets"].monomials(question.d)
    proof.require(1 <= len(sets) <= question.sets, f"the collection has {len(sets)} sets")
    return session.upper(OddCover(question.d, sets), proof["largest"])


@rule(WorstOddCover, "lower", "covered-in-ball", basis="proof")
def covered_in_ball(session: Session, question: WorstOddCover, proof: Field) -> Bound:
    """A collection is a polynomial, which is 1 exactly at its odd-covering sets."""
    ball = proof["ball"].integer(0, question.d)
    weight = session.lower(BallWeight(question.d, ball), proof["weight"])
    proof.require(weight > question.sets, f"a collection of {weight} sets may vanish on the ball")
    return question.d - ball
