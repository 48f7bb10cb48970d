"""Rules for the least number of terms of a polynomial that vanishes on a ball."""

import math

from anova_verify.checker.core.encodings.function import lighter_than
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.questions import BallWeight


@rule(BallWeight, "lower", "no-lighter", basis="proof", handles="d ball")
def no_lighter(session: Session, question: BallWeight, proof: Field) -> Bound:
    bound = proof["bound"].integer(2)
    session.proved(lighter_than(question, bound), proof["none"])
    return bound if bound <= 2**question.d else math.inf
