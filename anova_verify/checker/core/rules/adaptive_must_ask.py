"""A lower bound on adaptive queries from points that must be asked. It lists no family."""

from itertools import product

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.rules.adaptive_members import require_adaptive
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.bits import Monomial
from anova_verify.model.errors import within
from anova_verify.model.questions import MinQueries

MAX_INDICATOR_BITS = 2**22


@rule(MinQueries, "lower", "must-ask", basis="proof", handles=f"{FAMILY} adaptive allowed")
def must_ask(session: Session, question: MinQueries, proof: Field) -> Bound:
    """The adversary answers as the centre does, except at the last of `points` to be asked."""
    require_adaptive(question, proof)
    family = question.family
    centre = set(proof["centre"].monomials(family.d))
    proof.require(family.has(centre), "the centre is no member")
    points, further = proof["points"].points(family.d), proof["further"].points(family.d)
    listed = points + further
    proof.require(len(set(listed)) == len(listed), "a point is listed twice")
    bits = family.d * sum(1 << point.count("0") for point in listed)
    within("bits in the indicators' terms", bits, MAX_INDICATOR_BITS)
    flips = [_indicator(point) for point in further]
    counts = []
    for point in points:
        session.tick("checking the points that must be asked")
        member = centre ^ _indicator(point)
        proof.require(family.has(member), f"the centre changed at {point} is no member")
        counts.append(sum(family.has(member ^ flip) for flip in flips))
    return len(points) + min(counts, default=0)


def _indicator(point: str) -> set[Monomial]:
    """The terms of the function that is 1 at this point alone."""
    choices = [[True] if bit == "1" else [False, True] for bit in point]
    return {tuple(i for i, has in enumerate(term) if has) for term in product(*choices)}
