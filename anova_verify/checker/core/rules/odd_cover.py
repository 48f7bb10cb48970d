"""Rules for odd-covering sets. The empty collection has none."""

from anova_verify.checker.core.encodings.odd_cover import encode
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.bits import monomial
from anova_verify.model.questions import BallWeight, OddCover, WorstOddCover


@rule(OddCover, "lower", "odd-set", basis="proof", handles="d sets")
def odd_set(session: Session, question: OddCover, proof: Field) -> Bound:
    chosen = set(proof["set"].read(lambda value: monomial(value, question.d)))
    covered = sum(map(chosen.issuperset, question.sets))
    proof.require(covered % 2, f"the set covers {covered} sets, an even number")
    return len(chosen)


@rule(OddCover, "upper", "lrat", basis="proof", handles="d sets")
def no_larger(session: Session, question: OddCover, proof: Field) -> Bound:
    proof.require(question.sets, "the collection is empty, so no set qualifies")
    bound = proof["bound"].integer(0, question.d)
    check_refutation(session, encode(question, bound + 1)[0], proof["refutation"])
    return bound


@rule(WorstOddCover, "upper", "collection", basis="proof", handles="d sets")
def collection(session: Session, question: WorstOddCover, proof: Field) -> Bound:
    sets = proof["sets"].monomials(question.d)
    proof.require(1 <= len(sets) <= question.sets, f"the collection has {len(sets)} sets")
    return session.upper(OddCover(question.d, sets), proof["largest"])


@rule(WorstOddCover, "lower", "covered-in-ball", basis="proof", handles="d sets")
def covered_in_ball(session: Session, question: WorstOddCover, proof: Field) -> Bound:
    """A collection is a polynomial, which is 1 exactly at its odd-covering sets."""
    ball = proof["ball"].integer(0, question.d)
    weight = session.lower(BallWeight(question.d, ball), proof["weight"])
    proof.require(weight > question.sets, f"a collection of {weight} sets may vanish on the ball")
    return question.d - ball
