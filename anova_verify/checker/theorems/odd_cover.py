"""Closed forms for odd-covering sets. docs/rules/functions.md proves them."""

import math

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.questions import OddCover, WorstOddCover


@rule(OddCover, "lower", "no-sets", basis="theorem", handles="d sets")
def no_sets(session: Session, question: OddCover, proof: Field) -> Bound:
    proof.require(not question.sets, "the collection is not empty")
    return math.inf


@rule(
    WorstOddCover,
    "upper",
    "indicator",
    basis="theorem",
    handles="d sets",
    theorem="indicator-corrected",
)
def indicator(session: Session, question: WorstOddCover, proof: Field) -> Bound:
    """The 2^z terms of the indicator of a point with z zeros have one odd-covering set: it."""
    zeros = proof["zeros"].integer(0, question.d)
    proof.require(1 << zeros <= question.sets, f"the collection has 2^{zeros} sets")
    return question.d - zeros
