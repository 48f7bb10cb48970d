"""What the column search is given: its members, its columns, and the bounds on its halves."""

import numpy as np
import pytest

from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.columns import ColumnSearch
from anova_verify.checker.replay.one_shot import code_family
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from tests.support.rules import Use, granted, limits

LINEAR = code_family(Family(2, sparsity=2))


def searching(family, queries):
    variables = list(range(family.d))
    return Use(MinQueries(family), "lower", "column-search", variables=variables, queries=queries)


@pytest.mark.parametrize(
    "family", [Family(2), Family(3, degree=2, sparsity=2), Family(1, monomials=[(0,)]), LINEAR]
)
def test_each_member_is_listed_once_by_its_last_variable(family):
    problem, members = ColumnSearch(family, 5, False).problem, [frozenset()]
    lasts = np.repeat(np.arange(-1, family.d), np.diff(problem.starts, prepend=0)).tolist()
    for rest, factors, last in list(zip(problem.rest, problem.factors, lasts, strict=True))[1:]:
        members.append(members[rest] | {tuple(i for i in (*factors, last) if 0 <= i < family.d)})
    assert problem.starts[0] == 1 + family.has([()])
    assert len(members) == family.size and set(members) == set(map(frozenset, family.members()))


def test_members_on_the_fixed_columns_start_with_their_answers():
    search = ColumnSearch(code_family(Family(4, degree=1, sparsity=1)), 3, False)
    assert search.parts[0].stack.answers[:4].tolist() == [0, 1, 2, 4]


def test_only_the_allowed_points_are_marked_in_each_order():
    allowed = ColumnSearch(Family(2), 4, False, ["10", "11"]).problem.allowed
    assert allowed.astype(int).tolist() == [[0, 1, 0, 1], [0, 0, 1, 1]]
    assert len(ColumnSearch(LINEAR, 4, False, ["1000"]).problem.allowed) == 0


def test_a_column_may_be_constant():
    """One query identifies both families, even where every variable is 1, or 0."""
    searching(Family(2, monomials=[(0, 1)]), 1).refuses(r"columns \[1, 1\] need only 1")
    searching(Family(1, degree=0), 1).refuses(r"columns \[0\] need only 1")
    assert searching(Family(1), 1).bound() == 2


def test_the_halves_are_families_in_the_other_variables():
    use = searching(Family(4, degree=2, sparsity=4), 1)
    assert use.asks(halves={"zeros": granted(0), "ones": granted(0)}) == [
        ("lower", MinQueries(Family(3, degree=1, sparsity=terms))) for terms in (2, 4)
    ]


def test_halves_need_every_monomial_up_to_a_degree():
    halves = {"zeros": granted(0), "ones": granted(0)}
    assert searching(Family(2), 1).bound(halves=halves) == 2
    for family in LINEAR, Family(2, monomials=[(0,), (0, 1)]), Family(1):
        searching(family, 1).refuses("every monomial up to a degree", halves=halves)


def test_the_halves_bound_the_zeros_and_the_ones_of_a_column():
    vectors = ColumnSearch(Family(1), 5, False, least=(1, 3)).problem.vectors
    assert sorted(vectors) == [v for v in range(32) if v.bit_count() in (3, 4)]


def test_the_limits_of_a_column_search():
    assert limits(lambda: ColumnSearch(Family(3, degree=1), 5, False).run(Session())).items() >= {
        ("queries in a column search", (5, 20)),
        ("columns in a column search", (3, 64)),
        ("monomials in a column search", (4, 2**12)),
        ("candidates in a column search", (3 * 2**5, 2**22)),
    }
