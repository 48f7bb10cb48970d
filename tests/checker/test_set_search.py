"""The search for a plan that meets listed supports, on cases small enough to try every plan."""

from itertools import product

import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.hitting_sets import Case
from anova_verify.checker.core.session import Session
from anova_verify.checker.replay import set_loops
from anova_verify.checker.replay.sets import SetSearch
from anova_verify.model.errors import Rejected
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


def test_a_resumed_search_keeps_its_refutation_and_no_more():
    question, session = TableQueries(PAIR, errors=1), Session()
    search = SetSearch(question, np.array([[1, 1, 1, 1, 0]], np.uint8))
    session.resume = lambda _: search
    proof = {"rule": "set-search", "pairs": packed_array([0, 1]), "tree": [{}]}
    assert [session.lower(question, Field(proof | {"bound": n})) for n in (3, 3, 2)] == [3, 3, 2]
    with pytest.raises(Rejected, match="fewer than 4"):
        session.lower(question, Field(proof | {"bound": 4}))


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


def at_the_root(seed, repeats):
    """Random supports across the end of a word, and the rows that each query meets."""
    random, before = np.random.default_rng(seed), set_loops.BITS - 3
    supports = np.pad((random.random((3, 6)) < 0.7).astype(np.uint8), ((0, 0), (before, 0)))
    least = np.pad(random.random(6) < 0.2, (before, 0)).astype(np.int32)
    most = np.pad(random.random(6) < 0.8, (before, 0)) * (3 if repeats else 1) | least
    search = SetSearch(TableQueries(PAIR, False, 1, repeats), supports)
    return search, search.start(Case(least, most), 5 + least.sum()), 3 - supports @ least


def free_queries(words):
    return np.array([words[q // set_loops.BITS] >> q % set_loops.BITS & 1 for q in range(66)])


@pytest.mark.parametrize("repeats", [False, True])
def test_weights_cut_just_what_their_loads_rule_out(monkeypatch, repeats):
    monkeypatch.setattr(set_loops, "ROOT_ROUNDS", 1)
    unit, slacks = set_loops.UNIT, set()
    for seed in range(40):
        search, state, needs = at_the_root(seed, repeats)
        stack, sample, left = state.stack, state.sample, 2 + seed % 3
        weights = np.random.default_rng(seed).integers(3, size=3) * (needs > 0) * unit // 2
        stack.weights[0], free = weights, free_queries(stack.free[0])
        sample.loads[:] = sample.merits[:] = -unit
        count = set_loops._list_unmet(stack.unmet, 0, sample, 9)
        possible, _ = set_loops._weigh(search._problem, stack, 0, left, sample, count)

        loads = weights @ search.supports * free
        excess = (3 if repeats else 1) * np.maximum(loads - unit, 0).sum()
        slacks.add(np.sign(slack := left * unit - weights @ needs + excess))
        assert possible == (slack >= 0) and sample.merits.min() >= 0
        assert not possible or (free_queries(stack.free[0]) == free * (loads >= unit - slack)).all()
        assert 0 <= stack.weights.min() <= stack.weights.max() <= set_loops.MAX_WEIGHT
    assert slacks == {-1, 0, 1}


def test_a_weight_stays_in_its_range():
    sample = at_the_root(0, False)[1].sample
    sample.needs[:], sample.scarcity[:] = [1, -1, 0], 1
    set_loops._adjust_weights(sample, 3, 1, 2**40, 0.0)
    assert sample.weights.tolist() == [set_loops.MAX_WEIGHT, 0, 0]


def test_a_query_of_no_merit_is_tried_too():
    words, merits = np.array([[0b100]]), np.zeros((1, 3), np.int64)
    assert set_loops._next_query(words, words, 0, 0, merits, True) == 2


def test_a_row_that_needs_every_query_left_holds_them_all():
    for seed, left in product(range(20), range(5)):
        search, state, needs = at_the_root(seed, False)
        stack, query = state.stack, 60 + seed % 6
        stack.free[1:] = stack.free[0]
        needs, free = needs - search.supports[:, query], free_queries(stack.free[0])
        tight = search.supports[(needs >= left) & (needs > 0)]
        kept = free * tight.all(axis=0)
        possible, _ = set_loops._narrow(search._problem, stack, 0, query, left)
        assert possible == (needs.max() <= left and (kept.any() or not len(tight)))
        assert not possible or (free_queries(stack.free[1]) == kept).all()
        assert (free_queries(stack.free[2]) == free).all()


def test_the_search_agrees_with_brute_force_where_it_must_go_back_and_forth():
    random, plans = np.random.default_rng(0), np.array(list(product((0, 1), repeat=9)))
    case = Case(np.zeros(9, np.int32), np.ones(9, np.int32))
    for _ in range(30):
        supports = random.permuted(np.tile(np.arange(9) < 3, (14, 1)), axis=1).astype(np.uint8)
        best = plans[(plans @ supports.T).all(axis=1)].sum(axis=1).min()
        search = SetSearch(TableQueries(PAIR), supports)
        state = search.start(case, best)
        state.stack.branch[1:] = set_loops.NONE  # As an earlier visit to a level may leave it.
        while state.plan is None and not state.exhausted:
            search.advance(state)
        assert state.plan.sum() == best and (supports @ state.plan).all()


def test_the_loops_come_back_when_their_budget_is_spent():
    search, state, _ = at_the_root(0, True)
    found, level, steps = set_loops.advance.plain(
        search._problem, state.stack, state.sample, 9, 0, 1
    )
    assert not found and level == 1 and steps >= 1
