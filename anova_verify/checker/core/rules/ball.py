"""Rules for the least number of terms of a polynomial that vanishes on a ball."""

import math

from anova_verify.checker.core.encodings.function import lighter_than
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Bound, Session, rule
from anova_verify.model.questions import BallWeight


@rule(BallWeight, "upper", "indicator")
def indicator(session: Session, question: BallWeight, proof: Field) -> Bound:
    """The indicator of a point with z zeros has 2^z terms, and is 1 at that point alone."""
    zeros = proof["zeros"].integer(0, question.d)
    proof.require(zeros > question.ball, f"a point with {zeros} zeros lies in the ball")
    return 1 << zeros


@rule(BallWeight, "lower", "no-lighter")
def no_lighter(session: Session, question: BallWeight, proof: Field) -> Bound:
    bound = proof["bound"].integer(2)
    session.proved(lighter_than(question, bound), proof["none"])
    return bound if bound <= 2**question.d else math.inf


@rule(BallWeight, "lower", "reed-muller")
def reed_muller(session: Session, question: BallWeight, proof: Field) -> Bound:
    """The minimum distance of a Reed-Muller code, which is the thesis's Lemma 4."""
    return 2 << question.ball if question.ball < question.d else math.inf
