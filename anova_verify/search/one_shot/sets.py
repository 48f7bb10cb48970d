"""Turn a set of points into an upper bound, once it is proved to identify the family."""

from collections import Counter
from functools import partial

from anova_verify.algebra.gf2 import row_reduce
from anova_verify.model.bits import Bits, evaluation_matrix, to_strings
from anova_verify.model.errors import InputError
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies, MinQueries
from anova_verify.search import identifies
from anova_verify.search.context import Context, Search
from anova_verify.search.ledger import Evidence


def submit_set(question: MinQueries, context: Context, points: Bits, method: str = "auto") -> None:
    """Lower the upper bound, if these points are fewer and do identify the family."""
    if len(points) < context.upper:
        listed = tuple(sorted(to_strings(points)))
        if proved := identification(question, context, listed, method).get("proved"):
            proof = {"rule": "query-set", "points": list(listed), "identifies": proved}
            context.submit("upper", proof, len(points))


def starting_from(points: Bits, search: Search[MinQueries]) -> Search[MinQueries]:
    """The search, after the user's own set. A set that does not work is bad input."""
    listed = tuple(sorted(to_strings(points)))

    def started(question: MinQueries, context: Context) -> None:
        twice = [point for point, count in Counter(listed).items() if count > 1]
        if twice and not question.repeats:
            raise InputError(f"the witness lists the point {twice[0]} twice")
        if question.allowed is not None and (extra := set(listed) - set(question.allowed)):
            raise InputError(f"the witness has the point {min(extra)}, which is not allowed")
        evidence = identification(question, context, listed)
        if pair := identifies.witness(Identifies(question.family, listed), evidence):
            raise InputError(f"the witness does not tell {pair[0]} from {pair[1]}")
        proof = {"rule": "query-set", "points": list(listed), "identifies": evidence["proved"]}
        context.submit("upper", proof, len(listed))
        search(question, context)

    return started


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
