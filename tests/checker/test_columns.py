"""The column search finds a query matrix exactly when there is one: no cut loses it."""

import math
import random
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest

from anova_verify.checker.core.session import Session
from anova_verify.checker.replay import columns, compiled
from anova_verify.checker.replay.column_loops import sort_rows
from anova_verify.checker.replay.columns import ColumnSearch, is_linear
from anova_verify.checker.replay.one_shot import code_family
from anova_verify.model.errors import OutOfTime
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.jobs import local_session
from anova_verify.runtime.run import running
from tests.support.one_shot import answers_at, least_set, random_question


def pairs(d):
    return Family(d, degree=2, sparsity=1)


def points_of(found, rows):
    return ["".join(str(column >> row & 1) for column in found) for row in range(rows)]


def works(family, found, rows):
    return len(set(answers_at(family, points_of(found, rows)))) == family.size


@pytest.fixture(params=["plain", "compiled"])
def either_way(request, monkeypatch):
    steps = math.inf if request.param == "plain" else -1
    monkeypatch.setattr(compiled, "INTERPRETED_STEPS", steps)


@pytest.fixture
def tiny_rounds(monkeypatch):
    """Stacks are split at almost every step."""
    monkeypatch.setattr(columns, "FIRST_STEPS", 1)
    monkeypatch.setattr(columns, "PART_STEPS", 1)


def test_a_set_is_found_exactly_when_there_is_one(either_way):
    families = {q.family for q in map(random_question, range(150)) if q.family.d <= 4}
    for family in families | {code_family(f) for f in families if 0 < f.monomial_count <= 4}:
        least = least_set(MinQueries(family))
        for rows in {least - 1, least} & set(range(1, 10)):
            found = ColumnSearch(family, rows, heavy=rows % 2 == 0).run(Session())
            assert (found is not None) == (rows == least), (family, rows)
            assert not found or works(family, found, rows)


@pytest.mark.parametrize(("interpreted", "most_variables"), [(math.inf, 4), (-1, 6)])
def test_the_rows_keep_to_allowed_points(monkeypatch, interpreted, most_variables):
    monkeypatch.setattr(compiled, "INTERPRETED_STEPS", interpreted)
    for question in map(random_question, range(400)):
        family, among = question.family, question.allowed
        if among and not is_linear(family) and family.size < 99 and family.d <= most_variables:
            least = least_set(replace(question, errors=0))
            for rows in {least - 1, least} & set(range(1, 7)):
                found = ColumnSearch(family, rows, False, among).run(Session())
                assert (found is not None) == (rows == least), (question, rows)
                assert not found or set(points_of(found, rows)) <= set(among)
                assert not found or works(family, found, rows)


@pytest.mark.parametrize(
    ("family", "rows"),
    [
        (Family(3, degree=0), 1),
        (Family(5, degree=2, sparsity=0), 1),
        (Family(3, monomials=[]), 1),
        (Family(3, sparsity=0, monomials=[(0,), (1,), (2,)]), 2),
        (Family(3, sparsity=1, monomials=[(0,), (0, 1), (0, 1, 2)]), 3),
        (Family(4, monomials=[(), (3,), (2, 3), (1, 2, 3), (0, 1, 2, 3)]), 5),
    ],
)
def test_no_symmetry_is_broken_where_there_is_none(family, rows):
    assert all(ColumnSearch(family, rows, heavy).run(Session()) for heavy in (False, True))


@pytest.mark.parametrize("heavy", [False, True])
@pytest.mark.parametrize(("d", "rows"), [(7, 6), (9, 7)])
def test_parts_lose_nothing(tiny_rounds, d, rows, heavy):
    """These are the largest d for their rows (OEIS A054961), so a solution is rare."""
    assert works(pairs(d), ColumnSearch(pairs(d), rows, heavy).run(Session()), rows)
    assert ColumnSearch(pairs(d + 1), rows, heavy).run(Session()) is None


def first_form(free, rows, heavy):
    """The earliest list of columns that any reordering of columns and rows gives."""
    forms = []
    for order in permutations(free):
        matrix = sorted([column >> row & 1 for column in order] for row in range(rows))[::-1]
        form = [sum(bit << row for row, bit in enumerate(c)) for c in zip(*matrix, strict=True)]
        forms.append([(-c.bit_count() if heavy else c.bit_count(), c) for c in form])
    return [column for _, column in min(forms)]


@pytest.mark.parametrize("rows", [7, 10, 13])
def test_the_first_form_of_any_solution_survives_every_cut(either_way, tiny_rounds, rows):
    """With no candidates but the columns of one solution, any wrong cut or split loses it."""
    choices = random.Random(rows)
    for linear, heavy, _ in product([False, True], [False, True], range(4)):
        units = [1 << row for row in range(rows)] * linear
        family = code_family(Family(rows + 4, degree=1, sparsity=1)) if linear else pairs(5)
        while not works(family, units + (free := choices.sample(range(1 << rows), 5)), rows):
            pass
        planted = first_form(free, rows, heavy)
        search = ColumnSearch(family, rows, heavy)
        search.problem = search.problem._replace(vectors=np.array(planted), reordered=5)
        assert search.run(Session()) == units + planted


def test_rows_are_sorted_only_within_their_runs():
    for column, key, apart in product(range(16), range(16), range(8)):
        rows = sorted(range(4), key=lambda r: ((apart % (1 << r)).bit_count(), -(key >> r & 1)))
        expected = sum((column >> old & 1) << new for new, old in enumerate(rows))
        assert sort_rows(column, key, apart) == expected


@pytest.mark.parametrize(
    "family", [pairs(9), pairs(10), code_family(Family(11, degree=1, sparsity=2))]
)
def test_numba_and_the_cores_change_no_step(monkeypatch, family):
    monkeypatch.setattr(columns, "FIRST_STEPS", 100)
    monkeypatch.setattr(columns, "PART_STEPS", 500)
    outcomes = []
    for interpreted, jobs in (math.inf, 1), (-1, 1), (-1, 2):
        monkeypatch.setattr(compiled, "INTERPRETED_STEPS", interpreted)
        search = ColumnSearch(family, 7, False)
        with running(jobs=jobs):
            outcomes.append((search.run(local_session()), search.steps))
    assert outcomes[0] == outcomes[1] == outcomes[2]


def test_a_stopped_search_goes_on_where_it_was():
    notes = []

    def stop_at_every_other(note):
        notes.append(note)
        if len(notes) % 2:
            raise OutOfTime(note)

    stopped, whole = (ColumnSearch(pairs(13), 8, False) for _ in range(2))
    while stopped.parts:
        try:
            assert stopped.run(Session(stop_at_every_other)) is None
        except OutOfTime:
            assert stopped.parts
    assert whole.run(Session()) is None
    assert len(notes) > 1 and stopped.steps == whole.steps


def test_the_deepest_search_with_the_most_rows():
    family = code_family(Family(63, degree=1, sparsity=1))
    assert len(set(ColumnSearch(family, 13, True).run(Session())) - {0}) == 64


def test_trying_every_order_of_the_columns_counts_as_steps():
    search = ColumnSearch(Family(8, degree=1, sparsity=1), 4, False, ["0" * 8])
    assert search.run(Session()) is None
    assert search.steps > math.factorial(8)


def test_a_change_of_basis_does_not_keep_allowed_points():
    """The two points identify the family, though their columns are no unit vectors."""
    linear = Family(2, sparsity=1, monomials=[(0,), (1,)])
    assert ColumnSearch(linear, 2, False, ["11", "10"]).run(Session())
