"""Each rule for tables rejects a false statement beside its accepted twin."""

from itertools import chain, product

import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.encodings.hitting_set import hitting_set
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.hitting_sets import Case
from anova_verify.checker.core.session import Session
from anova_verify.checker.replay import set_loops
from anova_verify.checker.replay.sets import SetSearch
from anova_verify.model.questions import MinQueries, TableIdentifies, TableQueries
from anova_verify.solvers import sat
from tests.support.certificates import document

# Member 3 differs from each other one on one query. Any two of the queries can be exchanged.
UNITS = av.Table([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]])
TURN = {"members": packed_array([1, 2, 0, 3]), "queries": packed_array([1, 2, 0])}
# The last query alone is a plan.
EASY = av.Table([[1, 0, 0], [0, 1, 1], [0, 0, 2], [0, 0, 3]])
WITH_LAST = packed_array([0, 1, 2, 3, 3, 3])


def shown(question, side, rule, **fields):
    return Session().apply(question, side, Field({"rule": rule, **fields})).bound


def refused(reason, *arguments, **fields):
    with pytest.raises(av.Rejected, match=reason):
        shown(*arguments, **fields)


def test_two_members():
    question = TableIdentifies(UNITS, (0, 1, 1), errors=1)
    assert shown(question, "refuted", "two-members", first=1, second=3) is None
    refused("differ on 3", question, "refuted", "two-members", first=0, second=1)
    refused("same one twice", question, "refuted", "two-members", first=1, second=1)
    refused("from 0 to 3", question, "refuted", "two-members", first=-1, second=3)


def test_distinct_rows_and_all_pairs():
    assert shown(TableIdentifies(EASY, (2,)), "proved", "distinct-rows") is None
    refused("same answers", TableIdentifies(EASY, (0, 1)), "proved", "distinct-rows")
    refused("does not handle `errors`", TableIdentifies(EASY, (2,), 1), "proved", "distinct-rows")
    assert shown(TableIdentifies(EASY, (2, 2, 2), 1), "proved", "all-pairs") is None
    refused("at most 2", TableIdentifies(EASY, (0, 1, 2, 2), 1), "proved", "all-pairs")


def test_all_pairs_reads_every_word():
    rows = [[m, m, m] for m in range(70)]
    assert shown(TableIdentifies(av.Table(rows), (0, 1, 2), 1), "proved", "all-pairs") is None
    rows[69][2] = 63
    refused(r"\(63, 69\)", TableIdentifies(av.Table(rows), (0, 1, 2), 1), "proved", "all-pairs")


def test_a_plan_asks_again_only_with_repeats():
    proof = {"queries": [2, 2, 2], "identifies": {"rule": "all-pairs"}}
    assert shown(TableQueries(EASY, False, 1, True), "upper", "query-set", **proof) == 3
    refused("listed twice", TableQueries(EASY, False, 1), "upper", "query-set", **proof)
    refused("at most 4", TableQueries(EASY, False, 2, True), "upper", "query-set", **proof)


@pytest.mark.parametrize("adaptive", [False, True])
def test_members_that_differ_once_are_told_apart_by_repeats(adaptive):
    pair = {"rule": "two-members", "first": 0, "second": 3}
    impossible = "lower", "indistinguishable"
    assert shown(TableQueries(UNITS, False, 1), *impossible, identifies=pair) == np.inf
    refused("differ on 1", TableQueries(UNITS, adaptive, 1, True), *impossible, identifies=pair)
    family, pair = av.Family(1), {"rule": "two-members", "first": [[0]], "second": []}
    assert shown(MinQueries(family, errors=1), *impossible, identifies=pair) == np.inf
    refused(
        "differ on 1", MinQueries(family, adaptive, None, 1, True), *impossible, identifies=pair
    )


@pytest.mark.parametrize(
    ("size", "arity", "errors", "bound"),
    [(1, 1, 3, 0), (9, 3, 0, 2), (10, 3, 0, 3), (16, 2, 1, 7), (17, 2, 1, 8), (729, 3, 2, 11)],
)
def test_counting_is_tight_at_perfect_codes(size, arity, errors, bound):
    table = av.Table([[m % arity] for m in range(size)])
    assert shown(TableQueries(table, True, errors), "lower", "counting") == bound


def test_forced_queries():
    forced = "lower", "forced-points"
    assert shown(TableQueries(UNITS), *forced, pairs=WITH_LAST) == 3
    assert shown(TableQueries(UNITS, False, 1, True), *forced, pairs=WITH_LAST) == 9
    refused("over 1", TableQueries(UNITS, False, 1, True), *forced, pairs=packed_array([0, 1]))
    refused("over 1", TableQueries(EASY), *forced, pairs=WITH_LAST)
    refused("same member twice", TableQueries(EASY), *forced, pairs=packed_array([1, 1]))
    refused("pairs of members", TableQueries(EASY), *forced, pairs=packed_array([-1, 3]))
    refused("does not handle `adaptive`", TableQueries(UNITS, True), *forced, pairs=WITH_LAST)


def test_dual_weights_count_every_copy():
    leaf = {"rows": [0], "weights": [2]}
    proof = {"pairs": packed_array([0, 3]), "scale": 1, "tree": [leaf]}
    question = TableQueries(UNITS, False, 1, True)
    assert shown(question, "lower", "dual-weights", bound=3, **proof) == 3
    refused("prove 3, not 4", question, "lower", "dual-weights", bound=4, **proof)


def searched(table, bound, tree, symmetries=()):
    proof = {"pairs": WITH_LAST, "bound": bound, "tree": tree, "symmetries": list(symmetries)}
    return shown(TableQueries(table), "lower", "set-search", **proof)


def test_a_search_skips_only_what_a_symmetry_covers():
    orbit = [{"point": 0, "under": [0]}, {}, {}]
    assert searched(UNITS, 3, [{}]) == searched(UNITS, 3, orbit, [TURN]) == 3
    one_query = {"members": packed_array([0, 1, 2, 3]), "queries": packed_array([0, 0, 0])}
    for reason, *arguments in [
        ("fewer than 4", UNITS, 4, orbit, [TURN]),
        ("fewer than 2", EASY, 2, [{}]),
        ("no symmetry", EASY, 2, orbit, [TURN]),
        ("expected permutations", EASY, 2, orbit, [one_query]),
        ("does not keep this case", UNITS, 3, [{"point": 1}, *orbit, {}], [TURN]),
        ("does not keep this case", UNITS, 3, [{"point": 1}, {}, *orbit], [TURN]),
        ("cannot split", UNITS, 3, [{"point": 0, "under": [0]}, {}, {"point": 1}], [TURN]),
        ("missing", UNITS, 3, orbit[:2], [TURN]),
        ("from 0 to -1", UNITS, 3, orbit),
    ]:
        with pytest.raises(av.Rejected, match=reason):
            searched(*arguments)


def test_a_familys_symmetry_must_keep_its_monomials():
    tree = [{"point": 1, "under": [0]}, {}, {}]
    proof = {"differences": [[[0]]], "bound": 1, "tree": tree, "symmetries": [[1, 0]]}
    assert shown(MinQueries(av.Family(2)), "lower", "set-search", **proof) == 1
    lopsided = MinQueries(av.Family(2, monomials=[[0]]))
    refused("no symmetry", lopsided, "lower", "set-search", **proof)


@pytest.mark.parametrize(("errors", "repeats"), [(0, False), (1, False), (1, True)])
def test_the_loops_find_a_plan_exactly_when_a_case_has_one(errors, repeats):
    random, demand = np.random.default_rng(errors + repeats), 2 * errors + 1
    width, copies = (7, demand) if repeats else (13, 1)
    plans = np.array(list(product(range(copies + 1), repeat=width)), np.int8)
    for trial in range(40):
        supports = (random.random((25, width)) < random.uniform(0.2, 0.6) + errors / 4).astype("u1")
        least = (random.random(width) < 0.1).astype(np.int32)
        most = np.where(random.random(width) < 0.1, least, copies).astype(np.int32)
        good = ((plans >= least) & (plans <= most)).all(1) & (plans @ supports.T >= demand).all(1)
        best = int(plans[good].sum(axis=1).min(initial=30))
        # The same case among unusable queries, across the end of a word.
        before = (set_loops.BITS - 3) * (trial % 2)
        search = SetSearch(
            TableQueries(UNITS, False, errors, repeats), np.pad(supports, ((0, 0), (before, 0)))
        )
        case = Case(np.pad(least, (before, 0)), np.pad(most, (before, 0)))
        for size in best - 1, best:
            state = search.start(case, size)
            while state.plan is None and not state.exhausted:
                search.advance(state)
            assert (state.plan is not None) == (size == best < 30), (trial, size)
            assert search.has_refuted(case, size) == (state.plan is None)
            assert not search.has_refuted(case, size + 1)
            if state.plan is not None:
                assert (search.supports @ state.plan >= demand).all() and state.plan.sum() == size


@pytest.mark.parametrize(("demand", "copies", "least"), [(1, 1, 2), (3, 3, 5)])
def test_the_formula_turns_satisfiable_at_the_least_size(demand, copies, least):
    triangle = 1 - np.eye(3, dtype=np.uint8)
    for size in least - 1, least:
        outcome = sat.decide(hitting_set(triangle, demand, copies, size)[0])
        assert isinstance(outcome, sat.Model) == (size == least)


def test_a_refutation_holds_for_its_own_size_alone():
    proof = document(av.min_queries(UNITS, method="sat"))["evidence"]["lower"]
    assert proof["rule"] == "hitting-lrat" and shown(TableQueries(UNITS), "lower", **proof) == 3
    refused("refutation|step|hint|clause", TableQueries(UNITS), "lower", **proof | {"queries": 3})


def test_a_tree_must_survive_every_wrong_answer():
    """One query with three symbols, asked three times or until two answers agree."""
    table = av.Table([["a"], ["b"], ["c"]])

    def nodes(*rows):
        return packed_array(np.array(rows).T)

    once, thrice = nodes([0, 0, 0, 0]), nodes([0, 0, 0, 0], [0, 1, 1, 1], [0, 2, 2, 2])
    early = nodes([0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0], [0, 2, 3, 4])
    too_early = nodes([0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 0, 0], [0, 2, 3, 4])
    tree = "upper", "decision-tree"
    assert shown(TableQueries(table, True), *tree, nodes=once) == 1
    for good in thrice, early:
        assert shown(TableQueries(table, True, 1), *tree, nodes=good) == 3
    for bad in once, too_early:
        refused("same answers", TableQueries(table, True, 1), *tree, nodes=bad)
    refused("same answers", TableQueries(table, True, 2), *tree, nodes=thrice)
    refused("for adaptive queries", TableQueries(table), *tree, nodes=once)


def adversary(question, *steps, symmetries=()):
    lists = [items for step in steps for items in step]
    sizes, numbers = packed_array([*map(len, lists)]), packed_array([*chain(*lists)])
    proof = {"sizes": sizes, "numbers": numbers, "symmetries": list(symmetries)}
    return shown(question, "lower", "adversary", **proof)


def test_an_adversary_needs_a_step_for_each_query_or_a_symmetry():
    """After the answer 0, each query leaves more to ask than counting shows."""
    question, root = TableQueries(UNITS, True), ([], [], [])
    five = av.Table(np.eye(5, 4, dtype=int))
    turn = {"members": packed_array([1, 2, 3, 0, 4]), "queries": packed_array([1, 2, 3, 0])}
    first = ([0], [4, 1, 2, 3], [])
    others = [([2 * query], [], [0]) for query in (3, 2, 1)]
    assert adversary(question, root) == 3
    assert adversary(TableQueries(five, True), first, *others, root, symmetries=[turn]) == 4
    assert adversary(TableQueries(five, True), first, *others[:2], root, symmetries=[turn]) == 3
    with pytest.raises(av.Rejected, match="one listed symmetry"):
        adversary(TableQueries(five, True), first, *others)
    with pytest.raises(av.Rejected, match="no symmetry"):
        adversary(TableQueries(EASY, True), root, symmetries=[TURN])
    with pytest.raises(av.Rejected, match="at no point"):
        adversary(TableQueries(EASY, True), ([2], [], []))
    with pytest.raises(av.Rejected, match="share a point"):
        adversary(TableQueries(EASY, True), ([], [3, 0, 1], []))


def test_an_adversary_cannot_pass_the_optimum_with_wrong_answers():
    """Every state up to four answers gets its step, the deepest first."""
    question = TableQueries(av.Table([[0, 0], [0, 1], [1, 1]]), True, 1)
    paths = [list(path) for n in (4, 3, 2, 1, 0) for path in product(range(4), repeat=n)]
    assert adversary(question, *((path, [], []) for path in paths)) == 5
    assert adversary(question) == 4
