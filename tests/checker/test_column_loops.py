"""Run to its end, the column search meets every solution, up to the symmetries that it uses."""

from itertools import combinations_with_replacement, permutations, product

import numpy as np
import pytest

from anova_verify.checker.replay.column_loops import (
    advance,
    count_viable,
    list_candidates,
    sort_rows,
)
from anova_verify.checker.replay.columns import ColumnSearch
from anova_verify.model.family import Family
from tests.support.queries import value


def met(search):
    """The rows of each solution, as masks."""
    problem, stack, depth = search.problem, search.parts[0].stack, 0
    while (depth := advance.plain(problem, stack, 0, depth, 10**9)[0]) == problem.d:
        bits = stack.columns[:-1] >> np.arange(search.rows)[:, None] & 1
        differ = np.logical_or.accumulate(bits[1:] != bits[:-1], axis=1)[:, :-1]
        apart = stack.apart[1:] >> np.arange(search.rows - 1)[:, None] & 1
        assert (apart == differ).all()
        yield bits @ (1 << np.arange(problem.d))
        depth -= 1


def solutions(family, rows):
    points = ["".join(bits[::-1]) for bits in product("01", repeat=family.d)]
    values = np.array([[value(member, point) for member in family.members()] for point in points])
    plans = np.array(list(combinations_with_replacement(range(len(points)), rows)))
    answers = np.sort((values[plans] << np.arange(rows)[:, None]).sum(axis=1))
    return plans[np.diff(answers).all(axis=1)]


def classes(plans, d, orders):
    """Each plan as one number, which is the same for its rows and variables in any such order."""
    bits = np.array(plans)[..., None] >> np.arange(d) & 1
    forms = [np.sort(bits @ (1 << np.array(order))) for order in orders]
    return set(np.min([form @ (1 << d * np.arange(form.shape[1])) for form in forms], axis=0))


@pytest.mark.parametrize("heavy", [False, True])
@pytest.mark.parametrize(
    ("family", "rows", "symmetric"),
    [
        (Family(3, degree=2, sparsity=1), 4, True),
        (Family(4, degree=2, sparsity=1), 5, True),
        (Family(4, degree=1, sparsity=1), 4, True),
        (Family(3, sparsity=2), 7, True),
        (Family(2, sparsity=1, monomials=[(0,), (1,), (0, 1)]), 3, False),
        (Family(4, sparsity=1, monomials=[(0,), (0, 1), (1, 2), (3,), (2, 3)]), 3, False),
        (Family(3, monomials=[(), (0, 1), (2,)]), 3, False),
        (Family(3, monomials=[(0,)]), 1, False),
    ],
)
def test_no_cut_loses_a_class_of_solutions(family, rows, symmetric, heavy):
    search, d = ColumnSearch(family, rows, heavy), family.d
    search.problem = search.problem._replace(reordered=d * heavy)
    orders = list(permutations(range(d))) if symmetric else [range(d)]
    assert classes(list(met(search)), d, orders) == classes(solutions(family, rows), d, orders)


def test_rows_are_sorted_by_the_key_within_each_run():
    def bits(word):
        return [word >> row & 1 for row in range(5)]

    for column, key, apart in product(range(32), range(32), range(16)):
        run = np.cumsum([0, *bits(apart)[:4]])
        order = sorted(range(5), key=lambda row: (run[row], -bits(key)[row]))
        assert bits(sort_rows(column, key, apart)) == [bits(column)[row] for row in order]


def test_the_next_column_may_be_any_later_candidate():
    """With no constant column among the vectors, even the last one is a candidate."""
    search = ColumnSearch(Family(2, degree=1, sparsity=1), 3, False, least=(1, 1))
    problem, stack = search.problem, search.parts[0].stack
    assert advance.plain(problem, stack, 0, 0, 1)[0] == 1 and stack.columns[0] == 1
    list_candidates(problem, stack, 1)
    assert stack.candidates[1, : stack.listed[1]].tolist() == [2, 4, 3, 5, 6]


def test_a_viable_candidate_leaves_enough_answers_for_each_product():
    search, random = (
        ColumnSearch(Family(5, degree=2, sparsity=2), 8, False),
        np.random.default_rng(0),
    )
    problem, stack, depth = search.problem, search.parts[0].stack, 2
    products = [m for m in range(*problem.starts[depth : depth + 2]) if not problem.rest[m]]
    for listed in [*range(8)] * 8:
        candidates = stack.candidates[depth, :listed] = random.choice(256, listed, False)
        stack.listed[depth] = listed
        stack.cofactors[:] = random.integers(255, size=len(problem.rest))
        count_viable(problem, stack, depth)
        enough = [
            all(len(set(candidates[first:] & stack.cofactors[m])) >= 3 for m in products)
            for first in range(listed)
        ]
        assert max(stack.viable[depth], 0) == sum(enough) and not stack.seen.any()


@pytest.mark.parametrize("among", [["110", "011", "100", "000"], ["111", "101", "001", "010"]])
@pytest.mark.parametrize("symmetric", [False, True])
def test_the_solutions_are_those_whose_rows_can_be_allowed_points(among, symmetric):
    family = Family(3, sparsity=1, degree=1, monomials=None if symmetric else [(), (0,), (2,)])
    orders = list(permutations(range(3))) if symmetric else [range(3)]
    plans, found = solutions(family, 3), list(met(ColumnSearch(family, 3, False, among)))
    plans = plans[np.isin(plans, [int(point[::-1], 2) for point in among]).all(axis=1)]
    assert classes(found, 3, orders) == classes(plans, 3, orders)


def test_the_loops_come_back_when_their_budget_is_spent():
    search = ColumnSearch(Family(4, degree=2, sparsity=1), 5, False)
    depth, steps = advance.plain(search.problem, search.parts[0].stack, 0, 0, 1)
    assert depth <= 1 and steps >= 1
