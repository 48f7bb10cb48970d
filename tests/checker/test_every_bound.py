"""Offer the rules for `min-queries` to questions that they were not chosen for."""

import random
from contextlib import suppress
from itertools import combinations, permutations, product

import numpy as np
import pytest

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.columns import ColumnSearch
from anova_verify.checker.verify import rejecting
from anova_verify.model.errors import Rejected
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from tests.support.adaptive import all_points, minimax, value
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


def first_form(columns, rows, heavy):
    """The earliest list of columns that any reordering of columns and rows gives."""
    forms = []
    for order in permutations(columns):
        matrix = sorted([column >> row & 1 for column in order] for row in range(rows))[::-1]
        form = [sum(bit << row for row, bit in enumerate(c)) for c in zip(*matrix, strict=True)]
        forms.append([(-c.bit_count() if heavy else c.bit_count(), c) for c in form])
    return [column for _, column in min(forms)]


def works(family, columns, rows):
    points = ["".join(str(column >> row & 1) for column in columns) for row in range(rows)]
    tables = {tuple(value(member, point) for point in points) for member in family.members()}
    return len(tables) == family.size


@pytest.mark.parametrize("rows", [7, 10, 12, 13])
def test_the_column_search_keeps_a_form_of_every_solution(rows):
    """With no candidates but the columns of one solution, any wrong cut loses it."""
    choices = random.Random(rows)
    for linear, heavy in product([False, True], repeat=2):
        units = [1 << row for row in range(rows)] * linear
        d = len(units) + 5
        singles = [[i] for i in range(d)] if linear else None
        family = Family(d, degree=2, sparsity=1, monomials=singles)
        search = ColumnSearch(family, rows, heavy)
        for _ in range(4):
            while not works(family, units + (free := choices.sample(range(1 << rows), 5)), rows):
                pass
            planted = first_form(free, rows, heavy)
            chosen = np.packbits(np.isin(search.order, planted), bitorder="little")
            search.all = chosen.view(np.uint64)[None]
            found = [search.run(lambda work: None, part, 2) for part in range(2)]
            assert units + planted in found
