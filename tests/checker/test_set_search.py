"""The search for a plan that meets listed supports, on cases small enough to try every plan."""

from itertools import product

import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.rules.hitting_sets import Case
from anova_verify.checker.replay import set_loops
from anova_verify.checker.replay.sets import SetSearch
from anova_verify.model.questions import TableQueries
from tests.support.rules import Use, limits

PAIR = av.Table([[0, 0, 0, 0, 0], [1, 1, 1, 1, 0]])


def searching(errors, pairs):
    question = TableQueries(PAIR, errors=errors)
    return Use(question, "lower", "set-search", pairs=packed_array(pairs), tree=[{}])


@pytest.mark.parametrize(("errors", "pairs", "least"), [(0, [0, 1], 1), (1, [0, 1], 3)])
def test_a_support_needs_a_query_and_two_more_for_each_wrong_answer(errors, pairs, least):
    assert searching(errors, pairs).bound(bound=least) == least
    searching(errors, pairs).refuses(f"fewer than {least + 1}", bound=least + 1)


def test_no_support_needs_no_query():
    searching(0, []).refuses("fewer than 1", bound=1)
    searching(0, []).takes("bound", 1)


def test_the_limits_of_a_search():
    assert limits(lambda: searching(1, [0, 0, 1, 1]).bound(bound=3)).items() >= {
        ("supports in a search", (2, 2**18)),
        ("times to meet each support", (3, 2**8)),
        ("queries in a plan to search for", (2, 2**14)),
        ("entries in a search", (3 * (5 + 2 * 3), 2**26)),
    }


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("weighing", [False, True])
@pytest.mark.parametrize(("errors", "repeats"), [(0, False), (1, False), (1, True)])
def test_a_case_among_many_rows_and_queries(monkeypatch, errors, repeats, weighing, seed):
    """Rows and queries lie on both sides of the end of a word, and few rows are sampled."""
    steering = {"SAMPLE": 2, "WEIGHED": 2, "ROUNDS": 2, "ROOT_ROUNDS": 4, "FEW": 0}
    for name, value in (steering | {"SHORT": 0 if weighing else 99}).items():
        monkeypatch.setattr(set_loops, name, value)
    random, demand = np.random.default_rng(seed), 2 * errors + 1
    width, copies = (4, demand) if repeats else (8, 1)
    supports = (random.random((6, width)) < (0.7 if demand > copies else 0.4)).astype(np.uint8)
    least = (random.random(width) < 0.15).astype(np.int32)
    most = np.where(random.random(width) < 0.1, least, copies).astype(np.int32)
    plans = np.array(list(product(*map(range, least, most + 1))))
    best = int(plans[(plans @ supports.T >= demand).all(axis=1)].sum(axis=1).min(initial=13))

    # The first few queries are asked already, and meet the added rows.
    before = set_loops.BITS - 3
    rows = np.pad(supports, ((before, 0), (before, 0)))
    rows[:before, :demand] = 1
    given = (np.arange(before) < demand).astype(np.int32)
    case = Case(np.append(given, least), np.append(given, most))
    search = SetSearch(TableQueries(PAIR, False, errors, repeats), rows)
    for size in best - 1, best:
        state = search.start(case, demand + size)
        while state.plan is None and not state.exhausted:
            search.advance(state)
        assert (state.plan is not None) == (size == best < 13)
    if state.plan is not None:
        assert (rows @ state.plan >= demand).all() and (state.plan <= case.most).all()


def test_a_case_may_be_a_plan_as_it_is():
    search, asked = SetSearch(TableQueries(PAIR), np.ones((1, 1), np.uint8)), np.ones(1, np.int32)
    assert search.start(Case(asked, asked), 0).exhausted
    search.advance(state := search.start(Case(asked, asked), 1))
    assert state.plan.tolist() == [1]
