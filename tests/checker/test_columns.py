"""The column search finds a query matrix exactly when there is one: no cut loses it."""

import math
import tracemalloc
from dataclasses import replace
from functools import reduce
from itertools import permutations
from operator import and_, xor

import numpy as np
import pytest

from anova_verify.algebra.arrays import pack
from anova_verify.checker.replay.columns import ColumnSearch
from anova_verify.checker.replay.one_shot import code_family, subfamily
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from tests.support.one_shot import answers_at, least_set, random_question


def test_the_column_search_keeps_to_allowed_points():
    for question in map(random_question, range(400)):
        family, among = question.family, question.allowed
        if among and family.monomials != tuple((i,) for i in range(family.d)) and family.size < 99:
            least = least_set(replace(question, errors=0))
            for rows in {least - 1, least} & set(range(1, 7)):
                found = ColumnSearch(family, rows, False, among).run(lambda work: None)
                assert (found is not None) == (rows == least), (question, rows)
                points = ["".join(str(c >> row & 1) for c in found or ()) for row in range(rows)]
                assert not found or set(points) <= set(among)


@pytest.mark.parametrize(
    ("family", "rows"),
    [
        (Family(3, degree=0), 1),
        (Family(5, degree=2, sparsity=0), 1),
        (Family(3, sparsity=1, monomials=[(0,), (0, 1), (0, 1, 2)]), 3),
        (Family(4, monomials=[(), (3,), (2, 3), (1, 2, 3), (0, 1, 2, 3)]), 5),
    ],
)
def test_no_symmetry_is_broken_where_there_is_none(family, rows):
    assert all(ColumnSearch(family, rows, heavy).run(lambda work: None) for heavy in (False, True))


def test_the_column_search_finds_a_set_exactly_when_there_is_one():
    families = {q.family for q in map(random_question, range(150)) if q.family.d <= 4}
    for family in families | {code_family(f) for f in families if 0 < f.monomial_count <= 4}:
        least = least_set(MinQueries(family))
        for rows in {least - 1, least} & set(range(1, 10)):
            found = ColumnSearch(family, rows, heavy=rows % 2 == 0).run(lambda work: None)
            assert (found is not None) == (rows == least), (family, rows)
            if found:
                points = ["".join(str(c >> row & 1) for c in found) for row in range(rows)]
                assert len(set(answers_at(family, points))) == family.size


@pytest.mark.parametrize("heavy", [False, True])
@pytest.mark.parametrize(("d", "rows"), [(7, 6), (9, 7)])
def test_parts_share_the_search(d, rows, heavy):
    """These are the largest d for their rows, so a solution is rare and one lost node shows."""
    for count, exists in (d, True), (d + 1, False):
        search = ColumnSearch(Family(count, degree=2, sparsity=1), rows, heavy)
        assert any(search.run(lambda work: None, part, 5) for part in range(5)) == exists


@pytest.mark.parametrize("heavy", [False, True])
@pytest.mark.parametrize(
    "family", [Family(7, degree=2, sparsity=1), code_family(Family(10, degree=1, sparsity=2))]
)
def test_the_first_form_of_any_solution_survives_every_cut(family, heavy):
    """With only its own columns as candidates, the search must reach it, in exactly one part."""
    rows, random = 7, np.random.default_rng(0)
    moves = 1 << np.array(list(permutations(range(rows))))
    for _ in range(8):
        search = ColumnSearch(family, rows, heavy)
        free = random_solution(family, rows, search.fixed, random)[search.fixed :]
        forms = np.sort(search.rank[moves @ (free >> np.arange(rows)[:, None] & 1)], axis=1)
        first = min(forms.tolist())
        search.all = pack(np.isin(np.arange(1 << rows), first)[None])
        found = [search.run(lambda work: None, part, 3) for part in range(3)]
        assert {tuple(f[search.fixed :]) for f in found if f} == {tuple(search.order[first])}
        assert sum(map(bool, found)) == (1 if len(free) > 4 else 3)


def random_solution(family, rows, units, random):
    columns = []
    while len(columns) < family.d:
        columns = [1 << row for row in range(units)]
        for column in random.permutation(1 << rows).tolist():
            tried = [*columns, column][: family.d]
            part = subfamily(family, range(len(tried)))
            value = {
                m: reduce(and_, (tried[i] for i in m), 2**rows - 1) for m in part.allowed_monomials
            }
            if (
                len({reduce(xor, map(value.get, member), 0) for member in part.members()})
                == part.size
            ):
                columns = tried
    return np.array(columns)


def test_a_deep_search_with_many_candidates_stays_small():
    tracemalloc.start()
    found = ColumnSearch(code_family(Family(63, degree=1, sparsity=1)), 10, True).run(
        lambda work: None
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(set(found)) == 64
    assert peak < 2**29


def test_trying_every_order_of_the_columns_counts_as_work():
    spent = []
    search = ColumnSearch(Family(8, degree=1, sparsity=1), 4, False, ["0" * 8])
    assert not list(search._placed(np.arange(1, 9, dtype=np.uint16)[:, None], spent.append))
    assert sum(spent) > math.factorial(8)


def test_a_change_of_basis_does_not_keep_allowed_points():
    """The two points identify the family, though their columns are no unit vectors."""
    linear = Family(2, sparsity=1, monomials=[(0,), (1,)])
    assert ColumnSearch(linear, 2, False, ["11", "10"]).run(lambda work: None)


@pytest.mark.parametrize(("rows", "depth"), [(13, 5), (11, 6)])
def test_no_node_is_cut_where_its_ranks_would_overflow(rows, depth):
    columns = np.random.default_rng(0).integers(0, 1 << rows, (depth, 20), np.uint16)
    assert len(ColumnSearch(Family(9, degree=1), rows, False)._least(columns)) == 20
