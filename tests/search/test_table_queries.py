"""Least plans and trees for tables, against brute force and published values."""

import math
import random

import networkx as nx
import numpy as np
import pytest

import anova_verify as av
from anova_verify.checker.core.rules.hitting_sets import every_plan
from anova_verify.checker.replay.sets import SetSearch
from anova_verify.model.questions import MinQueries, TableQueries
from anova_verify.search.one_shot.exhaustive import Exhaustive
from anova_verify.search.one_shot.formulas import table_formulas
from anova_verify.search.one_shot.greedy import first_set
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.solve import solve
from anova_verify.solvers.ilp import least_cover
from tests.support import one_shot
from tests.support.adaptive import random_question
from tests.support.samples_tables import by_enumeration, eager_symmetry
from tests.support.tables import (
    least_depth,
    least_plan,
    mastermind,
    optimum,
    random_rows,
    rows_of,
    yes_or_no,
)

MODES = [(0, False), (1, False), (1, True), (2, True)]


@pytest.mark.parametrize(("errors", "repeats"), MODES)
@pytest.mark.parametrize(("method", "count"), [("auto", 25), ("ilp", 8), ("sat", 2)])
def test_random_tables_agree_with_brute_force_one_shot(method, count, errors, repeats):
    for seed in range(count):
        rows = random_rows(seed, most_queries=5 if repeats else 10)
        answer = av.min_queries(av.Table(rows), errors=errors, repeats=repeats, method=method)
        assert optimum(answer) == least_plan(rows, errors, repeats), rows


@pytest.mark.parametrize(("errors", "repeats"), MODES)
def test_the_enumeration_alone_finds_and_proves_with_every_split(errors, repeats):
    def search(question, context):
        table_formulas(pairs := Pairs(question, context))
        Exhaustive(pairs).run()

    with eager_symmetry():
        for seed in range(100, 125):
            rows = random_rows(seed, most_queries=5 if repeats else 11)
            question = TableQueries(av.Table(rows), False, errors, repeats)
            answer = solve(question, search, lambda _: None)
            assert optimum(answer) == least_plan(rows, errors, repeats), rows


@pytest.mark.parametrize(("errors", "repeats"), [(0, False), (1, False), (1, True)])
def test_the_enumeration_agrees_with_the_ilp_where_it_weighs_rows(errors, repeats):
    random, demand = np.random.default_rng(errors + repeats), 2 * errors + 1
    question = TableQueries(av.Table([[0], [1]]), False, errors, repeats)
    for width in random.integers(24, 80, 2):
        rows = (random.random((30, width)) < 0.12).astype(np.uint8)
        rows = rows[rows.sum(axis=1) >= demand]
        least = least_cover(rows.repeat(demand if repeats else 1, axis=1), demand, 0, 100).sum()
        search = SetSearch(question, rows)
        for size in least - 1, least:
            state = search.start(every_plan(question, width), int(size))
            while state.plan is None and not state.exhausted:
                search.advance(state)
            assert state.exhausted == (size < least)
        assert (rows @ state.plan >= demand).all() and state.plan.sum() == least


def test_the_checker_does_not_repeat_the_enumeration(monkeypatch):
    table = av.Table(np.unique(np.random.default_rng(1).random((30, 20)) < 0.3, axis=0))
    sizes, start = [], SetSearch.start
    monkeypatch.setattr(SetSearch, "start", lambda *given: sizes.append(given[2]) or start(*given))
    answer = av.min_queries(table)
    assert answer.basis["lower"] == "replay" and sizes.count(answer.upper - 1) == 1
    av.check(answer.certificate)
    assert sizes.count(answer.upper - 1) == 2


def test_bare_rows_are_refused():
    with pytest.raises(av.InputError, match="a Family or a Table"):
        av.min_queries([[0, 1], [1, 0]])


def test_supports_that_were_not_listed_are_added(monkeypatch):
    monkeypatch.setattr("anova_verify.search.one_shot.exhaustive.FIRST_PAIRS", 2)

    def search(question, context):
        table_formulas(pairs := Pairs(question, context))
        first_set(pairs)
        Exhaustive(pairs).run()

    assert optimum(solve(TableQueries(mastermind(2, 5)), search, lambda _: None)) == 4


@pytest.mark.parametrize("errors", [0, 1, 2])
def test_random_tables_agree_with_brute_force_adaptively(errors):
    for seed in range(50):
        rows = random_rows(seed, most_members=(14, 6, 4)[errors])
        expected = least_depth(rows, errors)
        assert optimum(av.min_queries(av.Table(rows), True, errors=errors)) == expected, rows
        with eager_symmetry():
            assert optimum(av.min_queries(av.Table(rows), True, errors=errors)) == expected, rows


def test_families_with_wrong_answers_agree_with_brute_force():
    generator, tried = random.Random(0), 0
    while tried < 12:
        family, allowed = random_question(generator)
        rows = rows_of(family, allowed)
        if len(rows) <= 6 and len(rows[0]) <= 8:
            tried += 1
            with eager_symmetry():
                adaptive = av.min_queries(family, True, allowed, errors=1)
            assert optimum(adaptive) == least_depth(rows, 1), (family, allowed)
            repeated = av.min_queries(family, False, allowed, errors=1, repeats=True)
            assert optimum(repeated) == least_plan(rows, 1, True), (family, allowed)


def test_the_enumeration_serves_families():
    for seed in range(40):
        question = one_shot.random_question(seed)
        if 0 < (expected := one_shot.least_set(question)) < math.inf:
            with eager_symmetry():
                assert optimum(by_enumeration(question)) == expected, question


def test_the_metric_dimension_of_cubes():
    """OEIS A303735."""
    tables = [av.graph_distances(nx.hypercube_graph(d)) for d in range(1, 8)]
    assert [optimum(av.min_queries(table)) for table in tables] == [1, 2, 3, 4, 4, 5, 6]


def test_small_mastermind():
    table = mastermind(2, 5)
    assert [optimum(av.min_queries(table, adaptive)) for adaptive in (False, True)] == [4, 3]


def test_two_defectives_and_one_lie():
    tables = [av.group_testing(n, 2) for n in range(3, 9)]
    assert [optimum(av.min_queries(table, True)) for table in tables] == [2, 3, 4, 5, 5, 6]
    lies = [optimum(av.min_queries(yes_or_no(n), True, errors=1)) for n in range(2, 7)]
    assert lies == [3, 5, 5, 6, 6]


def test_orbits_shorten_an_adversary_and_keep_its_bound():
    with eager_symmetry():
        answer = av.min_queries(av.group_testing(8, 2), adaptive=True)
    assert optimum(answer) == 6
    assert '"symmetries":[{' in answer.certificate.text


@pytest.mark.parametrize("adaptive", [False, True])
@pytest.mark.parametrize("errors", [0, 1])
def test_equal_rows_are_named(adaptive, errors):
    rows = [[0, 0, 0], [1, 0, 0], [0, 1, 1], [1, 0, 0]]
    answer = av.min_queries(av.Table(rows, list("abcd")), adaptive, errors=errors)
    assert (answer.status, answer.witness, answer.reason) == ("impossible", ("b", "d"), None)


def test_impossible_says_when_repeats_would_solve_it():
    family = av.Family(4, degree=3, sparsity=1)
    assert "repeats" in av.min_queries(family, errors=1).reason
    repeated = av.min_queries(family, errors=1, repeats=True)
    assert optimum(repeated) == len(repeated.witness) == 12 > len(set(repeated.witness))
    assert av.identifies(family, repeated.witness, errors=1).status == "proved"
    assert "repeats" in av.min_queries(av.Table([[0], [1]]), errors=1).reason
    line = av.Family(1)
    assert "repeats" in av.min_queries(line, allowed=["0", "1"], errors=1).reason
    assert av.min_queries(line, allowed=["0"], errors=1).reason is None
    assert MinQueries(line, errors=1, repeats=True).digest != MinQueries(line, errors=1).digest


def test_witnesses_are_the_users_own_values():
    table = av.coin_weighing(4)
    answer = av.min_queries(table)
    assert optimum(answer) == 3
    assert set(answer.witness) < set(table.queries)
    assert av.identifies(table, answer.witness).status == "proved"
    first, second = av.identifies(table, answer.witness[1:]).witness
    assert all(table.answer(first, q) == table.answer(second, q) for q in answer.witness[1:])


def test_allowed_queries_a_starting_plan_and_a_target():
    table = av.coin_weighing(4)
    singles = [(i,) for i in range(4)]
    assert optimum(av.min_queries(table, allowed=singles)) == 4
    assert av.min_queries(table, witness=singles, at_most=4).witness == tuple(singles)
    with pytest.raises(av.InputError, match="does not tell"):
        av.min_queries(table, witness=singles[1:])
    with pytest.raises(av.InputError, match="no query"):
        av.min_queries(table, allowed=[(7,)])


@pytest.mark.parametrize("adaptive", [False, True])
def test_tables_with_nothing_to_ask(adaptive):
    assert optimum(av.min_queries(av.Table([[]]), adaptive, errors=1)) == 0
    assert optimum(av.min_queries(av.Table([[], []]), adaptive)) == math.inf
    assert optimum(av.min_queries(av.Table([[m] for m in range(300)]), adaptive)) == 1
