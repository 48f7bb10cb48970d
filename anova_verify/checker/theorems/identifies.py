"""A plan with a point for each monomial identifies. docs/rules/identifies.md proves it."""

from collections.abc import Iterable

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.rules.identifies import reliable_points
from anova_verify.checker.core.session import Session
from anova_verify.model.bits import monomial_mask, to_mask
from anova_verify.model.errors import brief
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies


def term_point_count(family: Family, points: Iterable[str], bit: int) -> int:
    """At how many of these points the variables that equal `bit` form an allowed monomial."""
    if family.monomials is None:
        return sum(point.count(str(bit)) <= family.max_degree for point in points)
    return len(set(map(to_mask, points)) & set(map(monomial_mask, family.monomials)))


@rule(
    Identifies,
    "proved",
    "term-points",
    basis="theorem",
    handles=f"{FAMILY} errors",
    theorem="theorem-2",
)
def term_points(session: Session, question: Identifies, proof: Field) -> None:
    family = question.family
    bit = proof["bit"].integer(int(family.monomials is not None), 1)
    found, count = term_point_count(family, reliable_points(question), bit), family.monomial_count
    proof.require(found == count, f"{found} of {brief(count)} monomials have a reliable point")
