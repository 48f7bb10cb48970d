"""Closed forms for the least weight. docs/rules/null-weight.md proves them."""

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.core.words import SUBSPACE
from anova_verify.model.codes import NullWeight


@rule(NullWeight, "lower", "nonzero", basis="theorem", handles=SUBSPACE)
def nonzero(session: Session, question: NullWeight, proof: Field) -> Bound:
    """It needs no elimination, so a run that is stopped at once still has a bound."""
    return 1
