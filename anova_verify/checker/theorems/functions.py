"""Closed forms for balls and odd covers. docs/rules/functions.md proves them."""

import math

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.questions import BallWeight, OddCover, WorstOddCover


@rule(BallWeight, "upper", "indicator", basis="theorem", theorem="indicator-corrected")
def indicator(session: Session, question: BallWeight, proof: Field) -> Bound:
    """The indicator of a point with z zeros has 2^z terms, and is 1 at that point alone."""
    zeros = proof["zeros"].integer(0, question.d)
    proof.require(zeros > question.ball, f"a point with {zeros} zeros lies in the ball")
    return 1 << zeros


@rule(BallWeight, "lower", "reed-muller", basis="theorem", theorem="lemma-4")
def reed_muller(session: Session, question: BallWeight, proof: Field) -> Bound:
    """The minimum distance of a Reed-Muller code, which is the thesis's Lemma 4."""
    return 2 << question.ball if question.ball < question.d else math.inf


@rule(OddCover, "lower", "no-sets", basis="theorem")
def no_sets(session: Session, question: OddCover, proof: Field) -> Bound:
    proof.require(not question.sets, "the collection is not empty")
    return math.inf


@rule(WorstOddCover, "upper", "indicator", basis="theorem", theorem="indicator-corrected")
def indicator_collection(session: Session, question: WorstOddCover, proof: Field) -> Bound:
    """The 2^z terms of the indicator of a point with z zeros have one odd-covering set: it."""
    zeros = proof["zeros"].integer(0, question.d)
    proof.require(1 << zeros <= question.sets, f"the collection has 2^{zeros} sets")
    return question.d - zeros
