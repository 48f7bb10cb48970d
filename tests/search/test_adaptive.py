import json
import math
import random
import subprocess
import sys

import pytest

import anova_verify as av
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.adaptive_members import (
    Listing,
    column,
    useful_points,
    value_table,
)
from anova_verify.checker.core.session import Session
from anova_verify.model.questions import MinQueries
from anova_verify.search.adaptive import game
from anova_verify.search.context import Context
from anova_verify.search.ledger import Ledger
from anova_verify.search.work import Work
from tests.support.adaptive import all_points, minimax, random_question, value

TABLE = {
    3: [4, 6, 7, 8, 8, 8, 8, 8],
    4: [5, 8, 11, 13, 15, 15, 15, 16],
    5: [6, 10, 16, 19, 20],
    6: [7, 12, 22],
}


def optimum(answer):
    assert answer.status in ("optimal", "impossible")
    return answer.upper if answer.status == "optimal" else math.inf


def playing(family, allowed=None):
    question = MinQueries(family, True, allowed)
    points = useful_points(question)
    played = game.Game(question, points, Listing(question, points))
    played.narrow(Context(Ledger(question), Work()), aim=0.5)
    return question, played


@pytest.mark.parametrize("method", ["auto", "search"])
@pytest.mark.parametrize("d", TABLE)
def test_the_sparse_table(d, method):
    families = [av.Family(d, sparsity=terms + 1) for terms in range(len(TABLE[d]))]
    assert [optimum(av.min_queries(f, adaptive=True, method=method)) for f in families] == TABLE[d]


def test_the_explicit_rules_confirm_the_formulas_at_six_variables():
    family = av.Family(6, sparsity=4)
    explicit = av.min_queries(family, adaptive=True, method="search")
    general = av.min_queries(family, adaptive=True)
    assert (optimum(explicit), explicit.rules) == (26, ("decision-tree", "must-ask"))
    assert (optimum(general), general.rules) == (26, ("flats", "must-ask-ball"))


@pytest.mark.parametrize("seed", range(10))
def test_random_families_agree_with_plain_minimax(seed):
    generator = random.Random(seed)
    for _ in range(15):
        family, allowed = random_question(generator)
        expected = minimax(family, allowed)
        for method in ("auto", "search"):
            answer = av.min_queries(family, adaptive=True, allowed=allowed, method=method)
            assert optimum(answer) == expected, (family, allowed)
        quick = av.min_queries(family, adaptive=True, allowed=allowed, method="bounds")
        assert quick.status == "impossible" or quick.lower <= expected <= quick.upper


@pytest.mark.parametrize("memo", [2, 2**12])
def test_the_minimax_alone_proves_both_sides_even_if_it_forgets(memo, monkeypatch):
    monkeypatch.setattr(game, "MEMO_ENTRIES", memo)
    generator = random.Random(memo)
    for _ in range(60):
        family, allowed = random_question(generator)
        expected = minimax(family, allowed)
        if expected < min(memo + 5, 20):
            question, played = playing(family, allowed)
            assert played.low == played.high == expected
            assert Session().upper(question, Field(played.tree()[0])) == expected
            assert Session().lower(question, Field(played.adversary(0)[0])) == expected


def test_the_adversary_uses_symmetry_and_disjoint_differences():
    question, played = playing(av.Family(4, sparsity=4))
    proof = Field(played.adversary(12)[0])
    assert Session().lower(question, proof) == 13
    assert proof["sizes"].array().reshape(-1, 3).any(axis=0).all()


def test_the_listing_matches_evaluation_past_one_word():
    family = av.Family(7, degree=1, sparsity=3)
    points = all_points(7)
    table = value_table(family, points)
    for place, point in enumerate(points):
        assert column(table, place).tolist() == [value(f, point) for f in family.members()]


@pytest.mark.parametrize(
    ("family", "allowed", "expected"),
    [
        (av.Family(3, sparsity=0), None, 0),
        (av.Family(3, monomials=[]), [], 0),
        (av.Family(3, sparsity=1), [], math.inf),
        (av.Family(6, degree=2, sparsity=2), None, 9),
        (av.Family(4, degree=2), None, 11),
        # Binary search among 7 terms and zero, though there are 2^500 points.
        (av.Family(500, monomials=[(i, 499) for i in range(7)], sparsity=1), None, 3),
        # Each unit vector tests one term, so the tree is deeper than a word has bits.
        (
            av.Family(70, monomials=[(i,) for i in range(70)], sparsity=1),
            ["0" * i + "1" + "0" * (69 - i) for i in range(70)],
            70,
        ),
    ],
)
@pytest.mark.parametrize("method", ["auto", "search"])
def test_edge_families(family, allowed, expected, method):
    answer = av.min_queries(family, adaptive=True, allowed=allowed, method=method)
    assert optimum(answer) == expected


@pytest.mark.parametrize(
    ("family", "lower", "upper"),
    [
        (av.Family(64, sparsity=2), 128, 128),
        (av.Family(40, sparsity=4), 859, 859),
        (av.Family(40, sparsity=7), 10701, 10701),
        (av.Family(5, sparsity=6), 26, 26),
        (av.Family(6, sparsity=6), 32, 42),
        (av.Family(40, sparsity=8), 10701, 10738),
        (av.Family(1000), 2**1000, 2**1000),
        (av.Family(1000, degree=2), 500501, 500501),
        (av.Family(1000, degree=2, sparsity=2), 37, 2000),
    ],
)
def test_large_families_get_the_general_bounds(family, lower, upper):
    answer = av.min_queries(family, adaptive=True)
    assert (answer.lower, answer.witness) == (lower, None) and answer.upper <= upper
    assert answer.status == "optimal" if lower == upper else "the limit is" in answer.reason


def test_a_small_family_with_too_many_points_still_gets_a_tree():
    answer = av.min_queries(av.Family(100, degree=1, sparsity=1), adaptive=True)
    assert (optimum(answer), answer.rules) == (7, ("counting", "decision-tree"))


def test_a_strategy_past_the_limit_leaves_the_certified_interval(monkeypatch):
    monkeypatch.setattr(game, "MAX_STEPS", 2)
    answer = av.min_queries(av.Family(4, degree=3, sparsity=4), adaptive=True)
    assert (answer.status, answer.lower, answer.upper) == ("unknown", 11, 12)
    assert "too large" in answer.reason


def test_a_search_continues_from_its_certified_bounds(tmp_path, monkeypatch):
    family = av.Family(4, degree=3, sparsity=4)
    with monkeypatch.context() as patch:
        patch.setattr(game, "MAX_STEPS", 2)
        first = av.min_queries(family, adaptive=True, out=tmp_path)
    monkeypatch.setattr(game.Game, "tree", None)
    second = av.min_queries(family, adaptive=True, out=tmp_path)
    trees = [json.loads(a.certificate.text)["evidence"]["upper"] for a in (first, second)]
    assert (first.status, optimum(second)) == ("unknown", 12) and trees[0] == trees[1]


def test_a_time_limit_leaves_an_interval():
    answer = av.min_queries(av.Family(5, degree=4, sparsity=5), adaptive=True, time_limit=0.5)
    assert answer.status == "unknown" and "time limit" in answer.reason


def test_a_small_family_out_of_time_still_gets_the_general_bounds():
    answer = av.min_queries(av.Family(6, degree=2, sparsity=2), adaptive=True, time_limit=0)
    assert (answer.status, answer.lower, answer.upper) == ("unknown", 8, 12)


def test_the_sparse_table_loads_no_numba():
    code = (
        "import sys, anova_verify as av; av.min_queries(av.Family(5, sparsity=4), adaptive=True);"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_one_shot_code_bounds_the_adaptive_optimum():
    answer = av.min_queries(av.Family(1000, degree=1, sparsity=1), adaptive=True, method="bounds")
    assert (answer.lower, answer.upper) == (10, 10)
