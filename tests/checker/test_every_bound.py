"""Offer the rules for `min-queries` to questions that they were not chosen for."""

from contextlib import suppress
from itertools import combinations

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session
from anova_verify.checker.verify import rejecting
from anova_verify.model.errors import Rejected
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from tests.support.adaptive import all_points, minimax
from tests.support.one_shot import answers_at, least_set, random_question

UPPER = ["ball", "monomial-points", "flats"]
LOWER = ["counting", "griesmer", "forced-ball", "must-ask-ball"]


def questions():
    """Tiny families of every shape, the empty ones included, in each mode."""
    families = [
        Family(d, degree=degree, sparsity=sparsity)
        for d in (1, 2, 3)
        for degree in range(d + 1)
        for sparsity in (0, 1, 2, 4, 9)
    ]
    for size in range(4):
        for monomials in combinations(Family(2).allowed_monomials, size):
            families.append(Family(2, sparsity=1, monomials=monomials))
    for family in families:
        for allowed in None, (), all_points(family.d)[1:]:
            for adaptive, errors in (False, 0), (False, 1), (True, 0):
                yield MinQueries(family, adaptive, allowed, errors)
    yield from (q for q in map(random_question, range(40)) if q.family.d <= 4)


def proofs(question, truth):
    """Each rule that needs no solver, with the fields that make it claim the most."""
    family, d = question.family, question.family.d
    yield from ({"rule": name} for name in UPPER + LOWER)
    for term in Family(d).allowed_monomials:
        yield {"rule": "rare-term", "terms": [term]}
    too_many = min(truth, 7) - 2 * question.errors
    for queries in too_many - 1, too_many:
        search = {"queries": queries, "work": [10**9]}
        yield {"rule": "code-search", **search}
        yield {"rule": "column-search", "variables": list(range(d))[::-1], **search}
    points = all_points(d)
    if question.adaptive:
        tables = dict(zip(answers_at(family, points), family.members(), strict=True))
        for table, centre in list(tables.items())[:: 1 + len(tables) // 6]:
            near = [point for i, point in enumerate(points) if table ^ 1 << i in tables]
            for asked in near, near[:1]:
                further = [point for point in points if point not in asked]
                yield {"rule": "must-ask", "centre": centre, "points": asked, "further": further}


def test_no_accepted_bound_passes_brute_force():
    offered, tight = set(), set()
    for question in questions():
        family, allowed = question.family, question.allowed
        truth = minimax(family, allowed) if question.adaptive else least_set(question)
        for proof in proofs(question, truth):
            side = "upper" if proof["rule"] in UPPER else "lower"
            offered.add(proof["rule"])
            with suppress(Rejected), rejecting():
                bound = Session().apply(question, side, Field(proof)).bound
                assert bound >= truth if side == "upper" else bound <= truth, (question, proof)
                if bound == truth > 0:
                    tight.add(proof["rule"])
    assert tight == offered
