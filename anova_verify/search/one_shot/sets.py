"""Turn a set of points into an upper bound, once it is proved to identify the family."""

from functools import partial

from anova_verify.algebra.gf2 import row_reduce
from anova_verify.model.bits import Bits, evaluation_matrix, to_strings
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies, MinQueries
from anova_verify.search import identifies
from anova_verify.search.context import Context
from anova_verify.search.ledger import Evidence


def submit_set(question: MinQueries, context: Context, points: Bits, method: str = "auto") -> None:
    """Lower the upper bound, if these points are fewer and do identify the family."""
    if len(points) < context.upper:
        listed = tuple(sorted(to_strings(points)))
        if proved := identification(question, context, listed, method).get("proved"):
            proof = {"rule": "query-set", "points": list(listed), "identifies": proved}
            context.submit("upper", proof, len(points))


def identification(
    question: MinQueries, context: Context, points: tuple[str, ...], method: str = "auto"
) -> Evidence:
    """The checked proof that these points identify the family, or two members that they confuse."""
    asked = Identifies(question.family, points, question.errors)
    return context.ask(asked, partial(identifies.search, method=method)).evidence


def independent_points(family: Family, points: Bits) -> Bits:
    """The points whose answers do not follow from those at the points before them."""
    independent: Bits = points[row_reduce(evaluation_matrix(points, family.allowed_monomials).T)[1]]
    return independent
