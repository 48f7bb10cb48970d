"""Closed forms for polynomials that vanish on a ball. docs/rules/functions.md proves them."""

import math

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.questions import BallWeight


@rule(
    BallWeight,
    "upper",
    "indicator",
    basis="theorem",
    handles="d ball",
    theorem="indicator-corrected",
)
def indicator(session: Session, question: BallWeight, proof: Field) -> Bound:
    """The indicator of a point with z zeros has 2^z terms, and is 1 at that point alone."""
    zeros = proof["zeros"].integer(0, question.d)
    proof.require(zeros > question.ball, f"a point with {zeros} zeros lies in the ball")
    return 1 << zeros


@rule(BallWeight, "lower", "reed-muller", basis="theorem", handles="d ball", theorem="lemma-4")
def reed_muller(session: Session, question: BallWeight, proof: Field) -> Bound:
    """The minimum distance of a Reed-Muller code, which is the thesis's Lemma 4."""
    return 2 << question.ball if question.ball < question.d else math.inf
